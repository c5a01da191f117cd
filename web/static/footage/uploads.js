// Sends files one at a time, so that the alarm keeps a connection of its own.

import { Refusal, address, csrfToken, explain, get } from "../api.js";
import { byId, element, setText } from "../dom.js";
import { percent } from "../words.js";
import { size } from "./job.js";

let turn = Promise.resolve();
let unfinished = 0;

export function showLimits({ max_upload_bytes, room_bytes }) {
  byId("choose").hidden = !max_upload_bytes;
  const limits = `Or drop them here. Up to ${size(max_upload_bytes)} each; the server has room for ${size(room_bytes)}.`;
  setText(byId("limits"), max_upload_bytes ? limits : "Uploads are switched off.");
}

export function offerUploads(onUploaded) {
  const [input, drop] = [byId("files"), byId("drop")];
  const take = (files) => [...files].forEach((file) => enqueue(file, onUploaded));
  byId("choose").addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    take(input.files);
    input.value = "";
  });
  // A file dropped beside the target would otherwise replace the page, and its alarm.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      drop.toggleAttribute("data-over", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files);
    });
  }
  addEventListener("beforeunload", (event) => unfinished && event.preventDefault());
}

function enqueue(file, onUploaded) {
  const stopper = new AbortController();
  const bar = element("progress", { value: 0, "aria-label": `Upload of ${file.name}` });
  const note = element("p", { class: "hint" }, "Waiting");
  const button = element("button", { class: "quiet", onclick: () => (stopper.abort(), item.remove()) }, "Stop");
  const item = element("li", {}, element("strong", { class: "truncate" }, file.name), button, bar, note);
  const onProgress = (share) => {
    bar.value = share;
    setText(note, `${percent(share)} of ${size(file.size)}`);
  };
  byId("uploads").append(item);
  unfinished += 1;
  turn = turn.then(async () => {
    try {
      await checkRoom(file);
      await send(file, onProgress, stopper.signal);
      item.remove();
      onUploaded();
    } catch (error) {
      bar.remove();
      note.replaceWith(element("p", { class: "field-error", role: "alert" }, explain(error)));
      setText(button, "Dismiss");
    }
    unfinished -= 1;
  });
}

/** A browser does not show a refusal that comes while it is still sending, so ask first. */
async function checkRoom(file) {
  const { max_upload_bytes, room_bytes } = await get("footage/limits");
  const refuse = (reason) => {
    throw new Refusal(413, reason);
  };
  if (!file.size) refuse("This file is empty.");
  if (file.size > max_upload_bytes) refuse(`At ${size(file.size)}, this is over the limit of ${size(max_upload_bytes)}. Put it in a server folder instead.`);
  if (file.size > room_bytes) refuse(`This needs ${size(file.size)}, and the server has room for ${size(room_bytes)}. Delete some recordings first.`);
}

/** Unlike fetch, XMLHttpRequest reports an upload's progress. */
function send(file, onProgress, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", address("footage/uploads", { name: file.name }));
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.responseType = "json";
    request.upload.addEventListener("progress", ({ loaded }) => onProgress(loaded / file.size));
    request.addEventListener("loadend", () => {
      const unexplained = request.status ? `The server answered ${request.status}.` : "The upload broke off. Reload the page and try again.";
      if (request.status === 201) resolve();
      else reject(new Refusal(request.status, request.response?.error ?? unexplained));
    });
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}
