// What the pages of a log share. Its controls are the `paging` macro in parts.html.

import { byId, setText } from "./dom.js";

/** `number` counts from 1. */
export function showPaging(number, hasOlder) {
  byId("newer").disabled = number === 1;
  byId("older").disabled = !hasOlder;
  byId("paging").hidden = number === 1 && !hasOlder;
  setText(byId("page-number"), `Page ${number}`);
}

export function showEntries(rows) {
  byId("entries").replaceChildren(...rows);
  byId("entry-table").hidden = rows.length === 0;
  byId("no-entries").hidden = rows.length > 0;
}
