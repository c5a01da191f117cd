// A strip for each open system alert.

import { may, post } from "../api.js";
import { arrange, byId, element, icon, reuse, setText } from "../dom.js";
import { attempt } from "../feedback.js";
import { isCalling } from "./alerts.js";
import { follow } from "./feed.js";

let strips = new Map();

function newStrip({ id }) {
  // The second half of a double click could land on the next strip, unread.
  const onclick = ({ detail: clicks }) => clicks < 2 && attempt(() => post(`system-alerts/${id}/acknowledge`));
  return element(
    "div",
    { class: "strip" },
    icon("warning"),
    element("p", {}, element("strong"), " ", element("span", { class: "cause" }), " ", element("span", { class: "standing" })),
    may("operator") && element("button", { class: "primary", onclick }, "Acknowledge"),
    element("a", { class: "button quiet", href: "/system" }, "Details"),
  );
}

function standing({ mending, acknowledged_by }) {
  if (mending) return "It looks well again, and clears if that lasts.";
  return acknowledged_by ? `Acknowledged by ${acknowledged_by}.` : "";
}

function fill(strip, alert) {
  if (isCalling(alert)) strip.dataset.kind = "system";
  else delete strip.dataset.kind;
  setText(strip.querySelector("strong"), `${alert.summary}.`);
  setText(strip.querySelector(".cause"), alert.mending ? "" : alert.detail);
  setText(strip.querySelector(".standing"), standing(alert));
  strip.querySelector("button")?.toggleAttribute("hidden", !isCalling(alert));
}

follow(({ system_alerts: alerts }) => {
  strips = reuse(strips, alerts, ({ id }) => id, newStrip);
  for (const alert of alerts) fill(strips.get(alert.id), alert);
  arrange(byId("system-alerts"), [...strips.values()]);
});
