// One camera that takes commands: its picture, its prompt, its switch and its latest commands.

import { explain, get, put, remove } from "../api.js";
import { stateBadge } from "../deliveries/state.js";
import { badge, element, fromTemplate, icon, setText, showEach, showText } from "../dom.js";
import { attempt, confirmed } from "../feedback.js";
import { Tile } from "../wall/tile.js";
import { capitalised, clockTime, counted, dotted, gestureName } from "../words.js";
import { commandDetail, commandName, limitsText, promptText, waitingText, WITHHELD } from "./words.js";

const LISTED = 10;

export class Post {
  element = fromTemplate("post");
  tile = new Tile(() => {});
  #path;
  #isSuspended = null;
  #revision = null;

  constructor(cameraId) {
    this.#path = `cameras/${cameraId}/commands`;
    this.#part(".view").prepend(this.tile.element);
    this.#part(".switch")?.addEventListener("click", () => attempt(() => this.#toggle()));
  }

  update(camera, isCutOff) {
    const { commands, name } = camera;
    const prompt = isCutOff ? null : commands.prompt;
    this.tile.update(isCutOff ? { ...camera, state: "unknown", detail: "" } : camera, [], false);
    this.element.ariaLabel = name;
    setText(this.#part("h2"), name);
    showText(this.#part(".hindrance"), hindranceText(camera));
    setText(this.#part(".headline"), isCutOff ? "No connection" : promptText(prompt));
    showEach(this.#part(".given"), prompt?.given ?? [], part);
    this.#part(".given").hidden = !prompt?.given?.length;
    showText(this.#part(".waiting"), waitingText(prompt));
    showText(this.#part(".refusal"), prompt?.refusal ?? "");
    setText(this.#part(".scene"), capitalised(commands.limits.scene));
    setText(this.#part(".limits"), limitsText(commands.limits));
    setText(this.#part(".fence"), `${commands.fence_radius_m} m`);
    setText(this.#part(".subscribers"), commands.subscribers.join(", ") || "Nobody");
    this.#showSwitch(Boolean(commands.suspension));
    if (commands.revision !== this.#revision) this.#list(commands.revision);
  }

  #showSwitch(isSuspended) {
    const button = this.#part(".switch");
    if (!button || isSuspended === this.#isSuspended) return;
    this.#isSuspended = isSuspended;
    button.replaceChildren(icon(isSuspended ? "play" : "pause"), isSuspended ? "Resume commands" : "Suspend commands");
    button.classList.toggle("danger", !isSuspended);
  }

  // Suspending never asks, and resuming always does, so a double click cannot undo a suspension.
  async #toggle() {
    const path = `${this.#path}/suspension`;
    if (!this.#isSuspended) await put(path);
    else if (await confirmed("Resume commands?", "The operator's gestures will reach subscribers again, and may move a vehicle.", "Resume")) await remove(path);
  }

  async #list(revision) {
    this.#revision = revision;
    try {
      const { commands } = await get(this.#path, { limit: LISTED });
      if (revision !== this.#revision) return;
      showEach(this.#part("tbody"), commands, row);
      this.#part(".table-frame").hidden = commands.length === 0;
      this.#part(".empty").hidden = commands.length > 0;
      showText(this.#part(".trouble"), "");
    } catch (error) {
      this.#revision = null;
      showText(this.#part(".trouble"), `This list may be out of date. ${explain(error)}`);
    }
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }
}

function hindranceText({ commands: { hindrance, suspension }, detail }) {
  if (suspension) return `Suspended by ${suspension.by} at ${clockTime(suspension.at)}. No command is sent until someone resumes.`;
  if (hindrance === "trial") return "This camera is on trial. Its commands are listed here, and reach nobody.";
  if (hindrance === "disarmed") return "This camera is outside its armed hours. Only hover is sent.";
  return hindrance ? `No command is taken until this camera is watched. ${detail}` : "";
}

const part = ([name, value]) => element("li", {}, element("span", { class: "hint" }, gestureName(name)), element("strong", {}, capitalised(value)));

const hint = (...texts) => element("span", { class: "hint" }, dotted(texts));

const row = (command) =>
  element(
    "tr",
    {},
    element("td", { class: "muted nowrap" }, clockTime(command.issued_at)),
    element("td", { class: "wrap" }, element("strong", {}, commandName(command)), hint(command.test && "Test", commandDetail(command))),
    element("td", { class: "wrap" }, fate(command)),
  );

function fate({ withheld, deliveries }) {
  if (withheld) return element("p", { class: "row" }, badge("Withheld", null, "pause"), hint(WITHHELD[withheld]));
  if (deliveries.length === 0) return badge("No subscriber", "warn", "warning");
  return deliveries.map((each) =>
    element("p", { class: "row" }, stateBadge(each), hint(each.subscriber, each.last_failure, each.attempts > 1 && counted(each.attempts, "attempt"))),
  );
}
