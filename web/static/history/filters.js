// The filters. The page's address is their only home, so any view can be bookmarked or sent.

import { byId, element, setText } from "../dom.js";
import { gestureName, localInput } from "../words.js";

const CHOICES = ["camera", "gesture", "state", "outcome", "priority", "owner", "mode"];
const TIMES = ["since", "until"];

const daysAgo = (days) => (now) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - days);
// Each starts with a period, so that the first bar is a whole one.
const STARTS = new Map([
  ["24h", (now) => new Date(now - 24 * 3600_000 - (now.getMinutes() * 60 + now.getSeconds()) * 1000 - now.getMilliseconds())],
  ["7d", daysAgo(6)],
  ["30d", daysAgo(29)],
  ["90d", daysAgo(89)],
  ["12m", (now) => new Date(now.getFullYear(), now.getMonth() - 11)],
]);

export const form = byId("filters");

// On a phone, the filters after this button are folded away.
const more = byId("more-filters");
more.addEventListener("click", () => (more.ariaExpanded = String(more.ariaExpanded !== "true")));

export const inAddress = (name) => new URLSearchParams(location.search).get(name) ?? "";

function range() {
  if (TIMES.some(inAddress)) return "custom";
  // A link to the open alerts must not hide those that have been open for long.
  return inAddress("range") || (["new", "acknowledged"].includes(inAddress("state")) ? "all" : "30d");
}

/** The filters as the API takes them. */
export function query() {
  const given = Object.fromEntries([...CHOICES, ...TIMES].map((name) => [name, inAddress(name)]));
  return { ...given, since: STARTS.get(range())?.(new Date()).toISOString() ?? given.since };
}

/** The address that the form stands for. */
export function chosen() {
  const values = Object.fromEntries(new FormData(form));
  for (const name of TIMES) values[name] = values.range === "custom" && values[name] ? new Date(values[name]).toISOString() : "";
  return new URLSearchParams(Object.entries(values).filter(([, value]) => value));
}

export function showFilters() {
  form.elements.range.value = range();
  for (const field of form.querySelectorAll(".custom")) field.hidden = range() !== "custom";
  for (const name of TIMES) {
    // Setting a field that is being typed in would restart the typing.
    const [input, value] = [form.elements[name], localInput(inAddress(name)).slice(0, 16)];
    if (input.value !== value) input.value = value;
  }
  for (const name of CHOICES) {
    const [select, value] = [form.elements[name], inAddress(name)];
    if (![...select.options].some((each) => each.value === value)) select.append(option(value, value));
    select.value = value;
  }
  const inUse = [...form.querySelectorAll("#more-filters ~ .field select")].filter((select) => select.value).length;
  setText(more, inUse ? `More filters (${inUse} in use)` : "More filters");
}

export function offer({ cameras, gestures, owners }) {
  const lists = {
    camera: cameras.map(({ id, name, removed }) => option(id, removed ? `${name} (removed)` : name)),
    gesture: gestures.map((gesture) => option(gesture, gestureName(gesture))),
    owner: owners.map((owner) => option(owner, owner)),
  };
  for (const [name, options] of Object.entries(lists)) form.elements[name].replaceChildren(form.elements[name].options[0], ...options);
  showFilters();
}

const option = (value, text) => element("option", { value }, text);
