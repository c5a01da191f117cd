// Brings pictures to the walls that can be seen. One of them asks, and passes them to the rest.
//
// Cameras make pictures only while somebody asks, so with every wall hidden they cost nothing.

import { isMine, offer, onReview } from "../alarm/tabs.js";
import { get } from "../api.js";

const SHORTEST_PERIOD_MS = 125;
const PERIOD_PER_CAMERA_MS = 15;
const RETRY_MS = 1000;
const STALE_AFTER_MS = 2000;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** `show` takes a list of previews, and resolves once they are painted. */
export function followPictures(show) {
  let channel = null;
  let asking = false;
  let painting = false;

  // A wall that cannot keep up skips pictures, because a queue of them would pass for live.
  async function showIfFresh({ previews, askedAt }) {
    if (painting || document.hidden || Date.now() - askedAt > STALE_AFTER_MS) return;
    painting = true;
    await show(previews).finally(() => (painting = false));
  }

  async function ask() {
    asking = true;
    for (let cursor = 0; isMine("pictures"); ) {
      const askedAt = Date.now();
      try {
        const answer = await get("previews", { cursor });
        const { previews } = answer;
        cursor = answer.cursor;
        channel?.postMessage({ previews, askedAt });
        await showIfFresh({ previews, askedAt });
        const periodMs = Math.max(SHORTEST_PERIOD_MS, previews.length * PERIOD_PER_CAMERA_MS);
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
    channel?.addEventListener("message", ({ data }) => showIfFresh(data));
    offer("pictures", !document.hidden);
  }

  onReview(() => asking || ask());
  document.addEventListener("visibilitychange", heedVisibility);
  heedVisibility();
}
