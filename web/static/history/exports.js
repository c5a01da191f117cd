// The two downloads, which follow the filters.

import { address, get } from "../api.js";
import { byId, element, setText } from "../dom.js";
import { onSubmit } from "../feedback.js";
import { timeZone } from "../words.js";
import { query } from "./filters.js";

const TRAINING_TIMEOUT_MS = 3600_000;
// Where decimals take a comma, Excel splits CSV at semicolons.
const separator = (1.5).toLocaleString().includes(",") ? ";" : ",";

export function pointCsvAtFilters() {
  byId("export-csv")?.setAttribute("href", address("history/alerts.csv", { ...query(), zone: timeZone, separator }));
}

function offerTrainingSet(dialog) {
  const form = dialog.querySelector("form");
  let download = null;
  byId("export-training").addEventListener("click", () => {
    form.reset();
    dialog.showModal();
  });
  dialog.addEventListener("close", () => download?.abort());
  onSubmit(form, async () => {
    download = new AbortController();
    setText(byId("training-progress"), "Cutting the clips…");
    try {
      save(await get("history/training-set.zip", query(), { signal: download.signal, timeoutMs: TRAINING_TIMEOUT_MS }), "training-set.zip");
      dialog.close();
    } finally {
      setText(byId("training-progress"), "");
    }
  });
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

if (byId("training")) offerTrainingSet(byId("training"));
