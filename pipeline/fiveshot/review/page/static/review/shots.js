// The shots of the label under review, to compare the candidates with.

import { get } from "../api.js";
import { CloseUp } from "../close-up.js";
import { byId, element } from "../dom.js";

export class Shots {
  #closeUps = [];
  #played = 0;

  async show(label) {
    if (label === this.label) return;
    const { calls, are_shots, band, speed, speed_words } = await get("shots", { label });
    Object.assign(this, { label, band });
    this.#closeUps = calls.map((call) => new CloseUp(call, band));
    byId("shots").replaceChildren(
      ...this.#closeUps.map((shot) => element("figure.shot", {}, shot.element)),
    );
    byId("shots-title").textContent = are_shots ? "Shots" : "Examples";
    byId("no-shots").hidden = are_shots;
    byId("speed").hidden = speed === 1;
    byId("speed").textContent =
      `Too ${speed < 1 ? "high" : "low"} to hear well, so played ${speed_words}.`;
  }

  playNext() {
    return this.#closeUps[this.#played++ % this.#closeUps.length]?.play();
  }
}
