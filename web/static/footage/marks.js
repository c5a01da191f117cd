// Findings and gaps: on the timeline, in lists, and over the picture.

import { element } from "../dom.js";
import { counted, dateTime, duration, gestureName, percent, position } from "../words.js";

/** A finding is shown from this long before its first gesture until this long after its last. */
export const LEAD_S = 2;
const HAND_S = 0.6;
/** Under a box that reaches further down the picture, a label would be cut off. */
const LOWEST_LABEL = 0.88;

const NAMES = { alert: "Alert", possible: "Possible signal", damaged: "Damaged", missing: "Missing", truncated: "Cut short" };

const shapeOf = (mark) => (mark.signal ? mark.kind : "gap");
const shape = (mark) => element("i", { class: "shape", "data-kind": shapeOf(mark) });

export const isNear = (mark, time) => {
  const margin = mark.signal ? LEAD_S + 0.01 : 0;
  return time >= mark.start_s - margin && time < mark.end_s + margin;
};

function styled(made, properties) {
  for (const [name, value] of Object.entries(properties)) made.style.setProperty(name, value);
  return made;
}

export function timelineParts(marks, reached, length, onChoose) {
  const span = (kind, from, to) =>
    styled(element("div", { class: "span", "data-kind": kind }), { "--from": from / length, "--length": (to - from) / length });
  const pin = (mark) => {
    const title = `${NAMES[mark.kind]} at ${position(mark.start_s)}`;
    return styled(element("div", { class: "pin", title, onclick: () => onChoose(mark) }, shape(mark)), { "--from": mark.start_s / length });
  };
  return [
    ...(reached < length ? [span("unread", reached, length)] : []),
    ...marks.map((mark) => span(shapeOf(mark), mark.start_s, mark.end_s)),
    ...marks.filter((mark) => mark.signal).map(pin),
  ];
}

export function markButton(mark, onChoose) {
  const { signal, start_s, end_s, recorded_at } = mark;
  const gap = end_s > start_s ? `No picture for ${duration(end_s - start_s)}` : "The rest is lost";
  const about = signal
    ? `${gestureName(signal.gesture)}, ${counted(signal.folds.length, "time")} · person ${signal.track} · ${percent(signal.confidence)}`
    : gap;
  return element(
    "button",
    { onclick: () => onChoose(mark) },
    shape(mark),
    element("span", {}, NAMES[mark.kind]),
    element("span", {}, position(start_s)),
    element("span", { class: "hint" }, about),
    recorded_at && element("span", { class: "hint" }, `Recorded ${dateTime(recorded_at)}`),
  );
}

/** The person, moved evenly from gesture to gesture, and their hand around each that it made. */
export function boxes({ kind, signal: { folds, track } }, time) {
  const before = folds.findLast((fold) => fold.time_s <= time) ?? folds[0];
  const after = folds.find((fold) => fold.time_s > time) ?? before;
  const share = after === before ? 0 : (time - before.time_s) / (after.time_s - before.time_s);
  const person = before.box.map((edge, index) => edge + share * (after.box[index] - edge));
  const hand = folds.find((fold) => Math.abs(fold.time_s - time) <= HAND_S)?.hand_box;
  return [box(kind, person, element("span", {}, `Person ${track}`)), ...(hand ? [box("hand", hand)] : [])];
}

function box(kind, [x1, y1, x2, y2], label) {
  const edges = { left: x1, top: y1, width: x2 - x1, height: y2 - y1 };
  const properties = Object.fromEntries(Object.entries(edges).map(([name, share]) => [name, `${100 * share}%`]));
  return styled(element("div", { class: "box", "data-kind": kind, "data-low": y2 > LOWEST_LABEL }, label), properties);
}
