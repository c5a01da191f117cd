// Edits the rules that replace the site's for one camera.

import { byId, element, setText } from "../dom.js";
import { capitalised, counted, gestureName } from "../words.js";
import { Entries, option } from "./entries.js";

const PRIORITIES = ["high", "medium", "low"];
const USUAL_COUNT = 3;

const inWords = (rule) => `${gestureName(rule.gesture)}, ${counted(rule.count, "time")} in ${rule.window} s`;

const usualRule = (gesture) => ({ gesture, count: USUAL_COUNT, window: 10, priority: gesture === "two_arm_wave" ? "medium" : "high" });

export class RulesEditor {
  #options = { gestures: [], site_rules: [] };
  #rules = new Entries({
    noun: "rule",
    toggle: byId("own-rules"),
    section: byId("rules"),
    list: byId("rule-list"),
    adder: byId("add-rule"),
    fresh: () => usualRule(this.#unused()[0]),
    build: (rule, remover) => build(rule, remover, this.#options.gestures),
  });

  get value() {
    return this.#rules.value;
  }

  show(rules) {
    this.#rules.show(rules, this.#options.site_rules);
    byId("own-rules").disabled = !rules && !this.#options.site_rules.length;
  }

  offer(options) {
    this.#options = options;
    setText(byId("site-rules"), `Otherwise the site's: ${options.site_rules.map(inWords).join("; ")}.`);
    this.show(this.value);
  }

  advise() {
    byId("add-rule").parentElement.hidden = !this.#unused().length;
    byId("rule-warning").hidden = !this.value?.some((rule) => rule.count < USUAL_COUNT);
  }

  #unused() {
    return this.#options.gestures.filter((gesture) => !this.value?.some((rule) => rule.gesture === gesture));
  }
}

function build(rule, remover, gestures) {
  const gesture = element("select", { "aria-label": "Gesture" }, [...new Set([...gestures, rule.gesture])].map((name) => option(name, gestureName(name))));
  const priority = element("select", { "aria-label": "Priority" }, PRIORITIES.map((name) => option(name, `${capitalised(name)} priority`)));
  const count = element("input", { type: "number", min: 1, max: 100, required: true, value: rule.count });
  const seconds = element("input", { type: "number", min: 0, max: 600, step: "any", required: true, value: rule.window });
  [gesture.value, priority.value] = [rule.gesture, rule.priority];
  const rows = [
    element("div", { class: "row" }, gesture, priority, remover),
    element("div", { class: "row" }, element("label", {}, count, "times within"), element("label", {}, seconds, "seconds")),
  ];
  return [rows, () => ({ gesture: gesture.value, count: count.valueAsNumber, window: seconds.valueAsNumber, priority: priority.value })];
}
