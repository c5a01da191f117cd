// Paints a camera's picture and its tracks. Boxes come as fractions of the picture.

import { progressText } from "../words.js";

const styles = getComputedStyle(document.body);
const colour = (name) => styles.getPropertyValue(name);
const INKS = { person: colour("--accent"), counting: colour("--warn"), alarm: colour("--alarm") };
const LABEL_HEIGHT = 20;
/** Someone far away is a few pixels on a tile, whom a tight frame would cover. */
const SMALLEST_MARK = 46;
/** On a smaller picture, labels would collide with the tile's own flags. */
const NARROWEST_LABELLED = 300;
const FONT = `700 13px ${styles.fontFamily}`;

export const isCounting = (track) => track.progress?.[0] > 0;

export function decode(base64) {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return createImageBitmap(new Blob([bytes], { type: "image/jpeg" }));
}

/** `signallers` are the ids of the tracks that have an open alert. */
export function paint(canvas, bitmap, tracks, signallers) {
  const { clientWidth, clientHeight } = canvas;
  canvas.width = clientWidth * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  const scale = Math.min(clientWidth / bitmap.width, clientHeight / bitmap.height);
  const size = { width: bitmap.width * scale, height: bitmap.height * scale };
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate((clientWidth - size.width) / 2, (clientHeight - size.height) / 2);
  pen.drawImage(bitmap, 0, 0, size.width, size.height);
  const marked = tracks.filter((track) => signallers.includes(track.id));
  for (const track of tracks) if (!marked.includes(track)) paintTrack(pen, track, size);
  for (const track of marked) paintSignaller(pen, track, size);
}

function paintTrack(pen, track, size) {
  const counting = isCounting(track);
  const box = atLeast(toPixels(track.box, size), counting ? SMALLEST_MARK : 0);
  outline(pen, box, counting ? INKS.counting : INKS.person, counting ? 3 : 1.25);
  for (const hand of track.hands) outline(pen, toPixels(hand, size), "white", 1);
  if (counting) label(pen, progressText(track.progress), box, size, INKS.counting, "black");
}

function paintSignaller(pen, track, size) {
  const box = atLeast(toPixels(track.box, size), SMALLEST_MARK);
  outline(pen, box, INKS.alarm, 4, "white");
  label(pen, "Signalled", box, size, INKS.alarm, "white");
}

function toPixels(box, { width, height }) {
  const [x1, y1, x2, y2] = box.map((edge) => Math.min(Math.max(edge, 0), 1));
  return [x1 * width, y1 * height, (x2 - x1) * width, (y2 - y1) * height];
}

function atLeast([x, y, width, height], side) {
  const [wider, taller] = [width, height].map((length) => Math.max(side - length, 0));
  return [x - wider / 2, y - taller / 2, width + wider, height + taller];
}

/** The rim keeps the line visible on any background. */
function outline(pen, box, ink, thickness, rim = "#0006") {
  pen.beginPath();
  pen.roundRect(...box, 3);
  for (const [style, width] of [[rim, thickness + 2], [ink, thickness]]) {
    pen.strokeStyle = style;
    pen.lineWidth = width;
    pen.stroke();
  }
}

function label(pen, text, [x, y], size, background, foreground) {
  if (size.width < NARROWEST_LABELLED) return;
  pen.font = FONT;
  pen.textBaseline = "middle";
  const width = pen.measureText(text).width + 14;
  const [left, top] = [Math.max(Math.min(x - 2, size.width - width), 0), Math.max(y - LABEL_HEIGHT, 0)];
  pen.fillStyle = background;
  pen.fillRect(left, top, width, LABEL_HEIGHT);
  pen.fillStyle = foreground;
  pen.fillText(text, left + 7, top + LABEL_HEIGHT / 2 + 1);
}
