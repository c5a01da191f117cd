// One alert in the queue.

import { post, Refusal, snapshotAddress } from "./api.js";
import { byId, fromTemplate, setText, showText } from "./dom.js";
import { age, capitalised, clockTime, gestureName } from "./words.js";

export class Card {
  element = fromTemplate("alert");
  #alert;

  constructor(alert) {
    this.element.dataset.camera = alert.camera.id;
    setText(this.#part(".gesture"), gestureName(alert.gesture));
    setText(this.#part("h3"), alert.camera.name);
    showText(this.#part(".location"), alert.camera.location);
    this.#part(".tag").hidden = !alert.test;
    this.#part("img").src = snapshotAddress(alert);
    this.#part(".snapshot").addEventListener("click", () => enlarge(alert));
    for (const button of this.element.querySelectorAll("[data-action]")) {
      button.addEventListener("click", (click) => {
        // Cards move when handled, so the second half of a double click would land on another.
        if (click.detail < 2) this.#act(button);
      });
    }
  }

  update(alert) {
    this.#alert = alert;
    this.element.dataset.state = alert.state;
    setText(this.#part(".age"), age(alert.raised_at));
    setText(this.#part(".when"), `${clockTime(alert.raised_at)} · ${capitalised(alert.priority)} priority`);
    showText(this.#part(".repeats"), alert.repeats ? `Signalled again ${age(alert.last_seen_at)}` : "");
    const [user, time] = [alert[`${alert.state}_by`], alert[`${alert.state}_at`]];
    showText(this.#part(".handled"), user ? `${capitalised(alert.state)} by ${user} at ${clockTime(time)}` : "");
  }

  async #act(button) {
    const { action } = button.dataset;
    button.disabled = true;
    showText(this.#part(".field-error"), "");
    try {
      await post(`alerts/${this.#alert.id}/${action}`);
    } catch (error) {
      const cause = error instanceof Refusal ? error.message : "The server did not answer. Try again.";
      showText(this.#part(".field-error"), `Could not ${action} this alert. ${cause}`);
    }
    button.disabled = false;
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }
}

function enlarge(alert) {
  const viewer = byId("viewer");
  setText(viewer.querySelector("strong"), `${alert.camera.name} · ${clockTime(alert.raised_at)}`);
  viewer.querySelector("img").src = snapshotAddress(alert);
  viewer.showModal();
}
