// What the lists of users and of tokens share.

import { badge, element, icon, setText } from "../dom.js";
import { capitalised } from "../words.js";

export const roleBadge = (role) => badge(capitalised(role), role === "admin" ? "accent" : null);

export const aside = (text) => element("td", { class: "wide-only muted" }, text);

export const rowButton = (verb, name, iconName, onclick, kind = "") =>
  element(
    "button",
    { class: `quiet ${kind}`, "aria-label": `${verb}: ${name}`, onclick },
    icon(iconName),
    element("span", { class: "wide-only" }, verb),
  );

export function openBlank(dialog, title) {
  dialog.querySelector("form").reset();
  if (title) setText(dialog.querySelector("h2"), title);
  dialog.showModal();
}
