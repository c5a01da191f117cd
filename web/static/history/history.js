// The history page: whatever changes the address, it then shows what the address says.

import { explain, get } from "../api.js";
import { byId, setText, showText } from "../dom.js";
import { attempt } from "../feedback.js";
import { timeZone } from "../words.js";
import { pointCsvAtFilters } from "./exports.js";
import { chosen, form, inAddress, offer, query, showFilters } from "./filters.js";
import { showAlerts } from "./list.js";
import { countText, showTrend } from "./trend.js";

const PAGE_SIZE = 25;

let loading = null;
let next = null;
let chartedFilters = null;

function addressAt(after) {
  const parameters = new URLSearchParams(location.search);
  parameters.delete("after");
  if (after) parameters.set("after", after);
  return parameters;
}

/** `newer` is where each page on the way here began. */
function go(parameters, newer = []) {
  history.pushState({ newer }, "", `${location.pathname}${parameters.size ? `?${parameters}` : ""}`);
  return load();
}

async function turn(after, newer) {
  await go(addressAt(after), newer);
  byId("alerts").querySelector("a")?.focus({ preventScroll: true });
  byId("count").scrollIntoView();
}

async function load() {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  const filters = String(addressAt(""));
  byId("results").ariaBusy = "true";
  try {
    const answers = Promise.all([
      get("history", { ...query(), after: inAddress("after"), limit: PAGE_SIZE }, { signal }),
      filters !== chartedFilters && get("history/trend", { ...query(), zone: timeZone }, { signal }),
    ]);
    showFilters();
    pointCsvAtFilters();
    show(...(await answers));
    chartedFilters = filters;
  } catch (error) {
    if (signal.aborted) return;
    showProblem(explain(error));
  }
  byId("clear").hidden = !location.search || location.search === "?range=30d";
  byId("results").ariaBusy = "false";
}

function show(page, trend) {
  showText(byId("problem"), "");
  if (trend) {
    showTrend(trend);
    byId("count").replaceChildren(...countText(trend.total));
  }
  showAlerts(page.alerts);
  next = page.next;
  byId("paging").hidden = false;
  byId("older").hidden = !next;
  byId("newer").hidden = !history.state?.newer.length;
  byId("latest").hidden = !inAddress("after");
}

/** What is on the page belongs to other filters, so it goes. */
function showProblem(text) {
  showText(byId("problem"), text);
  for (const id of ["trend", "list", "nothing", "paging"]) byId(id).hidden = true;
  setText(byId("count"), "");
  chartedFilters = null;
}

form.addEventListener("change", () => form.checkValidity() && go(chosen()));
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => go(new URLSearchParams()).then(() => form.elements.range.focus()));
byId("older").addEventListener("click", () => turn(next, [...(history.state?.newer ?? []), inAddress("after")]));
byId("newer").addEventListener("click", () => turn(history.state.newer.at(-1), history.state.newer.slice(0, -1)));
byId("latest").addEventListener("click", () => turn(""));
addEventListener("popstate", load);

load().then(() => attempt(async () => offer(await get("history/choices"))));
setText(byId("zone"), timeZone.replaceAll("_", " "));
