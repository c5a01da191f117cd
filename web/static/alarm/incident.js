// An alert's own page.

import { address, explain, get, snapshotAddress } from "../api.js";
import { byId, element, setText } from "../dom.js";
import { showEvidence } from "../evidence/player.js";
import { dateTime, gestureName, percent, timeZone } from "../words.js";
import { Card } from "./card.js";
import { follow } from "./feed.js";
import { bindKeys, cardKeys } from "./keys.js";

const { id } = byId("incident").dataset;

function show(alert) {
  setText(byId("heading"), `${gestureName(alert.gesture)} on ${alert.camera.name}`);
  setText(byId("subheading"), `${dateTime(alert.raised_at)} (${timeZone})`);
  byId("snapshot").href = byId("snapshot").firstChild.src = snapshotAddress(alert);
  const facts = { "First gesture": dateTime(alert.started_at), Confidence: percent(alert.confidence), Reference: id };
  byId("facts").append(...Object.entries(facts).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
  if (byId("export")) {
    Object.assign(byId("export"), { href: address(`alerts/${id}/export.zip`, { zone: timeZone }), hidden: false });
  }
  byId("incident").hidden = false;
  showEvidence(byId("evidence"), alert);
}

function handle(alert) {
  const card = new Card(alert, { alone: true });
  byId("handling").append(card.element);
  if (card.notes.inUse) card.writeNote();
  follow(({ revision, loss }) => {
    card.update(card.alert);
    if (!loss) card.catchUp(revision, { unlisted: true });
  });
  return card;
}

function showFailure(error) {
  setText(byId("missing").querySelector("strong"), explain(error));
  byId("missing").hidden = false;
}

let card = null;
bindKeys(cardKeys(() => card));
get(`alerts/${id}`).then((alert) => {
  show(alert);
  card = handle(alert);
}, showFailure);
