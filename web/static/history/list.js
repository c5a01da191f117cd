// The table of alerts.

import { badge, byId, element } from "../dom.js";
import { capitalised, day, duration, gestureName, timeOfDay } from "../words.js";

const STATUSES = {
  new: ["New", "alarm", "bell"],
  acknowledged: ["Acknowledged", "warn", "clock"],
  resolved: ["Resolved"],
  real: ["Real", "accent"],
  false: ["False"],
  drill: ["Drill"],
};

export function showAlerts(alerts) {
  byId("alerts").replaceChildren(...alerts.map(row));
  byId("list").hidden = !alerts.length;
  byId("nothing").hidden = alerts.length > 0;
}

function row(alert) {
  const raised = new Date(alert.raised_at);
  const answered = alert.acknowledged_at ?? alert.resolved_at;
  const when = [element("span", { class: "nowrap" }, day(raised)), " ", element("span", { class: "nowrap" }, timeOfDay(raised))];
  const badges = [badge(...STATUSES[alert.outcome ?? alert.state]), alert.escalated_at && badge("Escalated", "warn", "warning"), alert.test && badge("Test"), alert.trial && badge("Trial")];
  return element(
    "tr",
    {},
    element("td", {}, element("a", { href: `/alerts/${alert.id}` }, element("time", { datetime: alert.raised_at }, when))),
    element("td", { class: "wrap" }, alert.camera.name, " ", element("span", { class: "muted wide-only" }, alert.camera.location)),
    element("td", { class: "wide-only" }, gestureName(alert.gesture)),
    element("td", { class: "wide-only" }, capitalised(alert.priority)),
    element("td", {}, element("div", { class: "row" }, badges)),
    element("td", { class: "wide-only wrap" }, alert.owner ?? "–"),
    element("td", { class: "wide-only end" }, answered ? duration(Math.max(new Date(answered) - raised, 0) / 1000) : "–"),
  );
}
