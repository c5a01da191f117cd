// Shares out the jobs that one tab can do for all: following the server, fetching pictures, sounding.
//
// A browser opens at most six connections to a host, across all its tabs. Web Locks and service
// workers need HTTPS, and some phones have no shared workers, so each tab calls out what it can do,
// and the oldest that was heard lately does it. If two do a job for a moment, no harm comes of it.

import { onTick } from "./clock.js";

const FORGOTTEN_AFTER_MS = 1500;

const channel = new BroadcastChannel("sentinel-tabs");
const seniority = Date.now() + Math.random();
const offered = new Set();
const others = new Map();
const listeners = [];
let present = true;

export function offer(job, able) {
  if (able === offered.has(job)) return;
  if (able) offered.add(job);
  else offered.delete(job);
  callOut();
  review();
}

const volunteers = (job) => [...others.values()].filter((tab) => tab.jobs.includes(job));

export const isMine = (job) =>
  present && offered.has(job) && volunteers(job).every((tab) => tab.seniority > seniority);

export const isCovered = (job) => offered.has(job) || volunteers(job).length > 0;

/** Calls `listener` whenever a job may have changed hands. */
export const onReview = (listener) => listeners.push(listener);

function callOut() {
  channel.postMessage({ seniority, jobs: present ? [...offered] : [] });
}

function review() {
  for (const [key, tab] of others) {
    if (performance.now() - tab.heardAt > FORGOTTEN_AFTER_MS) others.delete(key);
  }
  for (const listener of listeners) listener();
}

channel.addEventListener("message", ({ data: tab }) => {
  const known = others.get(tab.seniority);
  others.set(tab.seniority, { ...tab, heardAt: performance.now() });
  if (!known) callOut();
  if (String(known?.jobs) !== String(tab.jobs)) review();
});

for (const type of ["pagehide", "pageshow"]) {
  addEventListener(type, () => {
    present = type === "pageshow";
    callOut();
  });
}

onTick(() => {
  callOut();
  review();
});
