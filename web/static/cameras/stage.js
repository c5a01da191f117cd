// One camera's picture, which says so whenever it is not live.

import { get, remove } from "../api.js";
import { byId, showText } from "../dom.js";
import { attempt, confirmed } from "../feedback.js";
import { clockTime } from "../words.js";
import { showMap, showPeople } from "./reach.js";
import { keepFresh } from "./standing.js";
import { draw } from "./testing.js";

const PERIOD_MS = 250;
const TIMEOUT_MS = 3000;
const TEST_SHOWN_MS = 8000;

let takenAt = null;
let heldUntil = 0;

export function followCamera(path) {
  byId("layers").addEventListener("click", ({ target }) => target.value && showLayer(target.value));
  byId("clear-reach").addEventListener("click", async () => {
    const consequence = "It fills again as people walk by. Check that the zones still fit the picture.";
    if (await confirmed("Clear the map?", consequence, "Clear")) attempt(() => remove(`${path}/reach`));
  });
  keepFresh(async () => {
    const view = await get(`${path}/view`, {}, { timeoutMs: TIMEOUT_MS }).catch(() => null);
    if (view) showMap(view.reach);
    if (Date.now() > heldUntil) await show(view?.picture, Boolean(view?.picture));
  }, PERIOD_MS);
}

/** It holds the live picture back for a while, since it may be of another address. */
export function showTestPicture(picture) {
  heldUntil = picture ? Date.now() + TEST_SHOWN_MS : 0;
  return picture && show(picture, false);
}

async function show(picture, isLive) {
  if (picture) {
    await draw(byId("picture"), picture);
    byId("stage").style.setProperty("--aspect", picture.width / picture.height);
    takenAt = Date.now();
  }
  byId("stage").dataset.live = isLive;
  const note = takenAt ? `Not live: a still from ${clockTime(takenAt)}` : "No live picture. Test the source to fetch a still.";
  showText(byId("picture-note"), isLive ? "" : note);
  showPeople(isLive ? picture.people : null);
}

function showLayer(name) {
  for (const button of byId("layers").children) button.ariaPressed = button.value === name;
  for (const layer of document.querySelectorAll("[data-layer]")) layer.hidden = layer.dataset.layer !== name;
}
