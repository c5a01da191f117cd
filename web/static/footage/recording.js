// The page of one recording.

import { explain, get, put } from "../api.js";
import { byId, element, icon, setText, showText } from "../dom.js";
import { onSubmit } from "../feedback.js";
import { dateTime, localInput, position, timeZone } from "../words.js";
import { coverageFacts, sourceFacts } from "./facts.js";
import { actions, isUnfinished, keepFresh, progress, stateBadge, verdict } from "./job.js";
import { LEAD_S, boxes, isNear, markButton, timelineParts } from "./marks.js";
import { Player } from "./player.js";

const MARKS_AT_ONCE = 1000;
const KEY_STEPS_S = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -30, PageUp: 30 };

const path = `recordings/${byId("recording").dataset.id}`;
const slider = byId("seek");
const player = new Player([...byId("stage").querySelectorAll("video")], showMoment);
const drawn = new Map();
let recording;
let marks = [];
let marksKey;
let buttons = new Map();
let isDragging = false;

/** Redraws a part only when what it shows has changed, which keeps focus and selections. */
function fill(id, facts, children) {
  const key = JSON.stringify(facts);
  if (drawn.get(id) !== key) byId(id).replaceChildren(...children());
  drawn.set(id, key);
}

const prod = keepFresh(async () => {
  try {
    const latest = await get(path);
    const { state, alerts, possible_signals, coverage, started_at } = latest;
    const key = JSON.stringify([state, alerts, possible_signals, coverage?.gaps, started_at]);
    if (key !== marksKey) await loadMarks();
    marksKey = key;
    show(latest);
    return isUnfinished(recording);
  } catch (error) {
    showText(byId("problem"), explain(error));
    if (error.status === 404) byId("recording").hidden = byId("actions").hidden = true;
  }
});

async function loadMarks() {
  const all = [];
  for (let more = true; more; ) {
    const page = await get(`${path}/marks`, { offset: all.length, limit: MARKS_AT_ONCE });
    all.push(...page.marks);
    more = page.marks.length === MARKS_AT_ONCE;
  }
  marks = all.sort((a, b) => a.start_s - b.start_s);
  buttons = new Map(marks.map((mark) => [mark, markButton(mark, choose)]));
  const items = (some) => some.map((mark) => element("li", {}, buttons.get(mark)));
  byId("findings").replaceChildren(...items(findings()));
  byId("gaps").replaceChildren(...items(marks.filter((mark) => !mark.signal)));
}

const findings = () => marks.filter((mark) => mark.signal);
const openingOf = (mark) => Math.max(mark.start_s - LEAD_S, 0);

function show(latest) {
  if (!recording && findings().length) player.time = findings()[0].start_s;
  recording = latest;
  const { name, state, coverage, duration_s } = recording;
  const reached = coverage?.reached_s ?? 0;
  // A file's stated length may be that of its sound.
  const stated = state === "done" ? 0 : (duration_s ?? 0);
  slider.max = marks.reduce((end, mark) => Math.max(end, mark.end_s), Math.max(stated, reached));
  byId("recording").hidden = false;
  setText(byId("name"), name);
  showText(byId("problem"), recording.problem ?? "");
  showText(byId("no-findings"), findings().length ? "" : `${verdict(recording) || "Nothing has been analysed"}.`);
  fill("actions", state, () => actions(recording, (how) => (how === "deleted" ? location.assign("/footage") : prod())));
  fill("state", [state, coverage], () => [...progress(recording), stateBadge(recording)]);
  fill("coverage", [coverage, duration_s], () => coverageFacts(recording));
  fill("source", { ...recording, coverage: null }, () => sourceFacts(recording));
  fill("marks", [reached, marksKey], () => timelineParts(marks, reached, Number(slider.max), choose));
  byId("play").disabled = slider.disabled = !reached;
  byId("previous").disabled = byId("next").disabled = !findings().length;
  player.update(recording);
  showMoment();
}

function showMoment() {
  const { note, isPlaying, video } = player;
  const time = isDragging ? slider.valueAsNumber : player.time;
  const near = marks.filter((mark) => isNear(mark, player.time));
  const start = recording.started_at && new Date(recording.started_at).getTime();
  slider.value = time;
  slider.ariaValueText = position(time);
  setText(byId("position"), `${position(time)} / ${position(Number(slider.max))}`);
  setText(byId("recorded"), start ? `Recorded ${dateTime(start + 1000 * time)}` : "Time of recording not known");
  setText(byId("screen-note"), note || (near.some((mark) => !mark.signal) ? "The recording has no picture here." : ""));
  byId("stage").parentElement.toggleAttribute("data-waiting", Boolean(note));
  if (video.videoWidth) byId("stage").style.setProperty("--aspect", video.videoWidth / video.videoHeight);
  byId("boxes").replaceChildren(...near.filter((mark) => mark.signal).flatMap((mark) => boxes(mark, player.time)));
  for (const [mark, button] of buttons) button.ariaCurrent = near.includes(mark) ? "true" : null;
  fill("play", isPlaying, () => (isPlaying ? [icon("pause"), "Pause"] : [icon("play"), "Play"]));
}

function choose(mark) {
  if (!mark) return;
  player.seek(openingOf(mark), true);
  byId("stage").scrollIntoView({ block: "nearest" });
}

byId("play").addEventListener("click", () => player.toggle());
byId("previous").addEventListener("click", () => choose(findings().findLast((mark) => mark.start_s < player.time)));
byId("next").addEventListener("click", () => choose(findings().find((mark) => openingOf(mark) > player.time) ?? findings()[0]));
slider.addEventListener("input", () => {
  isDragging = true;
  showMoment();
});
slider.addEventListener("change", () => {
  isDragging = false;
  player.seek(slider.valueAsNumber);
});
slider.addEventListener("pointerup", () => setTimeout(() => (isDragging = false)));
slider.addEventListener("keydown", (event) => {
  if (event.key === " ") player.toggle();
  else if (event.key in KEY_STEPS_S) player.seek(player.time + KEY_STEPS_S[event.key]);
  else return;
  event.preventDefault();
});

const dating = byId("dating");
byId("date").addEventListener("click", () => {
  dating.querySelector("form").reset();
  dating.querySelector("input").value = localInput(recording.started_at ?? "");
  setText(byId("zone"), `In your time zone, ${timeZone}. Leave it empty to use the file's metadata.`);
  dating.showModal();
});
onSubmit(dating.querySelector("form"), async ({ started_at }) => {
  await put(`${path}/start`, { started_at: started_at ? new Date(started_at).toISOString() : null });
  dating.close();
  prod();
});
