// Telling people how an action went, and asking before one that cannot be undone.

import { explain } from "./api.js";
import { byId, element, setText } from "./dom.js";

const TOAST_MS = 6000;

export function toast(text, tone = "good") {
  const message = element("p", { class: "callout", "data-tone": tone }, text);
  byId("toasts").append(message);
  setTimeout(() => message.remove(), TOAST_MS);
}

/** Runs `action`, and shows its failure as a toast. */
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    toast(explain(error), "alarm");
  }
}

/** Resolves to whether the person chose `verb`. */
export function confirmed(question, consequence, verb) {
  const form = element(
    "form",
    { method: "dialog", class: "stack" },
    element("h2", {}, question),
    element("p", { class: "muted" }, consequence),
    element("footer", {}, element("button", {}, "Cancel"), element("button", { class: "danger", value: "yes" }, verb)),
  );
  const dialog = element("dialog", { class: "dialog", "aria-label": question }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/**
 * Gives `action` the form's values on submit. A failure is shown in the form's
 * `.field-error[role=alert]`, and the inputs that the server names are marked.
 */
export function onSubmit(form, action) {
  const problem = form.querySelector(".field-error[role=alert]");
  let busy = false;
  const show = (text, fields = {}) => {
    for (const input of form.querySelectorAll("[name]")) {
      input.ariaInvalid = input.name in fields ? "true" : null;
      // The server names an input as the API does, and the page by its label.
      const label = input.ariaInvalid && input.labels?.[0]?.firstChild.textContent.trim();
      if (label) text = text.replace(`${input.name}: `, `${label}: `);
    }
    setText(problem, text);
  };
  form.addEventListener("reset", () => show(""));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    show("");
    try {
      await action(Object.fromEntries(new FormData(form, event.submitter)));
    } catch (error) {
      show(explain(error), error.fields);
      form.querySelector("[aria-invalid=true]")?.focus();
    }
    busy = false;
  });
}
