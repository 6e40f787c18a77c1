// Which part of a recording is in view, and the gestures that zoom and pan it.

import { followDrag } from "./dragging.js";

const FEWEST_SAMPLES = 200;
const NARROWEST_HZ = 10;

// A range of the same size, if it fits, that lies inside 0 to `most`.
function fitted(low, high, least, most) {
  const size = Math.min(Math.max(high - low, least), most);
  const from = Math.max(0, Math.min((low + high - size) / 2, most - size));
  return [from, from + size];
}

export class Viewport {
  constructor(plot, overview, onChange) {
    Object.assign(this, { plot, onChange });
    const whenOpen = (handle) => (event) => this.whole && handle(event);
    plot.element.addEventListener(
      "wheel",
      whenOpen((event) => this.#turnWheel(event)),
      { passive: false },
    );
    plot.timeAxis.onpointerdown = whenOpen((press) => this.grab(press, "seconds"));
    plot.frequencyAxis.onpointerdown = whenOpen((press) => this.grab(press, "hz"));
    overview.element.onpointerdown = whenOpen((press) => {
      const move = (event) => this.centre(overview.pointAt(event).seconds);
      move(press);
      followDrag(press, { move });
    });
  }

  get seconds() {
    return this.view.end - this.view.start;
  }

  set(change) {
    const wanted = { ...this.view, ...change };
    const shortest = FEWEST_SAMPLES / (2 * this.whole.high_hz);
    const [start, end] = fitted(wanted.start, wanted.end, shortest, this.whole.end);
    const [low_hz, high_hz] = fitted(
      wanted.low_hz,
      wanted.high_hz,
      NARROWEST_HZ,
      this.whole.high_hz,
    );
    this.view = { start, end, low_hz, high_hz };
    this.onChange();
  }

  centre(seconds) {
    this.set({ start: seconds - this.seconds / 2, end: seconds + this.seconds / 2 });
  }

  pan(screens) {
    this.centre(this.view.start + (0.5 + screens) * this.seconds);
  }

  zoomTime(factor, about = this.view.start + this.seconds / 2) {
    const { start, end } = this.view;
    this.set({ start: about + (start - about) / factor, end: about + (end - about) / factor });
  }

  zoomFrequency(factor, about = this.view.low_hz) {
    const [low_hz, high_hz] = [this.view.low_hz, this.view.high_hz].map(
      (hz) => about + (hz - about) / factor,
    );
    this.set({ low_hz, high_hz });
  }

  // Keeps the pressed point under the pointer, along these axes.
  grab(press, ...axes) {
    const held = this.plot.pointAt(press);
    const move = (event) => {
      const under = this.plot.pointAt(event);
      const by = (axis) => (axes.includes(axis) ? held[axis] - under[axis] : 0);
      const { start, end, low_hz, high_hz } = this.view;
      const [seconds, hz] = [by("seconds"), by("hz")];
      this.set({
        start: start + seconds,
        end: end + seconds,
        low_hz: low_hz + hz,
        high_hz: high_hz + hz,
      });
    };
    followDrag(press, { move });
  }

  #turnWheel(event) {
    event.preventDefault();
    const { deltaX, deltaY, shiftKey, altKey, ctrlKey, target } = event;
    const { seconds, hz } = this.plot.pointAt(event);
    // A pinch on a trackpad comes as small steps with Ctrl.
    const factor = Math.exp(-Math.max(-200, Math.min(deltaY * (ctrlKey ? 4 : 1), 200)) / 350);
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
      this.pan((deltaX || deltaY) / this.plot.field.clientWidth);
    } else if (altKey || this.plot.frequencyAxis.contains(target)) {
      this.zoomFrequency(factor, hz);
    } else {
      this.zoomTime(factor, seconds);
    }
  }
}
