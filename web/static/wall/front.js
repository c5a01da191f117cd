// The selected alert's snapshot and place, beside its camera's live picture.

import { snapshotAddress } from "../api.js";
import { byId, setText } from "../dom.js";
import { clockTime } from "../words.js";

const [figure, viewer] = [byId("front-alert"), byId("viewer")];
let shown = null;

export function showFront(alert, hasCamera) {
  byId("front").hidden = !alert && !hasCamera;
  byId("front-tile").hidden = !hasCamera;
  figure.hidden = !alert;
  if (!alert || alert.id === shown?.id) return;
  shown = alert;
  // A reused image would go on showing the previous person until the next has loaded.
  const picture = figure.querySelector("img");
  picture.replaceWith(Object.assign(new Image(), { alt: picture.alt, src: snapshotAddress(alert) }));
  setText(figure.querySelector(".flag"), `Snapshot at ${clockTime(alert.raised_at)}`);
  setText(figure.querySelector("strong"), alert.camera.location || alert.camera.name);
  setText(figure.querySelector("figcaption span"), alert.camera.location ? alert.camera.name : "");
}

figure.querySelector("button").addEventListener("click", () => {
  setText(viewer.querySelector("strong"), `${shown.camera.name} · ${clockTime(shown.raised_at)}`);
  viewer.querySelector("img").src = snapshotAddress(shown);
  viewer.showModal();
});
