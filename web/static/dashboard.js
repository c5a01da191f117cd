// Keeps the page in step with the server.

import { get, Refusal } from "./api.js";
import { arrange, byId, fromTemplate, reuse, setText } from "./dom.js";
import { showAlerts, showAlertsUnknown } from "./queue.js";
import { markCameras, showCameras, showCamerasUnknown, showPreviews } from "./wall.js";
import { clockTime } from "./words.js";

const RETRY_MS = 1000;
const PREVIEW_PERIOD_MS = 125;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const restingTitle = document.title;
let notices = new Map();

// No timer stands between one request and the next, since browsers slow timers in hidden tabs.
async function followState() {
  let revision = "";
  let alerts = [];
  for (;;) {
    try {
      const state = await get("state", { revision });
      revision = state.revision;
      alerts = state.alerts ?? alerts;
      showState(state, alerts);
    } catch (error) {
      showLoss(error);
      await sleep(RETRY_MS);
    }
  }
}

// Cameras make previews only while a page asks for them, so a hidden tab does not ask.
async function followPreviews() {
  let cursor = 0;
  for (;;) {
    const period = sleep(PREVIEW_PERIOD_MS);
    try {
      if (!document.hidden) {
        const reply = await get("previews", { cursor });
        cursor = reply.cursor;
        await showPreviews(reply.previews);
      }
    } catch {
      // The tiles cover themselves, and followState says why.
      await sleep(RETRY_MS);
    }
    await period;
  }
}

function showState(state, alerts) {
  byId("connection-lost").hidden = byId("signed-out").hidden = true;
  showNotices(state.notices);
  showAlerts(alerts);
  showCameras(state.cameras);
  markCameras(alerts);
  const waiting = alerts.filter((alert) => alert.state === "new").length;
  document.title = waiting ? `(${waiting}) ALERT · Sentinel` : restingTitle;
}

function showLoss(error) {
  const signedOut = error.status === 401;
  byId("signed-out").hidden = !signedOut;
  byId("connection-lost").hidden = signedOut;
  setText(byId("connection-cause"), error instanceof Refusal ? error.message : "");
  showAlertsUnknown();
  showCamerasUnknown();
  document.title = "No connection · Sentinel";
}

function showNotices(current) {
  notices = reuse(notices, current, (notice) => notice.text, ({ topic, text }) => {
    const element = fromTemplate("notice");
    element.dataset.topic = topic;
    element.textContent = text;
    return element;
  });
  arrange(byId("notices"), [...notices.values()]);
}

const showTime = () => setText(byId("clock"), clockTime(Date.now()));

showTime();
setInterval(showTime, 250);
followState();
followPreviews();
