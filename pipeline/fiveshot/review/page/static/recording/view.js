// A whole recording to zoom, pan, listen to and draw on. Both pages use it.

import { get, post } from "../api.js";
import { element } from "../dom.js";
import { perform, undo } from "../history.js";
import { isPlaying, MARGIN_SECONDS, play, stop } from "../player.js";
import { Plot } from "../plot.js";
import { clock, duration, hertz } from "../wording.js";
import { Boxes, isSame } from "./boxes.js";
import { Toolbar } from "./toolbar.js";
import { Viewport } from "./viewport.js";

// At first sight, about this much is in view: a few calls of whatever the recorder was set for.
const FIRST_SAMPLES = 600_000;
const FIRST_SECONDS = 120;
const HINT = "Drag to draw a box. Scroll to zoom. Drag an axis, or the strip below, to move.";

export class RecordingView {
  #plot = new Plot();
  #overview = new Plot();
  #lens = element("i.lens");
  #dots = element(".dots");
  #cursor = element("i.cursor", { hidden: true });
  #viewport = new Viewport(this.#plot, this.#overview, () => this.#draw());
  #boxes = [];
  #cursorSeconds = null;
  selected = null;

  commands = {
    " ": () => this.#togglePlay(),
    ArrowLeft: () => this.#viewport.pan(-0.4),
    ArrowRight: () => this.#viewport.pan(0.4),
    ArrowUp: () => this.#viewport.zoomFrequency(1.5),
    ArrowDown: () => this.#viewport.zoomFrequency(1 / 1.5),
    "+": () => this.#zoom(2),
    "=": () => this.#zoom(2),
    "-": () => this.#zoom(1 / 2),
    0: () => this.#viewport.set(this.#viewport.whole),
    Escape: () => this.select(null),
    z: undo,
  };

  // The page says what its boxes are: `fetchBoxes(recording)`, `caption(box)`, `complete(box)`
  // for one that was just drawn or moved, and perhaps a `band()` to listen by. It hears of
  // `onSelect(box)`, and of `onOpen()`, which an undo may cause too.
  constructor(page) {
    this.page = page;
    this.toolbar = new Toolbar(this.commands);
    this.layer = new Boxes(this.#plot, this.#viewport, {
      ...page,
      onSelect: (box) => this.select(box),
      onEdit: (before, after) =>
        this.edit(before, page.complete({ ...after, recording: this.recording })),
      onClickBeside: (seconds) => {
        this.#cursorSeconds = seconds;
        this.select(null);
      },
    });
    this.#plot.field.append(this.#cursor);
    this.#overview.field.append(this.#dots, this.#lens);
    this.#plot.element.classList.add("main");
    this.#overview.element.classList.add("overview");
    const { element: controls, status } = this.toolbar;
    this.element = element(
      ".recording",
      {},
      controls,
      this.#plot.element,
      status,
      this.#overview.element,
    );
  }

  async open(recording, view = null, selected = null) {
    stop();
    const opening = (this.opening = get("recording", { recording }));
    const facts = await opening;
    if (opening !== this.opening) return;
    const { whole } = facts;
    Object.assign(this, { recording, facts, selected });
    this.#boxes = this.#boxes.filter((box) => box.recording === recording);
    this.#cursorSeconds = null;
    this.#viewport.whole = whole;
    this.toolbar.offerSpeeds(facts.speeds);
    const end = Math.min(FIRST_SECONDS, FIRST_SAMPLES / (2 * whole.high_hz));
    this.page.onOpen();
    this.#viewport.set(view ?? { ...whole, end });
    await this.refresh();
  }

  async refresh(selected = this.selected) {
    const { recording } = this;
    const boxes = await this.page.fetchBoxes(recording);
    if (recording !== this.recording) return;
    this.#boxes = boxes;
    const pixel = this.facts.whole.end / 2000;
    const shown = boxes.filter((box) => !["no", "doubtful"].includes(box.state));
    const times = new Set(shown.map((box) => pixel * Math.round(box.start / pixel)));
    this.#dots.replaceChildren(
      ...[...times].map((start) => {
        const dot = element("i");
        this.#overview.place(dot, { start, end: start });
        return dot;
      }),
    );
    this.select(boxes.find((box) => isSame(box, selected)) ?? null);
  }

  select(box) {
    this.selected = box;
    this.page.onSelect(box);
    this.#draw();
  }

  edit(before, after) {
    const send = async (from, to) => {
      try {
        return await post("edit", { before: from, after: to });
      } finally {
        await this.refresh(to).catch(() => this.#draw());
      }
    };
    return this.perform(async () => {
      const stored = await send(before, after);
      return () => send(stored, before);
    });
  }

  // An undo comes back to where the step was taken, so that it is seen.
  perform(step) {
    const [{ recording }, { view }] = [this, this.#viewport];
    return perform(async () => {
      const takeBack = await step();
      return async () => {
        await takeBack();
        await this.open(recording, view, this.selected);
      };
    });
  }

  #zoom(factor) {
    const { start, end } = this.#viewport.view;
    const about = this.selected
      ? (this.selected.start + this.selected.end) / 2
      : this.#cursorSeconds;
    this.#viewport.zoomTime(factor, about > start && about < end ? about : undefined);
  }

  #draw() {
    const { view } = this.#viewport;
    if (!view) return;
    this.#plot.show(this.recording, view);
    this.#overview.show(this.recording, { ...view, start: 0, end: this.facts.whole.end });
    this.#overview.place(this.#lens, { start: view.start, end: view.end });
    this.#cursor.hidden = this.#cursorSeconds === null || Boolean(this.selected);
    this.#plot.place(this.#cursor, { start: this.#cursorSeconds, end: this.#cursorSeconds });
    this.layer.show(this.#boxes, this.selected);
    this.toolbar.status.textContent = this.#describe();
  }

  #describe() {
    if (this.selected) {
      const { start, end, low_hz, high_hz } = this.selected;
      const band = low_hz == null ? "" : `, ${hertz(low_hz)} to ${hertz(high_hz)}`;
      return `${duration(end - start)} from ${clock(start, 3)}${band}. Drag the box or its edges to correct it.`;
    }
    if (this.#viewport.seconds > this.facts.sampled_above_seconds) {
      return "So wide a view shows only samples of the sound. Zoom in to see every call.";
    }
    if (this.layer.isCrowded) return "There are too many boxes here to draw. Zoom in to see them.";
    return [...this.facts.notices, HINT].join(" · ");
  }

  // The selected box, or else what is in view, from the cursor on.
  async #togglePlay() {
    if (isPlaying(this.#plot)) return stop();
    const { view } = this.#viewport;
    const cursor = this.#cursorSeconds;
    const stretch = this.selected
      ? { ...this.selected, margin_seconds: MARGIN_SECONDS }
      : { start: cursor > view.start && cursor < view.end ? cursor : view.start, end: view.end };
    // With no call to go by: calls lie in the lower half of what a recorder takes.
    const lowerHalf = { low_hz: view.low_hz, high_hz: (view.low_hz + view.high_hz) / 2 };
    const boxed = [this.selected, ...this.#boxes].find((box) => box?.low_hz != null);
    const { low_hz, high_hz } = this.page.band?.() ?? boxed ?? lowerHalf;
    const question = {
      ...stretch,
      recording: this.recording,
      low_hz,
      high_hz,
      speed: this.toolbar.speed,
    };
    this.toolbar.tellSpeed(await play(this.#plot, question));
  }
}
