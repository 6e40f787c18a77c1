// One candidate: its close-up, where it is from, and the three verdicts.

import { CloseUp } from "../close-up.js";
import { button, element } from "../dom.js";
import { clock } from "../wording.js";

export const VERDICTS = [
  { verdict: "yes", text: "Yes", key: "Y" },
  { verdict: "no", text: "No", key: "N" },
  { verdict: "unsure", text: "Unsure", key: "U" },
];

export class Card {
  #buttons;

  constructor(call, { band, showsConfidence, onJudge, onOpen, onPress }) {
    this.call = call;
    this.firstVerdict = call.verdict;
    this.closeUp = new CloseUp(call, band);
    this.#buttons = VERDICTS.map(({ verdict, text, key }) =>
      button(`.verdict.${verdict}`, text, key, () => onJudge(this, verdict)),
    );
    const place = element("span.name", { title: call.name }, element("bdi", {}, call.name));
    const confidence = element("b", { title: "Confidence" }, call.confidence.toFixed(2));
    const icon = (text, label, key, onclick) =>
      Object.assign(button(".icon", text, "", onclick), {
        ariaLabel: label,
        title: `${label} (${key})`,
      });
    this.element = element(
      "figure.card",
      { onpointerdown: () => onPress(this) },
      element("figcaption", {}, place, clock(call.start, 2), showsConfidence && confidence),
      this.closeUp.element,
      element(
        ".actions",
        {},
        ...this.#buttons,
        icon("▶\uFE0E", "Play", "Space", () => this.closeUp.toggle()),
        icon("⤢", "Open in its recording", "O", () => onOpen(this)),
      ),
    );
    this.verdict = call.verdict;
  }

  // Its box may have been corrected, or a call that was drawn may be gone.
  update(call) {
    if (call && (call.start !== this.call.start || call.end !== this.call.end)) {
      this.call = { ...call, purpose: this.call.purpose };
      const replaced = this.closeUp;
      this.closeUp = new CloseUp(this.call, replaced.band);
      replaced.element.replaceWith(this.closeUp.element);
    }
    this.verdict = call?.verdict ?? "";
  }

  get verdict() {
    return this.call.verdict;
  }

  set verdict(verdict) {
    this.call.verdict = this.element.dataset.verdict = verdict;
    this.#buttons.forEach((control, i) => (control.ariaPressed = VERDICTS[i].verdict === verdict));
  }

  get isDone() {
    return this.verdict !== this.firstVerdict;
  }
}
