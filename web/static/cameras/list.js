// The page that lists the cameras.

import { follow } from "../alarm/feed.js";
import { get, may } from "../api.js";
import { arrange, badge, byId, element, icon, reuse, setText, showText } from "../dom.js";
import { counted } from "../words.js";
import { offerAdding } from "./adding.js";
import { finding, isTroubled, PAGE_SIZE } from "./finder.js";
import { cameraPath, keepFresh, labelPauseButton, pausing, standingText, stateBadge, stateName, unheard } from "./standing.js";

const PERIOD_MS = 1500;

/** Every camera, in brief. Only those on this page are asked for in full. */
let roster = [];
let cameras = null;
let latestAsking = 0;
let rows = new Map();
const togglePause = pausing(refresh);
const pageOf = finding(refresh);

async function refresh() {
  const asking = ++latestAsking;
  const isPaged = roster.length > PAGE_SIZE;
  const ids = pageOf(roster.toSorted((a, b) => isTroubled(b) - isTroubled(a))).map(({ id }) => id);
  const answer = await (isPaged ? fetchInOrder(ids) : fetchCameras()).catch((error) => cameras?.map((camera) => unheard(camera, error)));
  if (!answer || asking !== latestAsking) return;
  cameras = answer;
  rows = reuse(rows, cameras, (camera) => camera.id, makeRow);
  arrange(byId("cameras"), cameras.map((camera) => rows.get(camera.id)(camera)));
  byId("cameras").hidden = !cameras.length;
  byId("no-cameras").hidden = isPaged || cameras.length > 0;
  const states = Object.entries(Object.groupBy(isPaged ? roster : cameras, (camera) => camera.state));
  setText(byId("tally"), states.map(([state, group]) => `${group.length.toLocaleString()} ${stateName(state)}`).join(" · ") || "None yet");
}

const fetchCameras = async (query) => (await get("cameras", query)).cameras;

async function fetchInOrder(ids) {
  const found = ids.length ? await fetchCameras({ cameras: ids.join(",") }) : [];
  return found.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

/** Gives a function that brings the row up to date and returns it. */
function makeRow(camera) {
  const title = element("strong");
  const location = element("p", { class: "muted small" });
  const standing = element("div", { class: "standing" });
  const traits = element("div", { class: "row traits" });
  const problem = element("p", { class: "callout", "data-tone": "warn" });
  const pause = element("button", { class: "quiet", onclick: () => togglePause(camera) });
  const open = element("a", { class: "button quiet", href: `/${cameraPath(camera.id)}` }, icon("edit"), element("span", { class: "wide-only" }, "Settings"));
  const actions = element("div", { class: "row actions" }, pause, may("admin") && open);
  const row = element("li", {}, element("div", {}, title, location), standing, traits, actions, problem);
  let shown = "";
  return (latest) => {
    camera = latest;
    if (shown === JSON.stringify(camera)) return row;
    shown = JSON.stringify(camera);
    setText(title, camera.title);
    setText(location, camera.location);
    standing.replaceChildren(stateBadge(camera), element("p", { class: "muted small" }, standingText(camera)));
    traits.replaceChildren(...traitsOf(camera).filter(Boolean));
    showText(problem, camera.problem);
    labelPauseButton(pause, camera);
    open.ariaLabel = `Settings of ${camera.title}`;
    return row;
  };
}

const traitsOf = (camera) => [
  camera.trial && badge("Trial: silent", "warn", "muted"),
  camera.test && badge("Test", "accent"),
  camera.schedule && badge("Scheduled"),
  camera.zones.length > 0 && badge(counted(camera.zones.length, "zone")),
  camera.rules && badge("Own rules"),
  camera.origin === "file" && badge("config.yaml", null, "lock"),
];

if (may("admin")) offerAdding(() => roster.map(({ id }) => id));
const { promise: rosterKnown, resolve: noteRoster } = Promise.withResolvers();
follow(({ cameras: known, loss }) => {
  if (!known) return;
  roster = loss ? known.map((camera) => ({ ...camera, state: "unknown" })) : known;
  noteRoster();
});
rosterKnown.then(() => keepFresh(refresh, PERIOD_MS));
