// One possible signal: its evidence, and the operator's decision.

import { address, may, post } from "../api.js";
import { badge, byId, element, icon, setText } from "../dom.js";
import { attempt, confirmed, toast } from "../feedback.js";
import { capitalised, clockTime, counted, dotted, gestureName, onceName, percent } from "../words.js";
import { showEvidence } from "./player.js";

let stopEvidence;

export const snapshotOf = (signal) => address(`possible-signals/${signal.id}/snapshot.jpg`);

export const foldsText = ({ gesture, folds }) =>
  onceName(gesture) === "gesture" ? `${folds} × ${gestureName(gesture)}` : counted(folds, onceName(gesture));

export function showSignal(signal, onDecided) {
  setText(byId("signal-camera"), signal.camera_name);
  setText(byId("signal-facts"), dotted([signal.location, clockTime(signal.seen_at)]));
  byId("signal-badges").replaceChildren(...badges(signal));
  byId("signal-actions").replaceChildren(...actions(signal, onDecided));
  stopEvidence?.();
  byId("signal-media").hidden = signal.state === "dropped";
  if (signal.state === "dropped") return;
  byId("signal-snapshot").replaceChildren(
    element("img", { src: snapshotOf(signal), alt: "The camera's picture, with the person marked" }),
  );
  stopEvidence = showEvidence(byId("signal-evidence"), signal);
}

const badges = (signal) =>
  [
    badge(`${foldsText(signal)}, confidence ${percent(signal.confidence)}`, "warn"),
    signal.test && badge("Test"),
    signal.trial && badge("Trial"),
    signal.state === "dropped" && badge("Dropped unreviewed, with its pictures"),
    signal.reviewed_by && badge(`${capitalised(signal.state)} by ${signal.reviewed_by}`),
  ].filter(Boolean);

function actions(signal, onDecided) {
  if (signal.state === "raised") return [element("a", { class: "button", href: `/alerts/${signal.id}` }, "Open the alert")];
  if (signal.state === "dropped" || !may("operator")) return [];
  const decide = (verb, done) =>
    attempt(async () => {
      await post(`possible-signals/${signal.id}/${verb}`);
      toast(done);
      await onDecided();
    });
  const raise = async () => {
    const consequence = "It sounds in the control room and goes to every subscriber.";
    if (await confirmed(`Raise an alert for ${signal.camera_name}?`, consequence, "Raise")) {
      await decide("raise", "Raised as an alert.");
    }
  };
  return [
    signal.state === "open" && element("button", { onclick: () => decide("dismiss", "Dismissed.") }, icon("close"), "Dismiss"),
    element("button", { class: "primary", onclick: raise }, icon("bell"), "Raise as alert"),
  ].filter(Boolean);
}
