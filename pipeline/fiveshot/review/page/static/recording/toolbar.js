// The controls above and below a recording. Every one has a key too.

import { button, element } from "../dom.js";

export class Toolbar {
  #speed = element("select", { ariaLabel: "Speed of playback" });
  #automatic = new Option("Automatic speed", "");
  status = element("span.status");

  constructor(commands) {
    const icon = (text, name, key, command) =>
      Object.assign(button(".icon", text, "", command), {
        title: `${name} (${key})`,
        ariaLabel: name,
      });
    const group = (name, ...controls) =>
      element(".group", {}, name && element("span", {}, name), ...controls);
    this.element = element(
      ".toolbar",
      {},
      group("", button("", "Play", "Space", commands[" "]), this.#speed),
      group(
        "Time",
        icon("‹", "Earlier", "←", commands.ArrowLeft),
        icon("›", "Later", "→", commands.ArrowRight),
        icon("−", "Zoom out", "−", commands["-"]),
        icon("+", "Zoom in", "+", commands["+"]),
      ),
      group(
        "Frequency",
        icon("−", "More frequencies", "↓", commands.ArrowDown),
        icon("+", "Fewer frequencies", "↑", commands.ArrowUp),
      ),
      group("", button("", "Show all", "0", commands[0])),
    );
  }

  // Null leaves it to the band of what is played.
  get speed() {
    return Number(this.#speed.value) || null;
  }

  offerSpeeds(speeds) {
    if (this.#speed.length) return;
    this.#speed.append(
      this.#automatic,
      ...speeds.map(([speed, words]) => new Option(`Play ${words}`, speed)),
    );
  }

  tellSpeed(words) {
    if (!this.speed) this.#automatic.text = `Automatic: ${words}`;
  }
}
