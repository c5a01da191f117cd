// The subscribers and the delivery log, kept up to date.

import { explain, get, post } from "../api.js";
import { keepFresh } from "../cameras/standing.js";
import { badge, byId, element, icon, setText, showEach, showText } from "../dom.js";
import { attempt, confirmed, toast } from "../feedback.js";
import { showPaging } from "../paging.js";
import { capitalised, clockTime, counted, dateTime, dotted, duration, timeZone } from "../words.js";
import { stateBadge } from "./state.js";

const REFRESH_MS = 2000;
const COMMAND = "command.issued";
const KINDS = { webhook: "Webhook", mqtt: "MQTT", notification: "Notification" };

const filter = byId("filter").elements;
/** The `before` of each page up to the one shown. */
let starts = [null];
let next = null;
let latestRequest = 0;

async function refresh() {
  const request = ++latestRequest;
  try {
    const { subscribers } = await get("subscribers");
    if (request === latestRequest) showSubscribers(subscribers);
    const page = await get("deliveries", { subscriber: filter.subscriber.value, state: filter.state.value, before: starts.at(-1) });
    if (request !== latestRequest) return;
    showLog(page);
    byId("log").hidden = subscribers.length + page.deliveries.length === 0 && !filter.state.value;
    showText(byId("trouble"), "");
  } catch (error) {
    showText(byId("trouble"), `This page may be out of date. ${explain(error)}`);
  }
}

function showSubscribers(subscribers) {
  showEach(byId("subscribers"), subscribers, card);
  byId("no-subscribers").hidden = subscribers.length > 0;
  if (filter.subscriber.length === 1) filter.subscriber.append(...subscribers.map(({ id }) => new Option(id)));
}

function showLog(page) {
  next = page.next;
  showEach(byId("messages"), page.deliveries, row);
  byId("message-table").hidden = page.deliveries.length === 0;
  byId("no-messages").hidden = page.deliveries.length > 0;
  showPaging(starts.length, next !== null);
}

function card({ id, kind, events, cameras, unknown_cameras: unknown, heartbeat, disabled, failure, waiting }) {
  const standing = disabled ? badge("Disabled", "alarm", "warning") : failure && badge("Failing", "warn", "warning");
  const problem = disabled ? "It answered 410 Gone, so it is sent nothing. Fix the receiver, then enable it." : failure && `${capitalised(failure)}.`;
  const filters = [events.map((each) => (each === "*" ? "Every event" : each)).join(", "), cameras?.join(", ") ?? "Every camera", heartbeat && `Heartbeat every ${duration(heartbeat)}`];
  const action = disabled
    ? button("Enable", id, "play", () => act(`subscribers/${id}/enable`, `Enabled ${id}. Replay what it missed from the log.`))
    : button("Send test", id, "deliveries", () => act(`subscribers/${id}/test`, `Testing ${id}. The log shows the result.`));
  return element(
    "li",
    { class: "card" },
    element("header", { class: "row" }, element("h2", { class: "wrap" }, id), badge(KINDS[kind]), standing),
    problem && element("p", {}, problem),
    unknown.length > 0 && element("p", { class: "field-error wrap" }, `No camera has the id ${unknown.join(" or ")}. Check its filter.`),
    element("p", { class: "hint wrap" }, dotted(filters)),
    element("footer", { class: "row" }, action, waiting > 0 && element("span", { class: "muted" }, `${counted(waiting, "message")} waiting`)),
  );
}

function row(message) {
  const { subscriber, summary, state, attempts, last_failure: failure } = message;
  const verb = state === "pending" ? "Retry now" : "Replay";
  const details = [
    failure && capitalised(failure),
    attempts > 1 && counted(attempts, "attempt"),
    state === "pending" && attempts > 0 && message.type !== COMMAND && `Next at ${clockTime(message.due_at)}`,
  ];
  return element(
    "tr",
    {},
    element("td", { class: "muted nowrap" }, dateTime(message.created_at)),
    element("td", { class: "wrap" }, subscriber),
    element("td", { class: "wrap" }, summary, element("span", { class: "hint" }, `${message.type} · ${message.id}`)),
    element("td", {}, stateBadge(message), element("span", { class: "hint" }, dotted(details))),
    element("td", { class: "end" }, message.type !== COMMAND && button(verb, `${summary} to ${subscriber}`, "deliveries", () => replay(message), "quiet")),
  );
}

const button = (verb, subject, iconName, onclick, kind) =>
  element("button", { class: kind, "aria-label": `${verb}: ${subject}`, onclick }, icon(iconName), verb);

async function replay({ id, subscriber, summary, state }) {
  const consequence = `${subscriber} gets “${summary}” with its original time, and may act on it as if it were new.`;
  if (state !== "pending" && !(await confirmed("Send this again?", consequence, "Replay"))) return;
  await act(`deliveries/${id}/replay`, `Sending it to ${subscriber}.`);
}

const act = (path, report) =>
  attempt(async () => {
    await post(path);
    toast(report);
    await refresh();
  });

function turnTo(pages) {
  starts = pages;
  refresh();
}

byId("filter").addEventListener("change", () => turnTo([null]));
byId("older").addEventListener("click", () => turnTo([...starts, next]));
byId("newer").addEventListener("click", () => turnTo(starts.slice(0, -1)));
setText(byId("zone"), timeZone);
keepFresh(refresh, REFRESH_MS);
