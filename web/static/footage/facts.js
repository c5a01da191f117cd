// How far a recording's findings can be trusted, and where they came from.

import { element } from "../dom.js";
import { capitalised, counted, dateTime, duration, gestureName, timeZone } from "../words.js";
import { shareOf, size } from "./job.js";

const STARTS = { user: "as typed in", metadata: "by the file's metadata, which may be the time of its export" };
const ORIGINS = { upload: "Uploaded", folder: "Picked", command: "Analysed from the command line" };

const details = (rows) =>
  rows.filter(([, value]) => value).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);

export function coverageFacts({ coverage, duration_s }) {
  if (!coverage) return details([["Analysed", "Nothing"]]);
  const { analysed_s, reached_s, gaps, gaps_s, dark_s, smeared_s, people, too_small, too_dark } = coverage;
  return details([
    ["Analysed", `${duration(analysed_s)} of ${duration(Math.max(duration_s ?? 0, reached_s))}`],
    ["People seen", people ? people.toLocaleString() : "Nobody"],
    ["Hands too small to read", people && shareOf(too_small, people)],
    ["Hands too dark to read", people && shareOf(too_dark, people)],
    ["Dark picture", dark_s >= 1 && `${duration(dark_s)}, which can hide people`],
    ["Smeared by damage", smeared_s >= 1 && `${duration(smeared_s)}, which can hide people`],
    ["Gaps", gaps ? `${counted(gaps, "gap")}, ${duration(gaps_s)} in all` : "None found"],
  ]);
}

export function sourceFacts(recording) {
  const { started_at, started_at_from, origin, added_by, added_at, path, size_bytes, sha256, method } = recording;
  return details([
    ["Recorded", started_at ? `${dateTime(started_at)} (${timeZone}), ${STARTS[started_at_from]}` : "Not known"],
    ["Added", `${ORIGINS[origin]}${added_by ? ` by ${added_by}` : ""}, ${dateTime(added_at)}`],
    ["File", [path, size_bytes && size(size_bytes)].filter(Boolean).join(", ")],
    ["SHA-256", sha256 && element("code", {}, sha256)],
    ...(method ? methodRows(method) : []),
  ]);
}

function methodRows({ version, models, recognition, rules, possible_confidence, notice, sensor }) {
  const model = ({ name, sha256 }) => element("p", {}, name, element("br"), element("span", { class: "mono muted" }, sha256));
  const { detector, t_early, t_late } = recognition;
  return [
    ["Rules", rules.map((rule) => element("p", {}, `${gestureName(rule.gesture)}, ${counted(rule.count, "time")} in ${rule.window} s`))],
    ["Settings", `Sentinel ${version}, detector ${detector}, t_early ${t_early}, t_late ${t_late}, possible_confidence ${possible_confidence}`],
    ["Sensor", sensor !== "rgb" && capitalised(sensor)],
    ["Warning", notice],
    ["Models", models.map(model)],
  ];
}
