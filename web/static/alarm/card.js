// One alert, with everything that can be done about it.

import { explain, get, may, post, put, snapshotAddress, user } from "../api.js";
import { badge, element, icon, setText, showText } from "../dom.js";
import { toast } from "../feedback.js";
import { capitalised, clockTime, gestureName } from "../words.js";
import { OUTCOMES, stageName } from "./alerts.js";
import { ageOf } from "./clock.js";
import { Notes } from "./notes.js";

/** What each button asks of the server. */
const REQUESTS = {
  acknowledge: ({ id }) => post(`alerts/${id}/acknowledge`),
  "take-over": ({ id }) => post(`alerts/${id}/take-over`),
  ...Object.fromEntries(
    Object.keys(OUTCOMES).map((outcome) => [
      outcome,
      ({ id, state }, notes) =>
        notes.sendWith((note) =>
          state === "resolved" ? put(`alerts/${id}/outcome`, { outcome, note }) : post(`alerts/${id}/resolve`, { outcome, note }),
        ),
    ]),
  ),
};

export class Card {
  alert;
  notes;
  #revision = null;
  #requests = 0;
  #busy = false;

  /** With `alone`, it is on the alert's own page. */
  constructor(alert, { alone = false } = {}) {
    this.notes = new Notes(alert.id);
    this.element = build(alert, this.notes, alone);
    this.#part("details").addEventListener("toggle", () => this.#reloadTimeline());
    this.element.addEventListener("click", ({ target, detail: clicks }) => {
      const button = target.closest("[data-action]");
      // Cards move when handled, so the second half of a double click would land on another.
      if (button && clicks < 2) this.#act(button.dataset.action);
    });
    this.update(alert);
  }

