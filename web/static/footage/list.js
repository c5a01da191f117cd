// The Footage page.

import { explain, get } from "../api.js";
import { arrange, byId, element, reuse, setText, showText } from "../dom.js";
import { clockTime, dateTime, dotted } from "../words.js";
import { actions, caveats, isUnfinished, keepFresh, progress, size, stateBadge, verdict } from "./job.js";
import { offerPicker } from "./picker.js";
import { offerUploads, showLimits } from "./uploads.js";

const PAGE = 25;
const ORIGINS = { upload: "Uploaded", folder: "Picked", command: "Command run" };

let offset = 0;
let rows = new Map();

const prod = keepFresh(async () => {
  try {
    const [{ recordings, total }, limits] = await Promise.all([get("recordings", { offset, limit: PAGE }), get("footage/limits")]);
    if (offset && offset >= total) turnTo(offset - PAGE);
    show(recordings, total);
    showLimits(limits);
    byId("browse").hidden = !limits.has_folders;
    showText(byId("problem"), "");
    return recordings.some(isUnfinished);
  } catch (error) {
    showText(byId("problem"), explain(error));
  }
});

function turnTo(start) {
  offset = Math.max(start, 0);
  prod();
}

function show(recordings, total) {
  rows = reuse(rows, recordings, (recording) => recording.id, makeRow);
  for (const recording of recordings) rows.get(recording.id).update(recording);
  arrange(byId("recordings"), [...rows.values()].map((row) => row.item));
  byId("none").hidden = total > 0;
  byId("paging").hidden = total <= PAGE;
  byId("newer").disabled = offset === 0;
  byId("older").disabled = offset + PAGE >= total;
  setText(byId("shown"), `${offset + 1} to ${offset + recordings.length} of ${total}`);
}

function makeRow({ id, name }) {
  const [about, notes] = [0, 1].map(() => element("p", { class: "hint wrap" }));
  const status = element("div", { class: "row" });
  const buttons = element("div", { class: "row actions" });
  const link = element("a", { href: `/footage/${id}`, class: "truncate", title: name }, name);
  const item = element("li", {}, element("div", { class: "stack" }, link, about), element("div", { class: "stack" }, status, notes), buttons);
  let state;
  const update = (recording) => {
    const added = `${ORIGINS[recording.origin]} ${clockTime(recording.added_at)}`;
    const recorded = recording.started_at && `recorded ${dateTime(recording.started_at)}`;
    setText(about, dotted([added, recording.size_bytes && size(recording.size_bytes), recorded]));
    const hasFindings = recording.alerts || recording.possible_signals;
    status.replaceChildren(stateBadge(recording), ...progress(recording), element(hasFindings ? "strong" : "span", {}, verdict(recording)));
    showText(notes, recording.state === "failed" ? recording.problem : caveats(recording));
    if (state !== recording.state) buttons.replaceChildren(...actions(recording, prod));
    state = recording.state;
  };
  return { item, update };
}

byId("newer").addEventListener("click", () => turnTo(offset - PAGE));
byId("older").addEventListener("click", () => turnTo(offset + PAGE));
offerUploads(() => turnTo(0));
offerPicker(() => turnTo(0));
