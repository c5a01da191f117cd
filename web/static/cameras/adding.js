// The dialog that adds a camera.

import { post } from "../api.js";
import { byId } from "../dom.js";
import { onSubmit } from "../feedback.js";
import { cameraPath } from "./standing.js";
import { draw, offerTest } from "./testing.js";

/** `takenIds` gives the ids in use. */
export function offerAdding(takenIds) {
  const dialog = byId("add-dialog");
  const form = dialog.querySelector("form");
  const { name, id, url, username, password, check_certificate, sensor } = form.elements;
  const canvas = byId("test-picture");
  let suggested = "";

  byId("add").addEventListener("click", () => dialog.showModal());
  dialog.addEventListener("close", () => {
    form.reset();
    suggested = "";
    canvas.hidden = true;
    byId("test-result").replaceChildren();
  });
  name.addEventListener("input", () => {
    if (id.value === suggested) id.value = suggested = freeId(name.value, takenIds());
  });
  offerTest(
    "cameras/test",
    () => ({
      url: url.value,
      username: username.value,
      password: password.value,
      check_certificate: check_certificate.checked,
      sensor: sensor.value,
    }),
    (picture) => {
      canvas.hidden = !picture;
      return picture && draw(canvas, picture);
    },
  );
  onSubmit(form, async (values) => {
    const camera = await post("cameras", { ...values, check_certificate: check_certificate.checked, trial: "trial" in values });
    dialog.close();
    location.assign(`/${cameraPath(camera.id)}`);
  });
}

function freeId(name, taken) {
  const letters = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const stem = letters.match(/[a-z0-9]+/g)?.join("-").slice(0, 56) ?? "camera";
  let id = stem;
  for (let number = 2; taken.includes(id); number++) id = `${stem}-${number}`;
  return id;
}
