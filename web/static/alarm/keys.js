// Keyboard shortcuts. shortcuts.html lists them.

import { byId } from "../dom.js";

const OFF = "shortcuts-off";

/** The keys that act on one alert's card. */
export const cardKeys = (card) => ({
  a: () => card()?.press("acknowledge"),
  t: () => card()?.press("take-over"),
  1: () => card()?.press("real"),
  2: () => card()?.press("false"),
  3: () => card()?.press("drill"),
  n: () => card()?.writeNote(),
});

/** `actions` has a function for each key, by its name in lower case. */
export function bindKeys(actions) {
  const [dialog, enabled] = [byId("shortcuts"), byId("shortcuts-enabled")];
  const all = { ...actions, "?": () => dialog.showModal() };
  byId("show-shortcuts").addEventListener("click", all["?"]);
  enabled.checked = !localStorage.getItem(OFF);
  enabled.addEventListener("change", () => localStorage.setItem(OFF, enabled.checked ? "" : "yes"));

  addEventListener("keydown", (press) => {
    const key = press.key?.toLowerCase();
    if (press.ctrlKey || press.metaKey || press.altKey || document.querySelector(":modal, :popover-open")) return;
    if (press.target.closest("input, textarea, select")) {
      if (key === "escape") press.target.closest(".alert")?.focus();
    } else if (enabled.checked && !press.repeat && Object.hasOwn(all, key)) {
      press.preventDefault();
      all[key]();
    }
  });
}
