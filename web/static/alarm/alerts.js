// How alerts are ranked and put into words.

export const OUTCOMES = { real: "Real", false: "False alarm", drill: "Drill" };

export const isSounding = (alert) => alert.state === "new" && !alert.trial;

/** Whether a system alert sounds. */
export const isCalling = (alert) => !alert.acknowledged_at && !alert.mending;

const stage = (alert) => (alert.trial ? 2 : alert.state === "new" ? 0 : 1);

/** Those that sound, then those in hand, then trials. Within each, the most urgent and the latest. */
export function openAlerts({ alerts, unstored }) {
  const stored = (alerts ?? []).filter((alert) => alert.state !== "resolved");
  const refused = unstored.filter(({ id }) => !alerts?.some((alert) => alert.id === id));
  return [...stored, ...refused.map((alert) => ({ ...alert, unstored: true }))].sort(
    (a, b) => stage(a) - stage(b) || b.urgency - a.urgency || new Date(b.raised_at) - new Date(a.raised_at),
  );
}

export function stageName(alert) {
  if (alert.state === "resolved") return OUTCOMES[alert.outcome] ?? "Resolved";
  if (alert.state === "acknowledged") return "Acknowledged";
  if (alert.unstored) return "Not stored";
  return alert.escalated_at ? "Escalated" : "New";
}

export const placeOf = ({ camera }) => [camera.name, camera.location].filter(Boolean).join(", ");
