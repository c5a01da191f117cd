// Time that keeps going in a hidden tab, and agrees with the server's.

import { age } from "../words.js";

const metronome = new Worker(new URL("metronome.js", import.meta.url));
let serverAheadMs = 0;

/** Calls `listener` four times a second. */
export const onTick = (listener) => metronome.addEventListener("message", listener);

export async function ticks(count) {
  for (let tick = 0; tick < count; tick++) {
    await new Promise((resolve) => metronome.addEventListener("message", resolve, { once: true }));
  }
}

/** Machines on a closed network drift apart, and an alert's age must still be right. */
export function setServerTime(now) {
  serverAheadMs = new Date(now) - Date.now();
}

export const ageOf = (serverTime) => age(new Date(serverTime) - serverAheadMs);
