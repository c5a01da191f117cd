// What both pages say about a recording's analysis, and what can be done with it.

import { post, remove } from "../api.js";
import { badge, element, icon } from "../dom.js";
import { attempt, confirmed } from "../feedback.js";
import { counted, dotted, duration, percent } from "../words.js";

export const isUnfinished = ({ state }) => state === "queued" || state === "running";

export function size(bytes) {
  const [unit, name] = [[1e12, "TB"], [1e9, "GB"], [1e6, "MB"], [1e3, "kB"]].find(([unit]) => bytes >= unit) ?? [1, "bytes"];
  return `${(bytes / unit).toLocaleString([], { maximumSignificantDigits: 3 })} ${name}`;
}

export function stateBadge({ state, coverage, problem }) {
  if (state === "queued") return badge("Waiting", undefined, "clock");
  if (state === "running") return badge(coverage ? "Analysing" : "Starting", "accent", "search");
  if (state === "cancelled") return badge("Cancelled", undefined, "close");
  if (state === "failed") return badge("Failed", "warn", "warning");
  return coverage?.gaps || coverage?.smeared_s >= 1 || problem ? badge("Analysed in part", "warn", "warning") : badge("Analysed", "good", "check");
}

export function progress({ state, coverage, duration_s }) {
  if (state !== "running" || !coverage || !duration_s) return [];
  const share = Math.min(coverage.reached_s / duration_s, 1);
  return [
    element("progress", { class: "job-progress", value: share, "aria-label": "Progress" }),
    element("span", { class: "muted small" }, percent(share)),
  ];
}

/** "Nothing found" is only said of a recording that was read to its end: possible signals come late. */
export function verdict({ state, coverage, alerts, possible_signals }) {
  const found = [alerts && counted(alerts, "alert"), possible_signals && counted(possible_signals, "possible signal")];
  if (alerts || possible_signals) return found.filter(Boolean).join(", ");
  if (state === "done") return "Nothing found";
  return coverage ? `No alert in the first ${duration(coverage.reached_s)}` : "";
}

export const shareOf = (count, people) => `${percent(count / people)} (${count} of ${people})`;

export function caveats({ coverage }) {
  if (!coverage) return "";
  const { analysed_s, gaps, dark_s, smeared_s, people, unreadable } = coverage;
  return dotted([
    `${duration(analysed_s)} analysed`,
    gaps && counted(gaps, "gap"),
    dark_s >= 1 && `dark for ${duration(dark_s)}`,
    smeared_s >= 1 && `smeared for ${duration(smeared_s)}`,
    !people && "nobody seen",
    unreadable && `${percent(unreadable / people)} of people's hands too small or dark`,
  ]);
}

/** `onDone` gets "deleted" or "changed". */
export function actions(recording, onDone) {
  const path = `recordings/${recording.id}`;
  const button = (label, iconName, onclick) =>
    element("button", { class: "quiet", "aria-label": `${label} ${recording.name}`, onclick }, icon(iconName), label);
  const change = (verb) => () => attempt(() => post(`${path}/${verb}`)).then(() => onDone("changed"));
  const consequence = recording.origin === "upload"
    ? "The uploaded video and its findings are deleted for good."
    : "Its findings are deleted. The video itself stays where it is.";
  const erase = async () => {
    if (!(await confirmed(`Delete ${recording.name}?`, consequence, "Delete"))) return;
    await attempt(() => remove(path).then(() => onDone("deleted")));
  };
  return [
    isUnfinished(recording) && button("Cancel", "close", change("cancel")),
    ["failed", "cancelled"].includes(recording.state) && button("Retry", "play", change("retry")),
    button("Delete", "trash", erase),
  ].filter(Boolean);
}

/** Calls `refresh` now and then, sooner while it says that work is under way. Returns a prod. */
export function keepFresh(refresh) {
  let timer;
  let turn = Promise.resolve();
  const prod = () => {
    turn = turn.then(async () => {
      clearTimeout(timer);
      const isBusy = await refresh();
      timer = setTimeout(() => (document.hidden ? null : prod()), isBusy ? 1000 : 5000);
    });
  };
  document.addEventListener("visibilitychange", () => document.hidden || prod());
  prod();
  return prod;
}
