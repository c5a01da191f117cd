// A frame over a clip, around someone who may be a speck in it. The file itself has no marks.

import { shape } from "../dom.js";

/** As a share of the person's height, so that raised arms stay inside. */
const MARGIN = 0.35;

export function pointer(video, folds) {
  const frames = [shape("rect"), shape("rect")];
  const overlay = shape("svg", { class: "evidence-pointer", "aria-hidden": true }, ...frames);
  const place = () => {
    const away = (fold) => Math.abs(fold.time_s - video.currentTime);
    const [nearest] = folds.toSorted((one, other) => away(one) - away(other));
    const size = [video.videoWidth, video.videoHeight];
    const [x1, y1, x2, y2] = nearest.hand.map((edge, index) => edge * size[index % 2]);
    const margin = MARGIN * (y2 - y1);
    const edges = { x: x1 - margin, y: y1 - margin, width: x2 - x1 + 2 * margin, height: y2 - y1 + 2 * margin };
    // A view box is fitted into its element just as a video is.
    overlay.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    for (const frame of frames) for (const [name, value] of Object.entries(edges)) frame.setAttribute(name, value);
  };
  for (const event of ["loadedmetadata", "timeupdate"]) video.addEventListener(event, place);
  return overlay;
}
