// The audit log, a page at a time.

import { get } from "../api.js";
import { badge, byId, element, setText } from "../dom.js";
import { attempt } from "../feedback.js";
import { showEntries, showPaging } from "../paging.js";
import { capitalised, dateTime, timeZone } from "../words.js";

/** `starts` holds the `before` of each page up to the one shown. */
let shown = { search: "", starts: [null], next: null };
let latestRequest = 0;

async function show(search, starts) {
  const request = ++latestRequest;
  const { entries, next } = await get("audit", { search, before: starts.at(-1) });
  if (request !== latestRequest) return;
  shown = { search, starts, next };
  showEntries(entries.map(row));
  showPaging(starts.length, next !== null);
  byId("main").scrollTo(0, 0);
}

function row({ at, actor, action, subject, detail, address }) {
  const words = capitalised(action.replaceAll(/[._]/g, " "));
  return element(
    "tr",
    {},
    element("td", { class: "muted nowrap" }, dateTime(at)),
    element("td", { class: actor ? "wrap" : "muted" }, actor || "Not signed in"),
    element("td", {}, action.endsWith("failed") ? badge(words, "warn", "warning") : words),
    element("td", { class: "wrap" }, subject, element("span", { class: "muted" }, subject && detail ? " · " : "", detail)),
    element("td", { class: "muted" }, address),
  );
}

const go = (search, starts) => attempt(() => show(search, starts));

byId("filter").addEventListener("submit", (event) => {
  event.preventDefault();
  go(event.target.elements.search.value, [null]);
});
byId("older").addEventListener("click", () => go(shown.search, [...shown.starts, shown.next]));
byId("newer").addEventListener("click", () => go(shown.search, shown.starts.slice(0, -1)));
setText(byId("zone"), timeZone);
go("", [null]);
