// Shows and sounds alerts and faults on every page.

import { post, user } from "../api.js";
import { arrange, byId, element, icon, reuse, setText, showText } from "../dom.js";
import { attempt } from "../feedback.js";
import { dotted, gestureName } from "../words.js";
import { isCalling, isSounding, openAlerts, placeOf, stageName } from "./alerts.js";
import { follow } from "./feed.js";
import { canSilence, silence } from "./siren.js";
import { testSound } from "./sound.js";
import "./system.js";
import { isCovered, onReview } from "./tabs.js";

/** Sound takes a moment to start even where it is allowed. */
const SOUND_STARTS_WITHIN_MS = 750;
const OLD_ANSWERS_END_WITHIN_MS = 3000;

const banner = byId("alarm-banner");
const bar = banner.parentElement;
const loadedAt = performance.now();
let notices = new Map();
let shown = null;
let titlePrefix = "";

function showBanner(sounding) {
  [shown] = sounding;
  banner.hidden = !shown;
  placeBanner();
  setText(byId("alarm-announcement"), shown ? `${gestureName(shown.gesture)}: ${placeOf(shown)}` : "");
  if (!shown) return;
  const marks = [shown.test && "Test", (shown.escalated_at || shown.unstored) && stageName(shown)];
  banner.dataset.alertId = shown.id;
  setText(byId("alarm-what"), dotted([...marks, gestureName(shown.gesture)]));
  setText(byId("alarm-where"), placeOf(shown));
  setText(byId("alarm-more"), sounding.length > 1 ? `+${sounding.length - 1} more` : "");
  byId("alarm-acknowledge")?.toggleAttribute("hidden", Boolean(shown.unstored));
}

/** Outside an open dialog nothing can be pressed, and closing it would lose what was typed. */
function placeBanner() {
  const home = (shown && document.querySelector("dialog:modal")) || bar;
  if (banner.parentElement !== home) home.prepend(banner);
}

function showLoss(loss) {
  byId("signed-out").hidden = !loss?.signedOut;
  byId("connection-lost").hidden = !loss || loss.signedOut;
  setText(byId("connection-cause"), loss?.cause ?? "");
}

function showNotices(current) {
  const strip = ({ text }) => element("div", { class: "strip" }, icon("warning"), element("p", {}, text));
  notices = reuse(notices, current, ({ text }) => text, strip);
  arrange(byId("notices"), [...notices.values()]);
}

function showSilencers() {
  const hidden = !canSilence();
  for (const button of document.querySelectorAll("[data-silence]")) {
    button.hidden = hidden || (button.dataset.silence === "unstored" && !shown?.unstored);
  }
}

function titleMark({ loss, system_alerts }, sounding) {
  if (loss) return "NO CONNECTION · ";
  if (sounding.length) return `(${sounding.length}) ALERT · `;
  return system_alerts.some(isCalling) ? "FAULT · " : "";
}

/** Pages set their own titles, so this only ever adds to one. */
function showInTitle(prefix) {
  const own = document.title.startsWith(titlePrefix) ? document.title.slice(titlePrefix.length) : document.title;
  titlePrefix = prefix;
  if (document.title !== prefix + own) document.title = prefix + own;
}

/** After a change of shift in another tab, this one would act in one name and show another. */
function heedVisitor({ visitor, loss }) {
  const settled = !loss && visitor && performance.now() - loadedAt > OLD_ANSWERS_END_WITHIN_MS;
  if (settled && (visitor.name !== user.name || visitor.role !== user.role)) location.reload();
}

follow(heedVisitor);
follow((state) => {
  const sounding = openAlerts(state).filter(isSounding);
  showBanner(sounding);
  showLoss(state.loss);
  showNotices(state.notices);
  showSilencers();
  showText(byId("to-review"), state.to_review > 99 ? "99+" : String(state.to_review || ""));
  showInTitle(titleMark(state, sounding));
});

onReview(() => {
  byId("sound-blocked").hidden = isCovered("sound") || performance.now() - loadedAt < SOUND_STARTS_WITHIN_MS;
});

document.addEventListener("close", placeBanner, { capture: true });
document.addEventListener("click", ({ target, detail: clicks }) => {
  if (target.closest("[data-test-sound]")) testSound();
  if (target.closest("[data-silence]")) {
    silence();
    showSilencers();
  }
  // The second half of a double click would acknowledge the next alert, unread.
  if (target.closest("#alarm-acknowledge") && clicks < 2) attempt(() => post(`alerts/${shown.id}/acknowledge`));
});
