// One camera on the wall.

import { fromTemplate, setText, showText } from "./dom.js";
import { decode, isCounting, paint } from "./picture.js";
import { capitalised, clockTime, gestureName, progressText } from "./words.js";

const FROZEN_AFTER_MS = 2500;
const LABELS = { behind: "Skipping frames", frozen: "No picture", unknown: "No connection" };

export const isWatched = (camera) => camera.state === "live" || camera.state === "behind";

export class Tile {
  element = fromTemplate("tile");
  #camera;
  #paintedAt = null;
  #frozenTimer = null;

  update(camera) {
    this.#camera = camera;
    this.element.dataset.camera = camera.id;
    setText(this.#part("h3"), camera.name);
    setText(this.#part(".location"), camera.location);
    this.#part(".tag").hidden = !camera.test;
    this.#part("canvas").setAttribute("aria-label", `Picture from ${camera.name}`);
    this.#showState();
  }

  /** `alert` is the camera's most urgent open alert, if it has one. */
  mark(alert) {
    this.element.dataset.alert = alert?.state ?? "";
    const text = alert?.state === "new" ? gestureName(alert.gesture) : "Acknowledged";
    showText(this.#part(".alarm"), alert ? text : "");
  }

  async show({ jpeg, tracks }) {
    const bitmap = await decode(jpeg);
    paint(this.#part("canvas"), bitmap, tracks);
    bitmap.close();
    const counts = tracks.filter(isCounting).map((track) => track.progress);
    const [nearest] = counts.sort((a, b) => b[0] / b[1] - a[0] / a[1]);
    showText(this.#part(".count"), nearest ? progressText(nearest) : "");
    this.#paintedAt = Date.now();
    clearTimeout(this.#frozenTimer);
    this.#frozenTimer = setTimeout(() => {
      this.#frozenTimer = null;
      this.#showState();
    }, FROZEN_AFTER_MS);
    this.#showState();
  }

  #showState() {
    const camera = this.#camera;
    const showing = isWatched(camera) && this.#frozenTimer !== null;
    const waiting = this.#paintedAt ? "frozen" : "connecting";
    const state = showing || !isWatched(camera) ? camera.state : waiting;
    const label = LABELS[state] ?? capitalised(state);
    const lastPicture = this.#paintedAt ? `Last picture at ${clockTime(this.#paintedAt)}.` : "";
    this.element.classList.toggle("showing", showing);
    this.#part(".state").dataset.state = state;
    this.#part(".state").title = camera.detail;
    setText(this.#part(".state"), label);
    if (showing) return;
    setText(this.#part(".cover strong"), label);
    setText(this.#part(".cover .detail"), `${camera.detail} ${lastPicture}`.trim());
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }
}
