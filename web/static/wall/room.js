// The live page: decides which alert is selected and which camera is at the front.

import { isSounding, openAlerts } from "../alarm/alerts.js";
import { follow } from "../alarm/feed.js";
import { bindKeys, cardKeys } from "../alarm/keys.js";
import { byId } from "../dom.js";
import { showFront } from "./front.js";
import { showCameras } from "./grid.js";
import { cardOf, showQueue } from "./queue.js";

let state;
let open = [];
let selectedId = null;
/** Whether the person chose the selected alert, in which case only an arrival takes its place. */
let chosen = false;
let enlargedId = null;

function heed(next) {
  const known = new Set(open.map(({ id }) => id));
  [state, open] = [next, openAlerts(next)];
  const arrived = open.some((alert) => isSounding(alert) && !known.has(alert.id));
  const selected = open.find(({ id }) => id === selectedId);
  const outranked = selected && !chosen && !isSounding(selected) && open.some(isSounding);
  if (arrived || outranked || !selected) [selectedId, chosen] = [open.find(({ trial }) => !trial)?.id, false];
  if (arrived) enlargedId = null;
  show();
  if (arrived) drawAttention();
}

function show() {
  const selected = open.find(({ id }) => id === selectedId);
  const frontId = enlargedId ?? selected?.camera.id;
  const hasCamera = state.cameras?.some(({ id }) => id === frontId);
  showQueue(state, open, selectedId);
  showFront(selected?.camera.id === frontId ? selected : null, hasCamera);
  showCameras(state, open, frontId, enlarge);
}

function drawAttention() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  byId("wall-space").scrollTop = 0;
  cardOf(selectedId).element.scrollIntoView({ block: "nearest" });
}

function select(id) {
  if (!open.some((alert) => alert.id === id)) return;
  [selectedId, chosen, enlargedId] = [id, true, null];
  show();
}

function enlarge(cameraId) {
  const alert = open.find(({ camera }) => camera.id === cameraId);
  enlargedId = cameraId === enlargedId ? null : cameraId;
  if (alert && enlargedId) select(alert.id);
  else show();
  byId("front").scrollIntoView({ block: "nearest" });
}

function step(by) {
  const index = open.findIndex(({ id }) => id === selectedId);
  select(open[index < 0 ? 0 : index + by]?.id);
  cardOf(selectedId)?.element.focus();
}

// Pressing a card's button is not choosing it: once it is handled, the next alert comes forward.
byId("open-alerts").addEventListener("click", ({ target }) => {
  if (target.closest("[data-action]")) [selectedId, chosen] = [target.closest(".alert").dataset.alertId, false];
  else select(target.closest(".alert")?.dataset.alertId);
});

byId("open-alerts").addEventListener("focusin", ({ target, relatedTarget: previous }) => {
  const card = target.closest(".alert");
  if (previous && !card.contains(previous) && card.dataset.alertId !== selectedId) select(card.dataset.alertId);
});

const selectedCard = () => cardOf(selectedId);

bindKeys({
  ...cardKeys(selectedCard),
  a: () => {
    chosen = false;
    selectedCard()?.press("acknowledge");
    heed(state);
  },
  j: () => step(1),
  k: () => step(-1),
  e: () => selectedCard()?.element.querySelector(".own-page:not([hidden])")?.click(),
  escape: () => enlargedId && enlarge(enlargedId),
});
follow(heed);
