// Keeps every tab in step with the server. One tab asks, and passes the answers to the rest.

import { get } from "../api.js";
import { setServerTime, ticks } from "./clock.js";
import { isMine, offer, onReview } from "./tabs.js";

const TICKS_TO_ANSWER = 20;
const PATIENCE_MS = 2500;
const TICKS_BETWEEN_TRIES = 4;
const NEWCOMER = "newcomer";

const channel = new BroadcastChannel("sentinel-state");
const listeners = [];
let asking = null;

/**
 * The server's last answer. `alerts` is null until they are known, and `loss` says why the answer
 * is no longer current: {signedOut, cause}.
 */
let state = { revision: "", alerts: null, unlisted: 0, unstored: [], cameras: null, system_alerts: [], notices: [], loss: null };

/** Calls `listener` with the state now, at each change, and at least every second while connected. */
export function follow(listener) {
  listeners.push(listener);
  listener(state);
}

function show(next) {
  state = next;
  if (!state.loss) setServerTime(state.now);
  for (const listener of listeners) {
    try {
      listener(state);
    } catch (error) {
      // A fault in one part of the page must not silence the alarm.
      reportError(error);
    }
  }
}

function share(next) {
  channel.postMessage(next);
  show(next);
}

function updated(known, { cameras, all_cameras }) {
  if (all_cameras) return cameras;
  const changed = new Map(cameras.map((camera) => [camera.id, camera]));
  return known.map((camera) => changed.get(camera.id) ?? camera);
}

// It uses none of the page's own timers, since browsers slow them in hidden tabs.
async function ask(stopped) {
  let revision = "";
  let roster = { revision: "", cameras: [] };
  let answeredAt = performance.now();
  while (!stopped.aborted) {
    try {
      const overdue = new AbortController();
      ticks(TICKS_TO_ANSWER).then(() => overdue.abort());
      const answer = await get("state", { revision, cameras_revision: roster.revision }, { signal: AbortSignal.any([stopped, overdue.signal]) });
      [revision, answeredAt] = [answer.revision, performance.now()];
      const { alerts, unlisted } = answer.alerts ? answer : state;
      roster = { revision: answer.cameras_revision, cameras: updated(roster.cameras, answer) };
      share({ ...answer, alerts, unlisted, cameras: roster.cameras, loss: null });
    } catch (error) {
      if (stopped.aborted) return;
      const signedOut = error.status === 401;
      revision = "";
      if (signedOut || performance.now() - answeredAt > PATIENCE_MS) {
        share({ ...state, loss: { signedOut, cause: error.status ? error.message : "" } });
      }
      await ticks(state.loss ? TICKS_BETWEEN_TRIES : 1);
    }
  }
}

channel.addEventListener("message", ({ data }) => {
  if (data === NEWCOMER) {
    if (asking && state.cameras) channel.postMessage(state);
  } else if (!asking || !state.cameras) {
    show(data);
  }
});
channel.postMessage(NEWCOMER);

onReview(() => {
  if (!isMine("state")) {
    asking?.abort();
    asking = null;
  } else if (!asking) {
    asking = new AbortController();
    ask(asking.signal);
  }
});
offer("state", true);
