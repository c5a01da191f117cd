// The audit log, a page at a time.

import { get } from "../api.js";
import { badge, byId, element, setText } from "../dom.js";
import { attempt } from "../feedback.js";
import { capitalised, dateTime, timeZone } from "../words.js";

/** `starts` holds the `before` of each page up to the one shown. */
let shown = { search: "", starts: [null], next: null };
let latestRequest = 0;

async function show(search, starts) {
  const request = ++latestRequest;
  const { entries, next } = await get("audit", { search, before: starts.at(-1) });
  if (request !== latestRequest) return;
  shown = { search, starts, next };
  byId("entries").replaceChildren(...entries.map(row));
  byId("entry-table").hidden = entries.length === 0;
  byId("no-entries").hidden = entries.length > 0;
  byId("newer").disabled = starts.length === 1;
  byId("older").disabled = next === null;
  byId("paging").hidden = starts.length === 1 && next === null;
  setText(byId("page-number"), `Page ${starts.length}`);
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
