// The record of system alerts, a page at a time.

import { get } from "../api.js";
import { badge, byId, element, setText } from "../dom.js";
import { attempt } from "../feedback.js";
import { showEntries, showPaging } from "../paging.js";
import { dateTime, duration, timeZone } from "../words.js";
import { follow } from "./feed.js";

const PAGE_SIZE = 50;
const ENDINGS = { mended: "Mended.", withdrawn: "Paused or removed." };

let page = 0;
let revision = null;
let latestRequest = 0;

async function show(wanted) {
  const request = ++latestRequest;
  const { alerts, more } = await get("system-alerts", { offset: wanted * PAGE_SIZE, limit: PAGE_SIZE });
  if (request !== latestRequest) return;
  page = wanted;
  showEntries(alerts.map(row));
  showPaging(page + 1, more);
}

const subjectLine = ({ name, detail, ended }, _, all) =>
  element("p", { class: "muted" }, [all.length > 1 && `${name}:`, detail, name && ENDINGS[ended]].filter(Boolean).join(" "));

function row({ raised_at, cleared_at, summary, subjects, acknowledged_by }) {
  const lastedS = Math.max((new Date(cleared_at) - new Date(raised_at)) / 1000, 0);
  return element(
    "tr",
    {},
    element("td", { class: "muted nowrap" }, dateTime(raised_at)),
    element("td", { class: "wrap" }, element("strong", {}, summary), subjects.map(subjectLine)),
    element("td", { class: "nowrap" }, cleared_at ? `Cleared after ${duration(lastedS)}` : badge("Open", "warn", "warning")),
    element("td", { class: acknowledged_by ? "wrap" : "muted" }, acknowledged_by ? `Acknowledged by ${acknowledged_by}` : "Not acknowledged"),
  );
}

const go = (wanted) => attempt(() => show(wanted));

byId("older").addEventListener("click", () => go(page + 1));
byId("newer").addEventListener("click", () => go(page - 1));
setText(byId("zone"), timeZone);
follow((state) => {
  if (state.revision !== revision) go(page);
  revision = state.revision;
});
