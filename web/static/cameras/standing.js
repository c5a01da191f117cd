// How a camera stands, in words and shapes, and pausing it.

import { explain, put, remove } from "../api.js";
import { badge, byId, icon, setText } from "../dom.js";
import { attempt, onSubmit } from "../feedback.js";
import { capitalised } from "../words.js";

const LOOKS = {
  live: ["good", "check"],
  behind: ["warn", "warning"],
  offline: ["alarm", "close"],
  connecting: [null, "clock"],
  paused: ["warn", "pause"],
  disarmed: [null, "clock"],
};

export const cameraPath = (id) => `cameras/${encodeURIComponent(id)}`;

export const stateName = (state) => (state === "behind" ? "lagging" : state);

export const stateBadge = ({ state }) => badge(capitalised(stateName(state)), ...(LOOKS[state] ?? ["warn", "warning"]));

/** What to show in place of a state that can no longer be trusted. */
export const unheard = (camera, error) => ({ ...camera, state: "unknown", detail: explain(error), pause: null });

const moment = (when) => new Date(when).toLocaleString([], { weekday: "short", hour: "numeric", minute: "2-digit" });

export function standingText({ state, detail, pause, resumes_at }) {
  if (pause) return `Paused by ${pause.by} until ${moment(pause.until)}${pause.reason ? `: ${pause.reason}` : ""}`;
  return state === "disarmed" && resumes_at ? `Arms ${moment(resumes_at)}` : detail;
}

export function labelPauseButton(button, camera) {
  const verb = camera.pause ? "Resume" : "Pause";
  if (button.textContent !== verb) button.replaceChildren(icon(camera.pause ? "play" : "pause"), verb);
  button.ariaLabel = `${verb} ${camera.title}`;
}

/** Gives the action of a pause button. `onChange` runs once the server has agreed. */
export function pausing(onChange) {
  const dialog = byId("pause-dialog");
  const form = dialog.querySelector("form");
  let path = "";
  onSubmit(form, async ({ minutes, reason }) => {
    await put(path, { minutes: Number(minutes), reason });
    dialog.close();
    onChange();
  });
  return (camera) => {
    path = `${cameraPath(camera.id)}/pause`;
    if (camera.pause) return attempt(() => remove(path).then(onChange));
    form.reset();
    setText(byId("pause-title"), `Pause ${camera.title}?`);
    dialog.showModal();
  };
}

const refreshes = new Set();
let isHeld = false;

/** Runs `refresh` over and over while the page can be seen. */
export async function keepFresh(refresh, periodMs) {
  for (;;) {
    if (!document.hidden && !isHeld) {
      const running = refresh();
      refreshes.add(running);
      await running;
      refreshes.delete(running);
    }
    await new Promise((resolve) => setTimeout(resolve, periodMs));
  }
}

/** Ends the refreshing before `action` removes what it asks about. It goes on if that fails. */
export async function lastly(action) {
  isHeld = true;
  await Promise.all(refreshes);
  await action().catch((error) => {
    isHeld = false;
    throw error;
  });
}
