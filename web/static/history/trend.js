// The three charts, and the table that says the same in numbers.

import { byId, element, setText, shape } from "../dom.js";
import { counted, duration } from "../words.js";
import { chart, roundUp } from "./chart.js";

const DATE = { day: "numeric", month: "short" };
const HOUR = { hour: "numeric", minute: "2-digit" };
// For each unit, how a period is named on the axis and in full. The offset tells a repeated hour apart.
const NAMES = {
  hour: [HOUR, { ...DATE, ...HOUR, timeZoneName: "shortOffset" }],
  day: [DATE, { ...DATE, weekday: "short", year: "numeric" }],
  week: [DATE, { ...DATE, year: "numeric" }],
  month: [{ month: "short", year: "numeric" }, { month: "long", year: "numeric" }],
  year: [{ year: "numeric" }, { year: "numeric" }],
};
const KINDS = [["real", "Real"], ["false", "False"], ["unjudged", "No outcome"]];

const whole = new Intl.NumberFormat().format;
const compact = new Intl.NumberFormat([], { notation: "compact" }).format;
const share = new Intl.NumberFormat([], { style: "percent", maximumFractionDigits: 1 }).format;
const rate = ({ false_rate }) => (false_rate === null ? "–" : share(false_rate));
const wait = ({ mean_wait_s }) => (mean_wait_s === null ? "–" : duration(mean_wait_s));

let shown = null;
let drawnWidth = 0;

export function showTrend({ unit, total, periods }) {
  const [short, long] = NAMES[unit].map((options) => new Intl.DateTimeFormat([], options));
  const name = ({ since, until }) => (unit === "week" ? long.formatRange(new Date(since), new Date(until) - 1) : long.format(new Date(since)));
  const rows = periods.map((period) => ({ ...withUnjudged(period.figures), label: short.format(new Date(period.since)), name: name(period) }));
  shown = { unit, total: withUnjudged(total), rows };
  byId("trend").hidden = !total.alerts;
  byId("periods").replaceChildren(...rows.map(tableRow));
  draw();
}

const withUnjudged = (figures) => ({ ...figures, unjudged: figures.alerts - figures.real - figures.false });

function draw() {
  if (!shown?.total.alerts) return;
  const { unit, total, rows } = shown;
  const highest = (field) => Math.max(...rows.map((row) => row[field] ?? 0));
  const unanswered = total.alerts - total.answered;
  drawnWidth = byId("chart-alerts").querySelector(".plot").clientWidth;
  fill("chart-alerts", whole(total.alerts), KINDS.map(([kind, text]) => key(kind, `${text} ${whole(total[kind])}`)), {
    description: `Alerts by ${unit}, at most ${whole(highest("alerts"))}`,
    column: (row) => ({ parts: KINDS.map(([kind]) => [kind, row[kind]]), said: KINDS.map(([kind, text]) => `${text} ${whole(row[kind])}`).join(", ") }),
    top: roundUp(highest("alerts")),
    format: compact,
  });
  fill("chart-false", rate(total), [`${whole(total.false)} of ${whole(total.real + total.false)} resolved as real or false`], {
    description: `False-alert rate by ${unit}, at most ${share(highest("false_rate"))}`,
    column: (row) => ({ value: row.false_rate, said: rate(row) }),
    top: Math.max(roundUp(100 * highest("false_rate")), 10) / 100,
    format: share,
  });
  const [unitS, unitName] = [[3600, "h"], [60, "min"], [1, "s"]].find(([size]) => size === 1 || highest("mean_wait_s") > 2 * size);
  fill("chart-wait", wait(total), [`Mean for ${counted(total.answered, "alert")}${unanswered ? `; ${whole(unanswered)} still waiting` : ""}`], {
    description: `Mean time to acknowledge by ${unit}, at most ${duration(highest("mean_wait_s"))}`,
    column: (row) => ({ value: row.mean_wait_s, said: wait(row) }),
    top: roundUp(highest("mean_wait_s") / unitS) * unitS,
    format: (seconds) => `${seconds / unitS} ${unitName}`,
  });
}

function fill(id, headline, detail, { column, description, ...scale }) {
  const figure = byId(id);
  const columns = shown.rows.map((row) => {
    const { said, ...marks } = column(row);
    return { ...marks, label: row.label, title: `${row.name}: ${said}` };
  });
  setText(figure.querySelector(".headline"), headline);
  figure.querySelector(".detail").replaceChildren(...detail);
  figure.querySelector(".plot").replaceChildren(chart({ ...scale, columns, width: drawnWidth, description: `${description}. A table follows the charts.` }));
}

const key = (kind, text) =>
  element("span", { class: "key" }, shape("svg", { width: 12, height: 12, "aria-hidden": true }, shape("rect", { class: kind, x: 1, y: 1, width: 10, height: 10 })), text);

function tableRow(row) {
  const cells = [...[row.alerts, row.real, row.false, row.unjudged].map(whole), rate(row), wait(row)];
  return element("tr", {}, element("th", { scope: "row", class: "nowrap" }, row.name), cells.map((text) => element("td", { class: "end" }, text)));
}

export function countText({ matching, alerts }) {
  const left = matching - alerts;
  return [element("strong", {}, counted(matching, "alert")), left ? element("span", { class: "muted" }, ` · the charts leave out ${counted(left, "test, trial or drill", "tests, trials and drills")}`) : ""];
}

new ResizeObserver(([{ target }]) => target.clientWidth !== drawnWidth && draw()).observe(byId("chart-alerts").querySelector(".plot"));
