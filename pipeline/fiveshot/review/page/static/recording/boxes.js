// The boxes on a plot, and the drags that draw, move and resize them.

import { element } from "../dom.js";
import { followDrag } from "./dragging.js";

const HANDLES = [
  ["start"],
  ["end"],
  ["low_hz"],
  ["high_hz"],
  ["start", "low_hz"],
  ["start", "high_hz"],
  ["end", "low_hz"],
  ["end", "high_hz"],
];
const EDGES = ["start", "end", "low_hz", "high_hz"];
// A flatter drag marks only a stretch of time.
const FLATTEST_PIXELS = 6;
const MOST_SHOWN = 400;

export const isSame = (a, b) =>
  Boolean(a && b) &&
  a.recording === b.recording &&
  a.label.trim() === b.label.trim() &&
  Math.abs(a.start - b.start) + Math.abs(a.end - b.end) < 4e-6;

export class Boxes {
  #layer = element(".boxes");
  #isDragging = false;

  constructor(plot, viewport, { caption, onSelect, onEdit, onClickBeside }) {
    Object.assign(this, { plot, viewport, caption, onSelect, onEdit, onClickBeside });
    plot.field.append(this.#layer);
    plot.field.onpointerdown = (press) => {
      if (!viewport.whole || this.#isDragging) return;
      if (press.shiftKey || press.button === 1) viewport.grab(press, "seconds", "hz");
      else if (press.button === 0) this.#drag(press);
    };
  }

  show(boxes, selected) {
    if (this.#isDragging) return;
    const { start, end } = this.plot.view;
    const seen = boxes.filter((box) => box.end > start && box.start < end);
    this.isCrowded = seen.length > MOST_SHOWN;
    const shown = seen.filter((box) => !this.isCrowded || isSame(box, selected));
    this.#layer.replaceChildren(...shown.map((box) => this.#outline(box, isSame(box, selected))));
  }

  #outline(box, isSelected) {
    const outline = element(".box", { box }, element("span", {}, this.caption(box)));
    outline.classList.toggle("selected", isSelected);
    // Its caption goes above it, if there is room.
    const { low_hz, high_hz } = this.plot.view;
    outline.classList.toggle("tall", (box.high_hz ?? high_hz) > 0.95 * high_hz + 0.05 * low_hz);
    outline.dataset.state = box.state ?? "";
    for (const edges of isSelected ? HANDLES : []) {
      if (edges.every((edge) => box[edge] != null)) {
        outline.append(element(`i.${edges.join(".")}`, { edges }));
      }
    }
    this.plot.place(outline, box);
    return outline;
  }

  #drag(press) {
    const pressed = press.target.closest(".box");
    // Only the selected box moves, so that a call can be drawn over another box.
    const before = pressed?.matches(".selected") ? pressed.box : null;
    const { seconds, hz } = this.plot.pointAt(press);
    const from = before ?? { start: seconds, end: seconds, low_hz: hz, high_hz: hz };
    const edges = before ? (press.target.edges ?? EDGES) : ["end", "high_hz"];
    const outline = before ? pressed : element(".box.selected");

    const dragged = (event) => {
      const now = this.plot.pointAt(event);
      const box = { ...from };
      for (const edge of edges.filter((edge) => from[edge] != null)) {
        box[edge] += edge.endsWith("hz") ? now.hz - hz : now.seconds - seconds;
      }
      const isFlat = !before && Math.abs(event.clientY - press.clientY) < FLATTEST_PIXELS;
      return this.#tidied(box, !isFlat && from.low_hz != null);
    };
    const finish = () => {
      this.#isDragging = false;
      if (before) this.plot.place(outline, before);
      else outline.remove();
    };

    this.#isDragging = true;
    followDrag(press, {
      move: (event) => {
        if (!outline.isConnected) this.#layer.append(outline);
        this.plot.place(outline, dragged(event));
      },
      drop: (event) => {
        const after = dragged(event);
        const isSliver =
          after.end - after.start < this.viewport.seconds / this.plot.field.clientWidth;
        if (isSliver || (after.high_hz === after.low_hz && after.low_hz !== null)) return finish();
        this.#isDragging = false;
        this.onEdit(before, after);
      },
      click: () => {
        finish();
        if (pressed) this.onSelect(pressed.box);
        else this.onClickBeside(seconds);
      },
      cancel: finish,
    });
  }

  // In order, and inside the recording.
  #tidied(box, hasBand) {
    const { whole } = this.viewport;
    const ordered = (pair, most) =>
      pair.map((value) => Math.max(0, Math.min(value, most))).sort((a, b) => a - b);
    const [start, end] = ordered([box.start, box.end], whole.end);
    const [low_hz, high_hz] = hasBand
      ? ordered([box.low_hz, box.high_hz], whole.high_hz)
      : [null, null];
    return { ...box, start, end, low_hz, high_hz };
  }
}
