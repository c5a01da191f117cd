// The map of where hands are large enough to read. Each grade has a shape and words as well as a colour.

import { byId, element, icon } from "../dom.js";
import { counted } from "../words.js";

const GRADES = {
  good: { shape: "check", words: "Large enough", range: (map) => `${map.ample_px} px or more` },
  marginal: { shape: "warning", words: "Just enough", range: (map) => `${map.readable_px} to ${map.ample_px - 1} px` },
  small: { shape: "close", words: "Too small", range: (map) => `under ${map.readable_px} px` },
};

let shownMap = "";

function styled(made, properties) {
  for (const [name, value] of Object.entries(properties)) made.style.setProperty(name, value);
  return made;
}

export function showMap(map) {
  if (shownMap === JSON.stringify(map)) return;
  shownMap = JSON.stringify(map);
  styled(byId("reach-cells"), { "--rows": map.rows, "--columns": map.columns }).replaceChildren(...map.cells.map(square));
  const key = Object.entries(GRADES).map(([grade, { shape, words, range }]) => {
    const squares = counted(map.cells.filter((cell) => cell.grade === grade).length, "square");
    return element("li", { "data-grade": grade }, icon(shape), words, element("span", { class: "hint" }, ` ${range(map)}: ${squares}`));
  });
  byId("reach-key").replaceChildren(...key);
}

function square({ column, row, hand_px, grade }) {
  const made = element("div", { class: "reach-cell", "data-grade": grade }, icon(GRADES[grade].shape), element("span", { class: "wide-only" }, hand_px));
  return styled(made, { "grid-area": `${row + 1} / ${column + 1}` });
}

/** `people` is null without a live picture. The line beneath is for someone walking with a phone. */
export function showPeople(people) {
  byId("reach-people").replaceChildren(...(people ?? []).map(outline));
  const [smallest] = (people ?? []).toSorted((one, other) => one.hand_px - other.hand_px);
  const line = byId("reach-now");
  line.dataset.grade = smallest?.grade ?? "";
  if (!smallest) return line.replaceChildren(people ? "Nobody in view" : "No live picture");
  const { shape, words } = GRADES[smallest.grade];
  line.replaceChildren(icon(shape), `${words}: ${smallest.hand_px} px${people.length > 1 ? ` (smallest of ${people.length})` : ""}`);
}

function outline({ box, hand_px, grade }) {
  const [x1, y1, x2, y2] = box.map((edge) => 100 * Math.min(Math.max(edge, 0), 1));
  const made = element("div", { class: "reach-person", "data-grade": grade }, element("span", {}, icon(GRADES[grade].shape), ` ${hand_px} px`));
  return styled(made, { inset: `${y1}% ${100 - x2}% ${100 - y2}% ${x1}%` });
}
