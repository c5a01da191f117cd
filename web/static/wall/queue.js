// The list of alerts.

import { isSounding, stageName } from "../alarm/alerts.js";
import { Card } from "../alarm/card.js";
import { arrange, badge, byId, element, reuse, setText } from "../dom.js";
import { clockTime, counted } from "../words.js";

const list = byId("open-alerts");
let cards = new Map();
let rows = new Map();

export const cardOf = (id) => cards.get(id);

export function showQueue(state, open, selectedId) {
  // Someone else may resolve an alert, or push it off the list, while a note on it is half written.
  const kept = [...cards.values()].filter(({ alert, notes }) => notes.inUse && !open.some(({ id }) => id === alert.id));
  const shown = [...open, ...kept.map((card) => card.alert)];
  const wasEmpty = cards.size === 0;
  const hadFocus = list.contains(document.activeElement);
  cards = reuse(cards, shown, ({ id }) => id, (alert) => new Card(alert));
  for (const alert of shown) {
    const card = cards.get(alert.id);
    card.update(alert);
    card.catchUp(state.revision, { unlisted: kept.includes(card) });
    card.element.ariaCurrent = alert.id === selectedId ? "true" : null;
  }
  arrangeAroundFocus([...cards.values()].map((card) => card.element));
  if (hadFocus && document.activeElement === document.body) (cardOf(selectedId)?.element ?? byId("main")).focus();
  // After a reload, carry on with the note that was being written.
  if (wasEmpty) [...cards.values()].find(({ notes }) => notes.draft)?.writeNote();
  showCounts(state, open);
  showResolved((state.alerts ?? []).filter((alert) => alert.state === "resolved"));
}

/** Moving an element takes its focus away, so the others move around the one that has it. */
function arrangeAroundFocus(elements) {
  const pivot = elements.findIndex((each) => each.contains(document.activeElement));
  elements.forEach((each, index) => {
    const follows = pivot >= 0 && elements[pivot].compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (index < pivot && (follows || !each.isConnected)) elements[pivot].before(each);
    if (pivot >= 0 && index > pivot && !follows) list.append(each);
  });
  arrange(list, elements);
}

function showCounts({ alerts, unlisted, loss }, open) {
  const counts = {
    new: open.filter(isSounding).length,
    "in hand": open.filter((alert) => alert.state === "acknowledged" && !alert.trial).length,
    trial: open.filter((alert) => alert.trial).length,
  };
  const words = Object.entries(counts).filter(([, count]) => count).map(([name, count]) => `${count} ${name}`);
  // "No open alerts" must not stay on a page that cannot know.
  byId("no-alerts").hidden = Boolean(loss) || !alerts || cards.size > 0;
  setText(byId("queue-count"), loss ? "Not up to date" : words.join(" · "));
  byId("unlisted").hidden = !unlisted;
  setText(byId("unlisted").firstChild, `${counted(unlisted, "more open alert")} not shown here.`);
}

function showResolved(resolved) {
  rows = reuse(rows, resolved, ({ id, outcome }) => `${id} ${outcome}`, (alert) =>
    element(
      "li",
      {},
      element(
        "a",
        { href: `/alerts/${alert.id}` },
        element("span", { class: "truncate" }, alert.camera.name),
        element("time", { class: "muted small nowrap push" }, clockTime(alert.raised_at)),
        badge(stageName(alert)),
      ),
    ),
  );
  arrange(byId("resolved-alerts"), [...rows.values()]);
  byId("recent").hidden = resolved.length === 0;
}
