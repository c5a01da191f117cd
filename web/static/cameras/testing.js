// The Test button, which fetches one picture with the settings as typed.

import { explain, post } from "../api.js";
import { byId, element } from "../dom.js";
import { decode } from "../wall/painting.js";

const TIMEOUT_MS = 45_000;
const FEWEST_PIXELS = 1280 * 720;

export async function draw(canvas, picture) {
  const bitmap = await decode(picture.jpeg);
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  bitmap.close();
}

/** `show` gets the picture, or null when a test begins. */
export function offerTest(path, source, show) {
  const say = (text, tone) => byId("test-result").replaceChildren(element("p", { class: "callout", "data-tone": tone }, text));
  let busy = false;
  byId("test").addEventListener("click", async () => {
    if (busy) return;
    busy = true;
    show(null);
    say("Connecting to the camera…");
    try {
      const typed = source();
      const { picture, failure } = await post(path, typed, { timeoutMs: TIMEOUT_MS });
      if (picture) await show(picture);
      say(...(picture ? verdict(picture, typed.sensor) : [failure, "alarm"]));
    } catch (error) {
      say(explain(error), "alarm");
    }
    busy = false;
  });
}

function verdict({ width, height }, sensor) {
  const works = `The camera works, at ${width} × ${height}.`;
  if (sensor === "depth") return [`${works} It sees gestures of the arms, and no hand signals.`, "good"];
  if (sensor !== "rgb") return [`${works} Rely on it for gestures of the arms: fingers seldom show in a thermal picture.`, "good"];
  if (width * height >= FEWEST_PIXELS) return [works, "good"];
  return [`${works} At that size only nearby hands can be read, though a two-arm wave is seen further off. Use its main stream if it has one.`, "warn"];
}
