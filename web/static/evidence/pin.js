// The pin on an alert's page, which keeps the alert and its clips from retention.

import { follow } from "../alarm/feed.js";
import { get, may, put, remove } from "../api.js";
import { badge, byId, element, icon } from "../dom.js";
import { attempt, confirmed, toast } from "../feedback.js";

const path = `alerts/${byId("incident").dataset.id}/pin`;
const label = element("span");
const control = may("operator")
  ? element("button", { onclick: () => attempt(toggle) }, icon("pin"), label)
  : badge("Pinned", "accent", "pin");
let isPinned = false;
let seenRevision = null;

function show({ pinned }) {
  isPinned = pinned;
  label.textContent = pinned ? "Unpin" : "Pin";
  control.hidden = !pinned && !may("operator");
}

async function toggle() {
  if (!isPinned) {
    show(await put(path));
    toast("Pinned. This alert and its clips are kept until someone unpins it.");
  } else if (await confirmed("Unpin this alert?", "If it is past the retention limits, it is deleted within the hour.", "Unpin")) {
    show(await remove(path));
  }
}

control.hidden = true;
byId("show-shortcuts").after(control);
// Resolving an alert as real pins it. The page itself reports a server that does not answer.
follow(({ revision, loss }) => {
  if (loss || revision === seenRevision) return;
  seenRevision = revision;
  get(path).then(show, () => (seenRevision = null));
});
