// The form of one camera's settings, its zones among them.

import { byId } from "../dom.js";
import { RulesEditor } from "./rules.js";
import { ScheduleEditor } from "./schedule.js";
import { ZoneEditor } from "./zones.js";

const TEXTS = ["name", "location", "instructions", "url", "username", "password", "sensor"];
const SWITCHES = ["check_certificate", "trial", "test"];

export class Settings {
  #form = byId("settings");
  #editors = { zones: new ZoneEditor(() => this.#review()), schedule: new ScheduleEditor(), rules: new RulesEditor() };
  #saved = null;

  constructor() {
    this.#form.addEventListener("input", () => this.#review());
    addEventListener("beforeunload", (event) => byId("save-bar").hidden || event.preventDefault());
  }

  /** Only what was changed here, so that saving keeps the password and another admin's edits. */
  get changes() {
    const differs = ([key, value]) => JSON.stringify(value) !== JSON.stringify(this.#saved[key]);
    return Object.fromEntries(Object.entries(this.#values()).filter(differs));
  }

  show(camera) {
    const editable = camera.origin === "page";
    this.#form.reset();
    for (const name of TEXTS) this.#input(name).value = camera[name] ?? "";
    for (const name of SWITCHES) this.#input(name).checked = camera[name];
    this.#input("url").placeholder = camera.address;
    this.#input("password").placeholder = camera.has_password ? "Stored" : "None";
    byId("password-note").hidden = !camera.has_password || !editable;
    byId("editable").disabled = byId("source").disabled = !editable;
    for (const [key, editor] of Object.entries(this.#editors)) editor.show(camera[key], editable);
    this.#saved = structuredClone(this.#values());
    this.#review();
  }

  offer(options) {
    this.#editors.schedule.offer(options.time_zones);
    this.#editors.rules.offer(options);
    this.#review();
  }

  #input(name) {
    return this.#form.querySelector(`[name=${name}]`);
  }

  #values() {
    return Object.fromEntries([
      ...TEXTS.map((name) => [name, this.#input(name).value]),
      ...SWITCHES.map((name) => [name, this.#input(name).checked]),
      ...Object.entries(this.#editors).map(([key, editor]) => [key, editor.value]),
    ]);
  }

  #review() {
    this.#editors.rules.advise();
    byId("save-bar").hidden = !Object.keys(this.changes).length;
  }
}
