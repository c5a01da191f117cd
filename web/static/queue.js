// The list of alerts.

import { Card } from "./card.js";
import { arrange, byId, reuse, setText } from "./dom.js";

let cards = new Map();

export function showAlerts(alerts) {
  const arrived = alerts.find((alert) => alert.state === "new" && !cards.has(alert.id));
  cards = reuse(cards, alerts, (alert) => alert.id, (alert) => new Card(alert));
  for (const alert of alerts) cards.get(alert.id).update(alert);

  const inState = (state) =>
    alerts.filter((alert) => alert.state === state).map((alert) => cards.get(alert.id).element);
  const [fresh, acknowledged, resolved] = ["new", "acknowledged", "resolved"].map(inState);
  arrange(byId("open-alerts"), [...fresh, ...acknowledged]);
  arrange(byId("resolved-alerts"), resolved);
  byId("no-alerts").hidden = fresh.length + acknowledged.length > 0;
  byId("history").hidden = resolved.length === 0;
  setText(byId("queue-count"), `${fresh.length} new · ${acknowledged.length} acknowledged`);
  if (arrived) bringIntoView(cards.get(arrived.id).element);
}

/** "No open alerts" must not stay on a page that cannot know. */
export function showAlertsUnknown() {
  byId("no-alerts").hidden = true;
  setText(byId("queue-count"), "Not up to date");
}

function bringIntoView(card) {
  byId("viewer").close();
  card.scrollIntoView({ block: "nearest" });
}
