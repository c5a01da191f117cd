// The review page: the list of possible signals, and the chosen one beside it.

import { explain, get } from "../api.js";
import { arrange, byId, element, icon, reuse, setText, showText } from "../dom.js";
import { age, counted } from "../words.js";
import { foldsText, showSignal, snapshotOf } from "./signal.js";

const POLL_MS = 5000;
const PAGE = 50;
const NOTHING = { open: "Nothing to review", raised: "None raised", dismissed: "None dismissed", dropped: "None dropped" };

const tabs = [...byId("states").children];
let state = "open";
let offset = 0;
let rows = new Map();
let signals = [];
let chosen;
let asked = 0;

async function refresh() {
  const turn = ++asked;
  try {
    const answer = await get("possible-signals", { state, limit: PAGE, offset });
    if (turn !== asked) return;
    if (offset && !answer.signals.length) return turnTo(offset - PAGE);
    showText(byId("problem"), "");
    show(answer);
  } catch (error) {
    showText(byId("problem"), `This list may be out of date. ${explain(error)}`);
  }
}

function show({ signals: listed, counts }) {
  signals = listed;
  for (const tab of tabs) {
    tab.ariaPressed = tab.value === state;
    setText(tab.lastElementChild, String(counts[tab.value] ?? 0));
    tab.hidden = tab.value === "dropped" && !counts.dropped;
  }
  showText(byId("dropped"), counts.dropped && ["open", "dropped"].includes(state) ? droppedText(counts.dropped) : "");
  rows = reuse(rows, signals, (signal) => signal.id, row);
  for (const signal of signals) setText(rows.get(signal.id).querySelector("time"), age(signal.seen_at));
  arrange(byId("signals"), [...rows.values()]);
  byId("newer").hidden = offset === 0;
  byId("older").hidden = offset + PAGE >= (counts[state] ?? 0);
  // What someone is watching stays, even if a colleague has dealt with it or the page has moved on.
  choose(chosen ?? signals[0]);
  byId("review").hidden = !chosen;
  byId("nothing").hidden = Boolean(chosen);
  setText(byId("nothing").querySelector("strong"), NOTHING[state]);
}

const droppedText = (count) =>
  `${counted(count, "possible signal")} made way for newer ones before anybody looked. ` +
  "Dropped lists the camera and time of each, for finding it in a recording.";

function row(signal) {
  const open = () => {
    choose(signal);
    byId("signal").scrollIntoView({ block: "nearest" });
  };
  return element(
    "li",
    {},
    element(
      "button",
      { type: "button", onclick: open },
      signal.state === "dropped" ? icon("warning") : thumbnail(signal),
      element("strong", { class: "truncate" }, signal.camera_name),
      element("span", { class: "muted small" }, `${foldsText(signal)} · `, element("time")),
    ),
  );
}

/** Each is a whole snapshot, and a browser's own lazy loading fetches several screens ahead. */
function thumbnail(signal) {
  const picture = element("img", { alt: "" });
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    picture.src = snapshotOf(signal);
    observer.disconnect();
  });
  observer.observe(picture);
  return picture;
}

function choose(signal) {
  if (signal && signal !== chosen) showSignal(signal, () => moveOn(signal));
  chosen = signal;
  for (const [id, each] of rows) each.firstElementChild.ariaCurrent = id === signal?.id ? "true" : null;
}

function moveOn(decided) {
  if (chosen === decided) {
    const place = signals.findIndex((signal) => signal.id === decided.id);
    choose(signals[place + 1] ?? signals[place - 1]);
    rows.get(chosen?.id)?.firstElementChild.focus();
  }
  return refresh();
}

function turnTo(newOffset) {
  [offset, chosen] = [newOffset, undefined];
  return refresh();
}

for (const tab of tabs) {
  tab.addEventListener("click", () => {
    state = tab.value;
    turnTo(0);
  });
}
byId("newer").addEventListener("click", () => turnTo(Math.max(offset - PAGE, 0)));
byId("older").addEventListener("click", () => turnTo(offset + PAGE));
setInterval(() => document.hidden || refresh(), POLL_MS);
refresh();
