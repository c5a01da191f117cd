// The list of API tokens.

import { get, post, remove } from "../api.js";
import { byId, element, setText } from "../dom.js";
import { attempt, confirmed, onSubmit, toast } from "../feedback.js";
import { clockTime, day } from "../words.js";
import { aside, openBlank, roleBadge, rowButton } from "./parts.js";

const secret = byId("secret");
const copyLabel = byId("copy").querySelector("span");

export async function showTokens() {
  const { tokens } = await get("tokens");
  byId("tokens").replaceChildren(...tokens.map(row));
  byId("token-table").hidden = tokens.length === 0;
  byId("no-tokens").hidden = tokens.length > 0;
}

function row(token) {
  return element(
    "tr",
    {},
    element("th", { scope: "row", class: "wrap" }, token.name),
    element("td", {}, roleBadge(token.role)),
    aside(token.owner),
    aside(token.used_at ? clockTime(token.used_at) : "Never"),
    aside(day(token.created_at)),
    element("td", { class: "end" }, rowButton("Revoke", token.name, "trash", () => askToRevoke(token), "danger")),
  );
}

async function askToRevoke(token) {
  if (!(await confirmed(`Revoke ${token.name}?`, "Whatever uses this token stops working at once.", "Revoke"))) return;
  await attempt(async () => {
    await remove(`tokens/${token.id}`);
    toast(`Revoked ${token.name}.`);
    await showTokens();
  });
}

onSubmit(byId("new-token").querySelector("form"), async (values) => {
  secret.value = (await post("tokens", values)).secret;
  byId("new-token").close();
  setText(copyLabel, "Copy");
  byId("issued").showModal();
  secret.select();
  attempt(showTokens);
});

// Browsers have no clipboard for a page that came over plain HTTP from another machine.
byId("copy").hidden = !navigator.clipboard;
byId("copy").addEventListener("click", async () => {
  await navigator.clipboard.writeText(secret.value);
  setText(copyLabel, "Copied");
});
byId("issued").addEventListener("close", () => (secret.value = ""));
byId("add-token").addEventListener("click", () => openBlank(byId("new-token")));
attempt(showTokens);
