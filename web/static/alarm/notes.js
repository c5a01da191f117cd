// An alert's timeline, and the box for adding to it.

import { explain, get, may, post, user } from "../api.js";
import { arrange, element, reuse, setText } from "../dom.js";
import { onSubmit } from "../feedback.js";
import { clockTime } from "../words.js";
import { OUTCOMES } from "./alerts.js";

const outcome = (step) => OUTCOMES[step.outcome].toLowerCase();

const SENTENCES = {
  raised: (step) => (step.actor ? `Raised by ${step.actor}` : "Raised"),
  escalated: () => "Escalated: nobody had acknowledged it",
  acknowledged: (step) => `Acknowledged by ${step.actor}`,
  taken_over: (step) => `Taken over by ${step.actor}`,
  noted: (step) => `Note from ${step.actor}`,
  resolved: (step) => `Resolved ${step.outcome ? `as ${outcome(step)} ` : ""}by ${step.actor}`,
  corrected: (step) => `Corrected to ${outcome(step)} by ${step.actor}`,
};

export class Notes {
  #list = element("ol", { class: "timeline", "aria-label": "Timeline" });
  #problem = element("p", { class: "field-error", role: "alert" });
  #box = element("textarea", { name: "note", rows: 1, maxlength: 2000, "aria-label": "Note", placeholder: "Add a note" });
  #entries = new Map();
  #id;
  #draftKey;
  #requests = 0;
  #failed = false;

  constructor(alertId) {
    this.#id = alertId;
    this.#draftKey = `note ${alertId} ${user.name}`;
    const form = element("form", { class: "note-form" }, this.#box, element("button", {}, "Add"), this.#problem);
    this.element = element("div", { class: "stack" }, this.#list, may("operator") ? form : this.#problem);
    this.#box.value = sessionStorage.getItem(this.#draftKey) ?? "";
    this.#box.addEventListener("input", () => this.#keepDraft());
    this.#box.addEventListener("keydown", (key) => {
      if (key.key !== "Enter" || key.shiftKey || key.isComposing) return;
      key.preventDefault();
      form.requestSubmit();
    });
    onSubmit(form, () => this.draft && this.sendWith((note) => post(`alerts/${alertId}/notes`, { note })));
  }

  get draft() {
    return this.#box.value.trim();
  }

  get inUse() {
    return this.draft !== "" || document.activeElement === this.#box;
  }

  focus() {
    this.#box.focus();
  }

  /** Gives `send` the draft, and clears it once it is stored. What was typed meanwhile stays. */
  async sendWith(send) {
    const sent = this.#box.value;
    const answer = await send(sent);
    if (this.#box.value.startsWith(sent)) this.#box.value = this.#box.value.slice(sent.length);
    this.#keepDraft();
    return answer;
  }

  async reload() {
    const request = ++this.#requests;
    try {
      const { steps } = await get(`alerts/${this.#id}/timeline`);
      if (request !== this.#requests) return;
      this.#entries = reuse(this.#entries, steps, (step) => step.id, entry);
      arrange(this.#list, [...this.#entries.values()]);
      if (this.#failed) setText(this.#problem, "");
      this.#failed = false;
    } catch (error) {
      this.#failed = true;
      setText(this.#problem, `Could not load the timeline. ${explain(error)}`);
    }
  }

  #keepDraft() {
    if (this.draft) sessionStorage.setItem(this.#draftKey, this.#box.value);
    else sessionStorage.removeItem(this.#draftKey);
  }
}

const entry = (step) =>
  element(
    "li",
    { "data-kind": step.kind },
    element("span", {}, SENTENCES[step.kind](step)),
    element("time", { datetime: step.at }, clockTime(step.at)),
    step.note ? element("p", {}, step.note) : null,
  );
