// The page of one camera.

import { explain, get, patch, post, remove } from "../api.js";
import { badge, byId, setText, showText } from "../dom.js";
import { attempt, confirmed, onSubmit, toast } from "../feedback.js";
import { Settings } from "./settings.js";
import { followCamera, showTestPicture } from "./stage.js";
import { cameraPath, keepFresh, labelPauseButton, lastly, pausing, standingText, stateBadge, unheard } from "./standing.js";
import { offerTest } from "./testing.js";

const PERIOD_MS = 1500;
const LOADING_MODELS = { timeoutMs: 70_000 };

const path = cameraPath(byId("camera").dataset.id);
const settings = new Settings();
let camera = null;

function showStanding(latest) {
  camera = latest;
  setText(byId("title"), camera.title);
  byId("state").replaceChildren(stateBadge(camera), camera.trial ? badge("Trial: silent", "warn", "muted") : "");
  setText(byId("standing"), standingText(camera) || camera.location);
  labelPauseButton(byId("pause"), camera);
  byId("from-file").hidden = camera.origin !== "file";
  byId("remove").hidden = camera.origin === "file";
  byId("hides-file").hidden = !camera.hides_file_entry || Boolean(camera.problem);
  showText(byId("problem"), camera.problem);
}

function showAll(latest) {
  showStanding(latest);
  settings.show(latest);
  const isDepth = latest.sensor === "depth";
  if (isDepth) byId("layers").querySelector("[value=zones]").click();
  byId("layers").hidden = isDepth;
  byId("depth-note").hidden = !isDepth;
}

const refresh = () => get(path).then(showStanding, (error) => showStanding(unheard(camera, error)));

async function save() {
  const hadPassword = camera.has_password;
  showAll(await patch(path, settings.changes, LOADING_MODELS));
  if (hadPassword && !camera.has_password) toast("Saved. The password was not kept for the new host: enter it again.", "warn");
  else toast("Saved.");
}

async function takeOver() {
  const consequence = "Its settings and password are copied here, and its entry in config.yaml is no longer used. Removing it here hands it back.";
  if (await confirmed(`Manage ${camera.title} in this page?`, consequence, "Take over")) showAll(await post(`${path}/take-over`));
}

async function removeCamera() {
  const fate = camera.hides_file_entry ? "The camera of the same id in config.yaml is watched instead." : "It is no longer watched.";
  if (!(await confirmed(`Remove ${camera.title}?`, `${fate} Its alerts are kept.`, "Remove"))) return;
  await lastly(() => remove(path));
  settings.show(camera);
  location.assign("/cameras");
}

function typedSource() {
  const { url, username, password, check_certificate } = settings.changes;
  return { url, username, password, check_certificate, sensor: byId("settings").elements.sensor.value };
}

function begin(first) {
  byId("camera").hidden = false;
  showAll(first);
  const togglePause = pausing(refresh);
  byId("pause").addEventListener("click", () => togglePause(camera));
  byId("take-over").addEventListener("click", () => attempt(takeOver));
  byId("remove").addEventListener("click", () => attempt(removeCamera));
  byId("discard").addEventListener("click", () => settings.show(camera));
  onSubmit(byId("settings"), save);
  offerTest(`${path}/test`, typedSource, showTestPicture);
  attempt(async () => settings.offer(await get("camera-options", {}, LOADING_MODELS)));
  followCamera(path);
  keepFresh(refresh, PERIOD_MS);
}

get(path).then(begin, (error) => {
  setText(byId("missing").querySelector("strong"), explain(error));
  byId("missing").hidden = false;
});
