// Decides what is heard, and when.

import { gestureName } from "../words.js";
import { isCalling, isSounding, openAlerts, placeOf } from "./alerts.js";
import { onTick } from "./clock.js";
import { follow } from "./feed.js";
import { hush, play, say } from "./sound.js";
import { isMine } from "./tabs.js";

const TUNE_PERIOD_MS = { hand: 2000, lost: 10_000, system: 15_000 };
/** Other gestures share one softer tune. */
const PRIORITY_PERIOD_MS = { high: 2000, medium: 5000, low: 10_000 };
const ESCALATED_PERIOD_MS = 1250;
const SPEECH_PERIOD_MS = 15_000;

const channel = new BroadcastChannel("sentinel-silence");
let state;
let silenced = [];
let heard = null;

/**
 * What nobody can acknowledge, and so may be silenced in this browser instead: a lost connection,
 * the alerts left on the page meanwhile, and alerts that are not stored.
 */
function unanswerable() {
  const alerts = openAlerts(state).filter((alert) => isSounding(alert) && (state.loss || alert.unstored));
  return [...alerts.map((alert) => alert.id), ...(state.loss ? ["lost"] : [])];
}

export const canSilence = () => unanswerable().some((key) => !silenced.includes(key));

export function silence() {
  silenced = unanswerable();
  channel.postMessage(silenced);
  sound();
}

function mostUrgentCall() {
  const alerts = openAlerts(state).filter((alert) => isSounding(alert) && !silenced.includes(alert.id));
  const lost = state.loss && !silenced.includes("lost") ? lossWords(state.loss) : "";
  if (!alerts.length) return lost ? { tune: "lost", periodMs: TUNE_PERIOD_MS.lost, words: lost } : systemCall();
  const [first] = alerts;
  const tune = first.hand_signal ? "hand" : "other";
  const overdue = alerts.some((alert) => alert.escalated_at && alert.hand_signal === first.hand_signal);
  const periodMs = overdue ? ESCALATED_PERIOD_MS : (TUNE_PERIOD_MS[tune] ?? PRIORITY_PERIOD_MS[first.priority]);
  const words = `${first.test ? "Test. " : ""}${gestureName(first.gesture)}. ${placeOf(first)}. ${lost}`;
  return { tune, periodMs, words };
}

/** Nobody can acknowledge one from a page that has no connection. */
function systemCall() {
  const calling = state.loss ? [] : state.system_alerts.filter(isCalling);
  const words = calling.map((alert) => `${alert.summary}.`).join(" ");
  return words ? { tune: "system", periodMs: TUNE_PERIOD_MS.system, words } : null;
}

const lossWords = ({ signedOut }) =>
  `${signedOut ? "You are signed out of Sentinel" : "Sentinel has lost its connection"}. Alerts cannot reach you.`;

function sound() {
  const call = isMine("sound") ? mostUrgentCall() : null;
  if (!call) {
    if (heard) hush();
    heard = null;
    return;
  }
  const now = performance.now();
  if (heard?.words !== call.words) heard = { words: call.words, playedAt: -Infinity, saidAt: -Infinity };
  if (now - heard.playedAt >= call.periodMs) {
    heard.playedAt = now;
    play(call.tune);
  }
  if (now - heard.saidAt >= SPEECH_PERIOD_MS) {
    heard.saidAt = now;
    say(call.words);
  }
}

channel.addEventListener("message", ({ data }) => (silenced = data));

follow((next) => {
  state = next;
  // Once an alert can be acknowledged, nothing else keeps it quiet.
  const keys = unanswerable();
  silenced = silenced.filter((key) => keys.includes(key));
  sound();
});
onTick(sound);
