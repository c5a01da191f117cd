// One camera on the wall.

import { isSounding, stageName } from "../alarm/alerts.js";
import { standingText } from "../commands/words.js";
import { fromTemplate, setText, showText } from "../dom.js";
import { capitalised, clockTime, gestureName, progressText } from "../words.js";
import { decode, isCounting, paint } from "./painting.js";

const FROZEN_AFTER_MS = 2500;
/** A camera that dozes or lags may give a picture only every few seconds. */
const SPARSE_FROZEN_AFTER_MS = 5000;
/** A camera that hangs can go on sending one picture. Noise keeps real ones from being identical for long. */
const STUCK_AFTER_MS = 30_000;
const LABELS = { behind: "Lagging", frozen: "No picture", stuck: "Not changing", unknown: "No connection" };
const PICTURE_FAULTS = { black: "Black", covered: "Covered", frozen: "Not changing" };

const hasPicture = (state) => ["live", "behind", "disarmed"].includes(state);

const skippedText = (shortfall) => (shortfall?.skipped_share ? `${Math.ceil(100 * shortfall.skipped_share)}% of frames skipped` : "");

const shortfallText = ({ delay_s, declined }) =>
  ` In the last 10 s: ${declined} looks put off, and pictures up to ${delay_s.toFixed(1)} s late.`;

export const isWatched = (camera) => camera.state === "live" || camera.state === "behind";

export class Tile {
  element = fromTemplate("tile");
  #camera;
  #alerts = [];
  #jpeg = "";
  #changedAt = 0;
  #paintedAt = null;

  constructor(onEnlarge) {
    this.#part(".enlarge").addEventListener("click", () => onEnlarge(this.#camera.id));
  }

  /** `alerts` are the camera's open ones, most urgent first. */
  update(camera, alerts, enlarged) {
    [this.#camera, this.#alerts] = [camera, alerts];
    const [alert] = alerts;
    Object.assign(this.element.dataset, { camera: camera.id, alert: alert?.trial ? "trial" : (alert?.state ?? "") });
    setText(this.#part("h3"), camera.name);
    setText(this.#part(".location"), camera.location);
    showText(this.#part(".badge"), camera.trial ? "Trial" : camera.test ? "Test" : "");
    showText(this.#part(".alarm"), alert ? flagText(alert) : "");
    Object.assign(this.#part(".enlarge"), { ariaLabel: `Enlarge ${camera.name}`, ariaPressed: String(enlarged) });
    showText(this.#part(".resting"), camera.state === "disarmed" ? `Disarmed${until(camera)}` : skippedText(camera.shortfall));
    showText(this.#part(".commanding"), camera.commands ? standingText(camera.commands) : "");
    this.#part(".state").title = camera.detail + (camera.shortfall ? shortfallText(camera.shortfall) : "");
    this.showState();
  }

  async show({ jpeg, run, tracks }) {
    const arrivedAt = Date.now();
    // A picture that cannot be decoded leaves the tile to say that it has none.
    const bitmap = await decode(jpeg).catch(() => null);
    if (!bitmap) return;
    const signallers = this.#alerts.filter((alert) => alert.run === run).map((alert) => alert.track);
    paint(this.#part("canvas"), bitmap, tracks, signallers);
    bitmap.close();
    const counts = tracks.filter(isCounting).map((track) => track.progress);
    const [nearest] = counts.sort((a, b) => b[0] / b[1] - a[0] / a[1]);
    showText(this.#part(".count"), nearest ? progressText(nearest) : "");
    if (jpeg !== this.#jpeg || !this.#isFresh()) [this.#jpeg, this.#changedAt] = [jpeg, arrivedAt];
    this.#paintedAt = arrivedAt;
    this.showState();
  }

  showState() {
    const state = this.#state();
    const showing = hasPicture(state);
    const label = LABELS[state] ?? capitalised(state);
    if (this.element.dataset.state !== state) {
      this.element.dataset.state = state;
      this.element.classList.toggle("showing", showing);
      setText(this.#part(".cover strong"), label);
    }
    const fault = showing && PICTURE_FAULTS[this.#camera.fault];
    const [mark, marked] = [this.#part(".state"), fault ? "faulty" : state];
    if (mark.dataset.state !== marked) mark.dataset.state = marked;
    setText(mark, fault || label);
    if (!showing) setText(this.#part(".cover .detail"), this.#explanation(state));
  }

  #state() {
    if (!hasPicture(this.#camera.state)) return this.#camera.state;
    if (!this.#isFresh()) return this.#paintedAt ? "frozen" : "connecting";
    return this.#paintedAt - this.#changedAt > STUCK_AFTER_MS ? "stuck" : this.#camera.state;
  }

  #explanation(state) {
    const { detail } = this.#camera;
    if (state === "stuck") return `The same picture since ${clockTime(this.#changedAt)}.`;
    if (state === "paused") return `${detail.replace(/\.$/, "")}${until(this.#camera)}.`;
    return `${detail} ${this.#paintedAt ? `Last picture at ${clockTime(this.#paintedAt)}.` : ""}`.trim();
  }

  #isFresh() {
    const limit = this.#camera.state === "behind" || this.#camera.dozing ? SPARSE_FROZEN_AFTER_MS : FROZEN_AFTER_MS;
    return Math.abs(Date.now() - this.#paintedAt) < limit;
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }
}

const until = (camera) => (camera.resumes_at ? ` until ${clockTime(camera.resumes_at)}` : "");

function flagText(alert) {
  if (alert.trial) return "Trial alert";
  return isSounding(alert) ? gestureName(alert.gesture) : stageName(alert);
}
