// Brings pictures to the walls that can be seen. One of them asks, and passes them to the rest.
//
// A camera makes pictures only while somebody asks for them, so one that is on no screen costs nothing.

import { onTick } from "../alarm/clock.js";
import { isMine, offer, onReview } from "../alarm/tabs.js";
import { get } from "../api.js";

const SHORTEST_PERIOD_MS = 125;
const PERIOD_PER_CAMERA_MS = 15;
const LONGEST_PERIOD_MS = 1000;
const MOST_IN_A_REQUEST = 100;
const RETRY_MS = 1000;
const STALE_AFTER_MS = 2000;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** One request at a time, since the alarm feed needs one of the browser's six connections. */
async function fetchPreviews(ids, cursor) {
  const answers = [];
  for (let first = 0; first < ids.length; first += MOST_IN_A_REQUEST) {
    answers.push(await get("previews", { cursor, cameras: ids.slice(first, first + MOST_IN_A_REQUEST).join(",") }));
  }
  return answers;
}

/** `inView` gives this wall's camera ids. `show` takes a list of previews, and resolves once they are painted. */
export function followPictures(inView, show) {
  const wantedElsewhereAt = new Map();
  let channel = null;
  let asking = false;
  let painting = false;

  // A wall that cannot keep up skips pictures, because a queue of them would pass for live.
  async function showIfFresh({ previews, askedAt }) {
    if (painting || document.hidden || Date.now() - askedAt > STALE_AFTER_MS) return;
    painting = true;
    await show(previews).finally(() => (painting = false));
  }

  function hear(message) {
    if (message.wanted) for (const id of message.wanted) wantedElsewhereAt.set(id, performance.now());
    else showIfFresh(message);
  }

  function wanted() {
    for (const [id, at] of wantedElsewhereAt) if (performance.now() - at > STALE_AFTER_MS) wantedElsewhereAt.delete(id);
    return [...new Set([...inView(), ...wantedElsewhereAt.keys()])];
  }

  async function ask() {
    asking = true;
    for (let cursor = 0; isMine("pictures"); ) {
      const askedAt = Date.now();
      try {
        const answers = await fetchPreviews(wanted(), cursor);
        const previews = answers.flatMap((answer) => answer.previews);
        cursor = answers[0]?.cursor ?? 0;
        channel?.postMessage({ previews, askedAt });
        await showIfFresh({ previews, askedAt });
        const periodMs = Math.min(Math.max(SHORTEST_PERIOD_MS, previews.length * PERIOD_PER_CAMERA_MS), LONGEST_PERIOD_MS);
        await sleep(Math.min(askedAt + periodMs - Date.now(), periodMs));
      } catch {
        // The tiles cover themselves, and the alarm bar says why.
        cursor = 0;
        await sleep(RETRY_MS);
      }
    }
    asking = false;
  }

  function heedVisibility() {
    channel?.close();
    channel = document.hidden ? null : new BroadcastChannel("sentinel-pictures");
    channel?.addEventListener("message", ({ data }) => hear(data));
    offer("pictures", !document.hidden);
  }

  onTick(() => channel?.postMessage({ wanted: inView() }));
  onReview(() => asking || ask());
  document.addEventListener("visibilitychange", heedVisibility);
  heedVisibility();
}
