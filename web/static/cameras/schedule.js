// Edits the hours in which a camera is armed.

import { byId, element, setText } from "../dom.js";
import { capitalised, timeZone } from "../words.js";
import { Entries, option } from "./entries.js";

const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const NIGHTS = { days: DAYS, start: "18:00", end: "06:00" };

export class ScheduleEditor {
  #spans = new Entries({
    noun: "hours",
    toggle: byId("scheduled"),
    section: byId("schedule"),
    list: byId("spans"),
    adder: byId("add-span"),
    fresh: () => ({ days: ["sat", "sun"], start: "00:00", end: "00:00" }),
    build,
  });

  get value() {
    const armed = this.#spans.value;
    return armed && { time_zone: byId("time-zone").value, armed };
  }

  show(schedule) {
    const zone = schedule?.time_zone ?? timeZone;
    this.offer([zone]);
    byId("time-zone").value = zone;
    this.#spans.show(schedule?.armed, [NIGHTS]);
  }

  offer(timeZones) {
    const select = byId("time-zone");
    const chosen = select.value;
    const names = new Set([...timeZones, ...[...select.options].map((each) => each.value)]);
    select.replaceChildren(...[...names].sort().map((name) => option(name)));
    select.value = chosen;
  }
}

function build(span, remover) {
  const boxes = DAYS.map((day) => element("input", { type: "checkbox", value: day, checked: span.days.includes(day) }));
  const [start, end] = [span.start, span.end].map((value) => element("input", { type: "time", value, required: true }));
  const note = element("p", { class: "hint" });
  const read = () => {
    const days = boxes.filter((box) => box.checked).map((box) => box.value);
    boxes[0].setCustomValidity(days.length ? "" : "Choose at least one day.");
    const overnight = end.value === start.value ? "For 24 hours, from each day chosen." : "Overnight: it ends on the next day.";
    setText(note, end.value <= start.value ? overnight : "On each day chosen.");
    return { days, start: start.value, end: end.value };
  };
  const rows = [
    element("div", { class: "days" }, boxes.map((box) => element("label", {}, capitalised(box.value), box))),
    element("div", { class: "row" }, element("label", {}, "From", start), element("label", {}, "to", end), remover),
    note,
  ];
  return [rows, read];
}
