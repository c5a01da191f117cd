// The page that shows each machine, and the cameras that it watches.

import { explain, get } from "../api.js";
import { keepFresh, stateName } from "../cameras/standing.js";
import { badge, byId, element, setText, showEach, showText } from "../dom.js";
import { counted, dotted, duration } from "../words.js";

const PERIOD_MS = 2000;
const TONES = { live: "good", behind: "warn", offline: "alarm" };

async function refresh() {
  try {
    const answer = await get("machines");
    show(answer);
    showText(byId("trouble"), answer.machines.length ? "" : "Nothing is known of the machines just now.");
  } catch (error) {
    show({ machines: [], unplaced: [] });
    showText(byId("trouble"), explain(error));
  }
}

function show({ is_cluster, machines, unplaced }) {
  const lost = machines.filter((machine) => !machine.is_alive).length;
  const tally = is_cluster ? `${machines.length - lost} in the cluster${lost ? ` · ${lost} lost` : ""}` : "This one watches every camera.";
  setText(byId("tally"), machines.length ? tally : "Unknown");
  fill("machines", machines, (machine) => card(machine, is_cluster));
  fill("unplaced", [...Map.groupBy(unplaced, (camera) => camera.detail)], waiting);
}

function fill(id, items, make) {
  // Two machines may look just alike, so their places tell them apart.
  showEach(byId(id), [...items.entries()], ([, item]) => make(item));
  byId(id).hidden = !items.length;
}

const cameraBadge = ({ title, state }) =>
  element("li", {}, badge(state === "live" ? title : `${title}: ${stateName(state)}`, TONES[state]));

const cameraList = (cameras) => element("ul", { class: "placed", "aria-label": "Cameras" }, cameras.map(cameraBadge));

const waiting = ([detail, cameras]) =>
  element("div", { class: "callout", "data-tone": "warn" }, element("strong", {}, `${counted(cameras.length, "camera")} on no machine.`), ` ${detail}`, cameraList(cameras));

function card(machine, isCluster) {
  const state = machine.is_alive ? badge("Up", "good", "check") : badge("Lost", "alarm", "close");
  const header = element("header", {}, element("h2", {}, machine.name), state);
  return element("li", { class: "card" }, header, body(machine, isCluster));
}

function body({ is_alive, cores, cores_used, cores_reserved, cameras, is_clock_wrong, clock_ahead_s }, isCluster) {
  if (!is_alive) return element("p", { class: "muted" }, "It has stopped, or is cut off from the cluster.");
  if (!cores) return element("p", { class: "muted" }, "It takes no cameras.");
  const used = element("div");
  used.style.width = `${Math.min((100 * cores_used) / cores, 100)}%`;
  const figures = [counted(cameras.length, "camera"), `${cores_used.toFixed(1)} of ${counted(cores, "core")} in use`, isCluster && `${cores_reserved} reserved`];
  const clock = `Its clock is ${duration(Math.abs(clock_ahead_s))} ${clock_ahead_s > 0 ? "ahead" : "behind"}, so its alerts carry the wrong time.`;
  return [
    element("p", { class: "muted" }, dotted(figures)),
    element("div", { class: "usage" }, used),
    is_clock_wrong && element("p", { class: "callout", "data-tone": "warn" }, clock),
    cameras.length > 0 && cameraList(cameras),
  ];
}

keepFresh(refresh, PERIOD_MS);
