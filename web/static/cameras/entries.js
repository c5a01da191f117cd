// A list of like entries in a form, behind a switch: a schedule's hours, or a camera's rules.

import { element, icon } from "../dom.js";

export const option = (value, text = value) => element("option", { value }, text);

export class Entries {
  #parts;
  #readers = new Map();

  /** `build` takes an entry and a remove button, and gives its rows and a function that reads them. */
  constructor(parts) {
    this.#parts = parts;
    parts.adder.addEventListener("click", () => {
      this.#add(parts.fresh()).querySelector("input, select").focus();
      this.#changed();
    });
    parts.toggle.addEventListener("input", () => this.#heedToggle());
  }

  /** Null when switched off. */
  get value() {
    return this.#parts.toggle.checked ? [...this.#readers.values()].map((read) => read()) : null;
  }

  show(entries, whenSwitchedOn) {
    this.#readers.clear();
    this.#parts.list.replaceChildren();
    for (const entry of entries ?? whenSwitchedOn) this.#add(entry);
    this.#parts.toggle.checked = Boolean(entries);
    this.#heedToggle();
  }

  #add(entry) {
    const { list, noun, build, adder } = this.#parts;
    const group = element("div", { class: "entry stack", role: "group", "aria-label": noun });
    const onclick = () => {
      group.remove();
      this.#readers.delete(group);
      this.#changed();
      adder.focus();
    };
    const remover = element("button", { type: "button", class: "quiet push remover", "aria-label": `Remove ${noun}`, onclick }, icon("trash"));
    const [rows, read] = build(entry, remover);
    group.append(...rows);
    this.#readers.set(group, read);
    list.append(group);
    return group;
  }

  #changed() {
    this.#heedToggle();
    this.#parts.list.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #heedToggle() {
    const { section, toggle, list } = this.#parts;
    section.hidden = section.disabled = !toggle.checked;
    for (const remover of list.querySelectorAll(".remover")) remover.hidden = this.#readers.size === 1;
  }
}
