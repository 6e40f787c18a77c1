// One call in a plot of its own, which plays when it is clicked.

import { element } from "./dom.js";
import { isPlaying, MARGIN_SECONDS, play, stop } from "./player.js";
import { Plot } from "./plot.js";

export class CloseUp {
  #plot = new Plot({ isCloseUp: true });

  // `band` sets the speed of playback.
  constructor(call, band) {
    Object.assign(this, { call, band, element: this.#plot.element });
    const span = element("i.span");
    this.#plot.show(call.recording, call.view);
    this.#plot.place(span, { start: call.start, end: call.end });
    this.#plot.field.append(span);
    Object.assign(this.#plot.field, { title: "Click to listen", onclick: () => this.toggle() });
  }

  play() {
    return play(this.#plot, { ...this.call, ...this.band, margin_seconds: MARGIN_SECONDS });
  }

  toggle() {
    return isPlaying(this.#plot) ? stop() : this.play();
  }
}
