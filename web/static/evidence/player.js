// The clip and the close-ups of an alert or a possible signal, for any page.

import { Refusal, address, explain, get } from "../api.js";
import { arrange, element, icon, setText, showText } from "../dom.js";
import { capitalised, clockTime, onceName, position } from "../words.js";
import { pointer } from "./pointer.js";

const POLL_MS = { pending: 1000, settled: 10_000 };
const LEAD_S = { hand: 1.5, body: 2.5 };

document.head.append(element("link", { rel: "stylesheet", href: new URL("player.css", import.meta.url) }));

/** Fills `parent` and keeps it current, until the function that it returns is called. */
export function showEvidence(parent, { id, gesture }) {
  const player = new Player(id, onceName(gesture));
  const stopping = new AbortController();
  let timer;
  async function poll() {
    let waiting = true;
    try {
      const { clips } = await get(`evidence/${id}`, {}, { signal: stopping.signal });
      player.update(clips);
      waiting = clips.some((clip) => clip.state === "pending");
    } catch (error) {
      player.complain(explain(error));
      if (error instanceof Refusal && error.status === 404) return;
    }
    // Someone who goes on signalling gives further clips.
    if (!stopping.signal.aborted) timer = setTimeout(poll, waiting ? POLL_MS.pending : POLL_MS.settled);
  }
  parent.replaceChildren(player.root);
  poll();
  return () => {
    stopping.abort();
    clearTimeout(timer);
    player.release();
  };
}

class Player {
  #id;
  #once;
  #clips = [];
  #index = 0;
  #shown;
  #video;
  #tabs = element("div", { class: "segmented", role: "group", "aria-label": "Clips", hidden: true });
  #body = element("div", { class: "evidence-body" });
  root = element("div", { class: "evidence stack" }, this.#tabs, this.#body);

  constructor(id, once) {
    this.#id = id;
    this.#once = once;
  }

  update(clips) {
    this.#clips = clips;
    this.#tabs.hidden = clips.length < 2;
    arrange(this.#tabs, clips.map((_, index) => this.#tabs.children[index] ?? this.#tab(index)));
    this.#choose(Math.min(this.#index, clips.length - 1));
  }

  /** A clip that is on show plays on through a hiccup of the server. */
  complain(text) {
    if (this.#video) return;
    this.#shown = undefined;
    this.#body.replaceChildren(notice("warning", "The clip cannot be loaded", text));
  }

  /** A loading video holds one of the browser's few connections. */
  release() {
    this.#video?.removeAttribute("src");
    this.#video?.load();
    this.#video = undefined;
  }

  #tab(index) {
    return element("button", { type: "button", onclick: () => this.#choose(index) }, `Clip ${index + 1}`);
  }

  #choose(index) {
    this.#index = index;
    [...this.#tabs.children].forEach((tab, each) => (tab.ariaPressed = each === index));
    const clip = this.#clips[index];
    const key = JSON.stringify([index, clip]);
    if (key === this.#shown) return;
    this.#shown = key;
    this.release();
    const parts = [clip.state === "ready" ? this.#film(clip) : absence(clip)];
    if (clip.has_hands) parts.push(strip(this.#address("hands.jpg"), this.#once));
    this.#body.replaceChildren(...parts);
  }

  #address(name) {
    return address(`evidence/${this.#id}/${name}`, { clip: this.#index });
  }

  #film(clip) {
    const before = (fold) => Math.max(fold.time_s - LEAD_S[fold.is_body ? "body" : "hand"], 0);
    // A copied clip starts at a key frame, which may be long before anything happens.
    const src = `${this.#address("clip.mp4")}#t=${clip.folds.length ? before(clip.folds[0]).toFixed(2) : 0}`;
    const video = element("video", { src, controls: true, playsinline: true, preload: "metadata", "aria-label": "Clip" });
    const clock = element("time", { class: "muted small push" });
    const problem = element("p", { class: "callout small", "data-tone": "warn" });
    const showClock = () => setText(clock, clockTime(Date.parse(clip.started_at) + video.currentTime * 1000));
    const playFrom = (fold) => {
      video.currentTime = before(fold);
      // It is refused when a pause or another seek comes first, which is no failure.
      video.play().catch(() => {});
    };
    this.#video = video;
    video.muted = true;
    video.addEventListener("timeupdate", showClock);
    video.addEventListener("error", () => showText(problem, `This clip did not load. ${clip.problem || "Reload the page."}`));
    showClock();
    showText(problem, clip.problem);
    const folds = clip.folds.map((fold, number) =>
      element(
        "button",
        { type: "button", class: "quiet", onclick: () => playFrom(fold) },
        icon("play"),
        `${capitalised(this.#once)} ${number + 1}`,
        element("span", { class: "muted" }, position(fold.time_s)),
      ),
    );
    const screen = element("div", { class: "evidence-screen" }, video, clip.folds[0]?.is_body && pointer(video, clip.folds));
    return element("div", { class: "stack" }, screen, element("div", { class: "row" }, folds, clock), problem);
  }
}

const notice = (iconName, title, text) =>
  element("p", { class: "empty", role: "status" }, icon(iconName), element("strong", {}, title), text);

const absence = (clip) =>
  clip.state === "pending"
    ? notice("clock", "The clip is being made", clip.problem || "It appears here by itself.")
    : notice("warning", "There is no clip", clip.problem);

const strip = (src, once) =>
  element(
    "figure",
    {},
    element("img", { src, alt: `Close-ups, a row for each ${once}` }),
    element("figcaption", { class: "muted small" }, `Each row is one ${once}, from left to right.`),
  );
