// The list of users.

import { get, patch, post, put, remove, user as me } from "../api.js";
import { badge, byId, element } from "../dom.js";
import { attempt, confirmed, onSubmit, toast } from "../feedback.js";
import { clockTime, day } from "../words.js";
import { aside, openBlank, roleBadge, rowButton } from "./parts.js";
import { showTokens } from "./tokens.js";

let chosen = null;

async function showUsers() {
  const { users } = await get("users");
  byId("users").replaceChildren(...users.map(row));
}

function row(user) {
  const button = (verb, iconName, action, kind) => rowButton(verb, user.name, iconName, () => action(user), kind);
  return element(
    "tr",
    {},
    element("th", { scope: "row", class: "wrap" }, user.name, " ", user.name === me.name && badge("You")),
    element("td", {}, roleBadge(user.role)),
    aside(user.signed_in_at ? clockTime(user.signed_in_at) : "Never"),
    aside(day(user.created_at)),
    element(
      "td",
      { class: "end" },
      button("Change role", "edit", askForRole),
      button("Reset password", "key", askForPassword),
      button("Remove", "trash", askToRemove, "danger"),
    ),
  );
}

function askForRole(user) {
  chosen = user;
  openBlank(byId("new-role"), `Change the role of ${user.name}`);
  byId("new-role").querySelector("form").elements.role.value = user.role;
}

function askForPassword(user) {
  chosen = user;
  openBlank(byId("new-password"), `Reset the password of ${user.name}`);
}

async function askToRemove(user) {
  const consequence = "They are signed out at once, and their API tokens stop working. What they did stays on record.";
  if (!(await confirmed(`Remove ${user.name}?`, consequence, "Remove"))) return;
  await attempt(async () => {
    await remove(`users/${user.id}`);
    changed(user, `Removed ${user.name}.`);
  });
}

function changed(user, news) {
  // Whoever changed their own account may have lost this page with it.
  if (user.name === me.name) return location.assign("/");
  toast(news);
  attempt(() => Promise.all([showUsers(), showTokens()]));
}

function onSave(id, save) {
  onSubmit(byId(id).querySelector("form"), async (values) => {
    await save(values);
    byId(id).close();
  });
}

onSave("new-user", async (values) => {
  const user = await post("users", values);
  changed(user, `Added ${user.name}.`);
});
onSave("new-role", async (values) => {
  const user = await patch(`users/${chosen.id}`, values);
  changed(user, `${user.name} now has the ${user.role} role.`);
});
onSave("new-password", async (values) => {
  await put(`users/${chosen.id}/password`, values);
  changed(chosen, `${chosen.name} has a new password.`);
});
byId("add-user").addEventListener("click", () => openBlank(byId("new-user")));
attempt(showUsers);
