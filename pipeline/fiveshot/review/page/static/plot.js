// A spectrogram with axes. A view is { start, end, low_hz, high_hz }, as is anything placed on it.

import { download } from "./api.js";
import { frequencyTicks, timeTicks } from "./axes.js";
import { element } from "./dom.js";

const MOST_PIXELS = 2400;

export class Plot {
  #picture = element("img", { alt: "Spectrogram", draggable: false });
  #trouble = element("p.trouble", { hidden: true });
  #playhead = element("i.playhead", { hidden: true });
  #pictured = null;
  #isLoading = false;

  constructor({ isCloseUp = false } = {}) {
    this.isCloseUp = isCloseUp;
    this.field = element(".field", {}, this.#picture, this.#trouble, this.#playhead);
    this.timeAxis = element(".time-axis");
    this.frequencyAxis = element(".frequency-axis");
    this.element = element(".plot", {}, this.frequencyAxis, this.field, this.timeAxis);
    this.#picture.hidden = true;
    new ResizeObserver(() => this.#draw()).observe(this.field);
  }

  show(recording, view) {
    if (recording !== this.recording) this.#picture.hidden = true;
    Object.assign(this, { recording, view });
    this.#draw();
  }

  // Without frequencies, a thing is as tall as the plot.
  place(thing, { start, end, low_hz, high_hz }) {
    const { view } = this;
    const [seconds, band] = [view.end - view.start, view.high_hz - view.low_hz];
    const [low, high] = [low_hz ?? view.low_hz, high_hz ?? view.high_hz];
    Object.assign(thing.style, {
      left: `${(100 * (start - view.start)) / seconds}%`,
      width: `${(100 * (end - start)) / seconds}%`,
      bottom: `${(100 * (low - view.low_hz)) / band}%`,
      height: `${(100 * (high - low)) / band}%`,
    });
  }

  pointAt({ clientX, clientY }) {
    const { left, bottom, width, height } = this.field.getBoundingClientRect();
    const { start, end, low_hz, high_hz } = this.view;
    return {
      seconds: start + ((end - start) * (clientX - left)) / width,
      hz: low_hz + ((high_hz - low_hz) * (bottom - clientY)) / height,
    };
  }

  // Null hides it.
  movePlayhead(seconds) {
    this.#playhead.hidden = seconds === null;
    if (seconds !== null) this.place(this.#playhead, { start: seconds, end: seconds });
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.field;
    if (!this.view || width < 8 || height < 8) return;
    const origin = this.isCloseUp ? this.view.start : null;
    this.timeAxis.replaceChildren(...timeTicks(this.view, width, origin));
    this.frequencyAxis.replaceChildren(...frequencyTicks(this.view, height));
    // The last picture is stretched into place until the right one comes.
    if (this.#pictured) this.place(this.#picture, this.#pictured);
    const scale = Math.min(devicePixelRatio, 1.5, MOST_PIXELS / Math.max(width, height));
    const size = { width: Math.round(scale * width), height: Math.round(scale * height) };
    const wanted = { recording: this.recording, ...this.view, ...size };
    if (!this.#isLoading && JSON.stringify(wanted) !== JSON.stringify(this.#pictured)) {
      this.#load(wanted);
    }
  }

  async #load(wanted) {
    this.#isLoading = true;
    try {
      const address = URL.createObjectURL(await (await download("picture", wanted)).blob());
      const picture = Object.assign(this.#picture.cloneNode(), { src: address });
      await picture.decode();
      URL.revokeObjectURL(address);
      picture.hidden = wanted.recording !== this.recording;
      this.#picture.replaceWith(picture);
      this.#picture = picture;
      this.#trouble.hidden = true;
    } catch (problem) {
      Object.assign(this.#trouble, { textContent: problem.message, hidden: false });
      this.#picture.hidden = true;
    }
    this.#pictured = wanted;
    this.#isLoading = false;
    this.#draw();
  }
}
