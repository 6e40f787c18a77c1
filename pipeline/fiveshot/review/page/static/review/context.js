// A candidate in its recording, among the others: to judge, to correct, or to add a missed call.

import { get, post } from "../api.js";
import { button, byId } from "../dom.js";
import { stop } from "../player.js";
import { RecordingView } from "../recording/view.js";
import { VERDICTS } from "./card.js";

// On each side, in widths of a close-up.
const SURROUNDINGS = 2.5;

export class Context {
  #buttons = VERDICTS.map(({ verdict, text, key }) =>
    button(`.verdict.${verdict}`, text, key, () => this.judge(verdict)),
  );

  constructor({ shots, onChange, onClose }) {
    this.onClose = onClose;
    const stateOf = (box) => box.verdict || (box.is_detection ? "found" : "doubtful");
    this.view = new RecordingView({
      band: () => shots.band,
      complete: (box) => ({ ...box, label: shots.label, verdict: "yes" }),
      onOpen: () => {
        byId("context-name").textContent = this.view.facts.name;
        this.isOpen = true;
      },
      caption: (box) => box.verdict || box.confidence.toFixed(2),
      fetchBoxes: async (recording) => {
        const boxes = await get("boxes", { recording, label: shots.label });
        onChange();
        return boxes.map((box) => ({ ...box, state: stateOf(box) }));
      },
      onSelect: (box) => {
        byId("withdraw").disabled = !box?.verdict;
        this.#buttons.forEach((control, i) => {
          control.disabled = !box;
          control.ariaPressed = VERDICTS[i].verdict === box?.verdict;
        });
      },
    });
    byId("context").append(this.view.element);
    byId("context-verdicts").prepend(...this.#buttons);
    const [withdraw, close] = [() => this.judge(""), () => this.close()];
    byId("withdraw").onclick = withdraw;
    byId("back").onclick = close;
    this.commands = {
      ...this.view.commands,
      Escape: close,
      o: close,
      Delete: withdraw,
      Backspace: withdraw,
    };
  }

  get isOpen() {
    return !byId("context").hidden;
  }

  set isOpen(isOpen) {
    byId("context").hidden = !isOpen;
    byId("judging").hidden = isOpen;
  }

  open(call) {
    const margin = SURROUNDINGS * (call.view.end - call.view.start);
    const view = { ...call.view, start: call.view.start - margin, end: call.view.end + margin };
    return this.view.open(call.recording, view, call);
  }

  close() {
    stop();
    this.isOpen = false;
    return this.onClose();
  }

  judge(verdict) {
    const box = this.view.selected;
    if (!box || verdict === box.verdict) return;
    const send = async (word, undoes) => {
      const { previous } = await post("verdict", { box, verdict: word, undoes });
      await this.view.refresh(box);
      return previous;
    };
    return this.view.perform(async () => {
      const previous = await send(verdict);
      return () => send(previous, verdict);
    });
  }
}
