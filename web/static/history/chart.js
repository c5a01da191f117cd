// A small chart of bars or of points, drawn at the size of its holder so that its text stays legible.

import { shape } from "../dom.js";

const HEIGHT = 132;
const MARGIN = { top: 8, bottom: 20, left: 50 };
const LABEL_WIDTH = 88;
const WIDEST_BAR = 28;

/**
 * Each of `columns` has a `label` for the axis, a `title`, and either `parts` to stack, as
 * [class, value] pairs, or a `value` for the line, which null breaks. `top` is the scale's end.
 */
export function chart({ width, description, columns, top, format }) {
  const step = (width - MARGIN.left) / columns.length;
  const x = (index) => MARGIN.left + step * (index + 0.5);
  const y = (value) => MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (1 - value / top);
  const grid = [0, top / 2, top].flatMap((value) => [
    shape("line", { class: "grid", x1: MARGIN.left, x2: width, y1: y(value), y2: y(value) }),
    shape("text", { x: MARGIN.left - 6, y: y(value) + 4, "text-anchor": "end" }, format(value)),
  ]);
  const every = Math.ceil(LABEL_WIDTH / step);
  const labels = columns.flatMap(({ label }, index) =>
    index % every || x(index) > width - 24 ? [] : [shape("text", { x: x(index), y: HEIGHT - 4, "text-anchor": "middle" }, label)],
  );
  const marks = columns.map((column, index) =>
    shape(
      "g",
      { class: "column" },
      shape("title", {}, column.title),
      shape("rect", { class: "reach", x: x(index) - step / 2, width: step, y: y(top), height: y(0) - y(top) }),
      ...(column.parts ? stack(column.parts, x(index), Math.min(step * 0.72, WIDEST_BAR), y) : point(column.value, x(index), y)),
    ),
  );
  const attributes = { width, height: HEIGHT, role: "img", "aria-label": description };
  return shape("svg", attributes, ...grid, ...labels, line(columns, x, y), ...marks);
}

function stack(parts, centre, width, y) {
  let total = 0;
  return parts
    .filter(([, value]) => value)
    .map(([name, value]) => shape("rect", { class: name, x: centre - width / 2, width, y: y((total += value)), height: y(0) - y(value) }));
}

const has = (value) => typeof value === "number";

const point = (value, cx, y) => (has(value) ? [shape("circle", { cx, cy: y(value), r: 2.5 })] : []);

function line(columns, x, y) {
  const moves = columns.map(({ value }, index) => (has(value) ? `${has(columns[index - 1]?.value) ? "L" : "M"}${x(index)} ${y(value)}` : ""));
  return shape("path", { class: "line", d: moves.join("") });
}

/** The least round number that reaches `value` and has a whole half. */
export function roundUp(value) {
  const scale = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [2, 3, 4, 6, 8, 10].map((factor) => factor * scale).find((top) => top >= value && top % 2 === 0);
}
