// Paints a camera's picture and its tracks. Boxes come as fractions of the picture.

import { progressText } from "./words.js";

const styles = getComputedStyle(document.documentElement);
const colour = (name) => styles.getPropertyValue(name);
const LABEL_HEIGHT = 20;

export const isCounting = (track) => track.progress?.[0] > 0;

export function decode(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return createImageBitmap(new Blob([bytes], { type: "image/jpeg" }));
}

export function paint(canvas, bitmap, tracks) {
  const { clientWidth, clientHeight } = canvas;
  canvas.width = clientWidth * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  const scale = Math.min(clientWidth / bitmap.width, clientHeight / bitmap.height);
  const size = { width: bitmap.width * scale, height: bitmap.height * scale };
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate((clientWidth - size.width) / 2, (clientHeight - size.height) / 2);
  pen.drawImage(bitmap, 0, 0, size.width, size.height);
  for (const track of tracks) paintTrack(pen, track, size);
}

function paintTrack(pen, track, size) {
  const counting = isCounting(track);
  const met = counting && track.progress[0] >= track.progress[1];
  const ink = colour(met ? "--alarm" : counting ? "--warn" : "--accent");
  const box = toPixels(track.box, size);
  outline(pen, box, ink, counting ? 3 : 1.5);
  for (const hand of track.hands) outline(pen, toPixels(hand, size), "white", 1);
  if (counting) label(pen, progressText(track.progress), box, ink, met ? "white" : "black");
}

function toPixels(box, { width, height }) {
  const [x1, y1, x2, y2] = box.map((edge) => Math.min(Math.max(edge, 0), 1));
  return [x1 * width, y1 * height, (x2 - x1) * width, (y2 - y1) * height];
}

function outline(pen, box, ink, thickness) {
  pen.beginPath();
  pen.roundRect(...box, 3);
  // The dark rim keeps the line visible on a bright wall.
  for (const [style, width] of [["#0006", thickness + 2], [ink, thickness]]) {
    pen.strokeStyle = style;
    pen.lineWidth = width;
    pen.stroke();
  }
}

function label(pen, text, [x, y], background, foreground) {
  const top = Math.max(y - LABEL_HEIGHT, 0);
  pen.font = `700 13px ${getComputedStyle(document.body).fontFamily}`;
  pen.textBaseline = "middle";
  pen.fillStyle = background;
  pen.fillRect(x - 1.5, top, pen.measureText(text).width + 14, LABEL_HEIGHT);
  pen.fillStyle = foreground;
  pen.fillText(text, x + 5.5, top + LABEL_HEIGHT / 2 + 1);
}
