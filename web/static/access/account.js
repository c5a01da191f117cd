// Changing one's own password.

import { put, Refusal } from "../api.js";
import { byId } from "../dom.js";
import { onSubmit, toast } from "../feedback.js";

const DIFFER = "The new passwords differ.";

onSubmit(byId("password"), async ({ repeated, ...change }) => {
  if (repeated !== change.password) throw new Refusal(422, DIFFER, { repeated: DIFFER });
  await put("account/password", change);
  byId("password").reset();
  toast("Your password is changed.");
});