  update(alert) {
    const hadFocus = this.element.contains(document.activeElement);
    if (JSON.stringify(alert) !== JSON.stringify(this.alert)) {
      this.alert = alert;
      Object.assign(this.element.dataset, { state: alert.state, sounding: alert.state === "new" && !alert.trial });
      setText(this.#part(".stage"), stageName(alert));
      showText(this.#part(".handled"), handling(alert));
      this.#part("details").hidden = Boolean(alert.unstored);
      this.#part(".own-page")?.toggleAttribute("hidden", Boolean(alert.unstored));
      if (may("operator")) this.#showActions();
    }
    setText(this.#part(".age"), ageOf(alert.raised_at));
    showText(this.#part(".repeats"), alert.repeats ? `Last signalled ${ageOf(alert.last_seen_at)}` : "");
    if (hadFocus && document.activeElement.closest("[hidden]")) this.element.focus();
  }

  /** Reads what may have changed, once for each `revision`. `unlisted` says that the feed lacks this alert. */
  async catchUp(revision, { unlisted = false } = {}) {
    if (revision === this.#revision) return;
    const isFirst = this.#revision === null;
    this.#revision = revision;
    if (!isFirst) this.#reloadTimeline();
    const request = ++this.#requests;
    if (!unlisted) return;
    // A failure is tried again with the feed's next answer, and the alarm bar reports it.
    const alert = await get(`alerts/${this.alert.id}`).catch(() => void (this.#revision = ""));
    if (alert && request === this.#requests) this.update(alert);
  }

  /** Does what the button does, if it is there to be pressed. */
  press(action) {
    const button = this.#part(`[data-action="${action}"]`);
    if (button && !button.closest("[hidden]")) this.#act(action);
  }

  writeNote() {
    this.#part("details").open = true;
    this.notes.focus();
  }

  #showActions() {
    const { state, owner, outcome, trial, unstored } = this.alert;
    this.#part(".actions").hidden = Boolean(unstored);
    this.#part("[data-action=acknowledge]").hidden = state !== "new";
    this.#part("[data-action=take-over]").hidden = state !== "acknowledged" || owner === user.name;
    // An alert that has only just arrived cannot be closed by a click or key meant for another.
    this.#part(".outcomes").hidden = state === "new" && !trial;
    setText(this.#part(".outcomes > span"), state === "resolved" ? "Outcome" : "Resolve as");
    for (const button of this.element.querySelectorAll(".outcomes button")) {
      button.ariaPressed = state === "resolved" ? String(button.dataset.action === outcome) : null;
    }
  }

  async #act(action) {
    if (this.#busy) return;
    this.#busy = true;
    setText(this.#part(".problem"), "");
    try {
      const alert = await REQUESTS[action](this.alert, this.notes);
      const forestalled = action in OUTCOMES ? alert.outcome !== action : alert.owner !== user.name;
      if (forestalled) toast(`Someone was quicker. ${handling(alert)}.`, "warn");
    } catch (error) {
      setText(this.#part(".problem"), `That did not go through. ${explain(error)}`);
    }
    this.#busy = false;
  }

  #reloadTimeline() {
    if (this.#part("details").open && !this.alert.unstored) this.notes.reload();
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }
}

function handling(alert) {
  if (alert.unstored) return "It can be acknowledged once the database takes it";
  if (alert.state === "resolved") return `Resolved by ${alert.resolved_by} at ${clockTime(alert.resolved_at)}`;
  if (alert.state === "new") return alert.escalated_at ? `Escalated at ${clockTime(alert.escalated_at)}` : "";
  if (alert.owner !== alert.acknowledged_by) return `Taken over by ${alert.owner}`;
  return `Acknowledged by ${alert.owner} at ${clockTime(alert.acknowledged_at)}`;
}

function build(alert, notes, alone) {
  const { id, camera, instructions } = alert;
  const name = `${gestureName(alert.gesture)} on ${camera.name}`;
  const header = element(
    "header",
    {},
    element("span", { class: "stage" }),
    element("strong", { class: "gesture truncate" }, gestureName(alert.gesture)),
    alert.test && badge("Test", "accent"),
    alert.trial && badge("Trial", "accent", "muted"),
    element("time", { class: "age", datetime: alert.raised_at }),
  );
  const facts = element(
    "div",
    { class: "facts" },
    element(alone ? "h2" : "h3", {}, camera.name),
    camera.location ? element("p", { class: "location" }, icon("pin"), camera.location) : null,
    element("p", { class: "muted small" }, `${clockTime(alert.raised_at)} · ${capitalised(alert.priority)} priority`),
    element("p", { class: "repeats muted small" }),
  );
  const picture = element("img", { src: snapshotAddress(alert), loading: "lazy", alt: "The person who signalled, marked with a frame" });
  picture.addEventListener("error", () => picture.remove());
  return element(
    alone ? "div" : "li",
    { class: "alert", tabindex: -1, "data-alert-id": id, "data-camera": camera.id, "aria-label": !alone && name },
    header,
    element("div", { class: "subject" }, facts, !alone && picture),
    instructions ? element("p", { class: "instructions" }, instructions) : null,
    element("p", { class: "handled small" }),
    may("operator") && actions(),
    element("p", { class: "problem field-error", role: "alert" }),
    element(
      "footer",
      {},
      element("details", { open: alone || notes.inUse }, element("summary", {}, "Timeline and notes"), notes.element),
      !alone && element("a", { class: "own-page", href: `/alerts/${id}` }, icon("play"), "Evidence"),
    ),
  );
}

function actions() {
  const button = (action, label, style) => element("button", { "data-action": action, class: style }, label);
  return element(
    "div",
    { class: "actions" },
    button("acknowledge", "Acknowledge", "primary"),
    button("take-over", "Take over"),
    element(
      "div",
      { class: "outcomes", role: "group", "aria-label": "Outcome" },
      element("span", { class: "muted small nowrap" }),
      Object.entries(OUTCOMES).map(([outcome, label]) => button(outcome, label)),
    ),
  );
}
