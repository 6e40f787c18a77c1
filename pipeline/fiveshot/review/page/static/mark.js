// The page of `fiveshot mark`: a recording, and the shots drawn on it so far.

import { get } from "./api.js";
import { CloseUp } from "./close-up.js";
import { button, byId, element } from "./dom.js";
import { undo } from "./history.js";
import { listenForKeys } from "./keys.js";
import { isSame } from "./recording/boxes.js";
import { RecordingView } from "./recording/view.js";
import { clock, counted } from "./wording.js";

const ENOUGH = 5;
const MOST_SHOWN = 30;
const setup = await get("setup");
const [picker, label] = [byId("picker"), byId("label")];
let thumbnails = new Map();

const view = new RecordingView({
  caption: (box) => box.label,
  complete: (box) => ({ label: label.value, ...box }),
  onOpen: () => (picker.value = view.recording),
  async fetchBoxes(recording) {
    const marks = await get("marks");
    listMarks(marks);
    return marks.filter((mark) => mark.recording === recording);
  },
  onSelect(box) {
    byId("delete").disabled = !box;
    byId("labelling").textContent = box ? "Label this box" : "Label new boxes";
    if (box && document.activeElement !== label) label.value = box.label;
    for (const shown of thumbnails.values())
      shown.classList.toggle("current", isSame(shown.mark, box));
  },
});

function thumbnail(mark) {
  const band = mark.low_hz === null ? mark.view : mark;
  const closeUp = new CloseUp(mark, { low_hz: band.low_hz, high_hz: band.high_hz });
  const caption = element(
    "figcaption",
    {},
    element("span.name", {}, mark.label),
    clock(mark.start, 2),
  );
  const show = button(".quiet", "Show", "", () => {
    const margin = 2 * (mark.end - mark.start);
    return view.open(
      mark.recording,
      { ...mark.view, start: mark.view.start - margin, end: mark.view.end + margin },
      mark,
    );
  });
  caption.append(show);
  return element("figure.shot", { mark }, closeUp.element, caption);
}

function listMarks(marks) {
  const latest = marks
    .slice(-MOST_SHOWN)
    .reverse()
    .map((mark) => [JSON.stringify(mark), mark]);
  thumbnails = new Map(latest.map(([key, mark]) => [key, thumbnails.get(key) ?? thumbnail(mark)]));
  byId("shots").replaceChildren(...thumbnails.values());
  const labels = new Map();
  for (const mark of marks) labels.set(mark.label, (labels.get(mark.label) ?? 0) + 1);
  const tally = [...labels].map(([text, count]) => `${count} ${text || "without a label"}`);
  byId("tally").textContent =
    labels.size > 1 ? `${tally.join(", ")}. Each label is a sound of its own.` : "";
  byId("labels").replaceChildren(...[...labels.keys()].map((text) => new Option(text)));
  byId("count").textContent = marks.length ? counted(marks.length, "shot") : "No shots yet";
  byId("saved").textContent = marks.length ? `Saved in ${setup.table}` : "";
  byId("advice").hidden = Math.max(...labels.values()) >= ENOUGH;
  byId("next").hidden = !byId("advice").hidden;
}

const remove = () => view.selected && view.edit(view.selected, null);

label.onchange = () => {
  if (view.selected) view.edit(view.selected, { ...view.selected, label: label.value.trim() });
};
label.onkeydown = (event) => event.key === "Enter" && label.blur();
picker.append(...setup.recordings.map((name, number) => new Option(name, number)));
picker.disabled = setup.recordings.length === 1;
picker.onchange = () =>
  view.open(Number(picker.value)).catch((problem) => {
    picker.value = view.recording ?? picker.value;
    throw problem;
  });
byId("delete").onclick = remove;
byId("undo").onclick = undo;
byId("command").textContent = setup.next_command;
byId("stage").append(view.element);
listenForKeys(() => ({
  ...view.commands,
  Delete: remove,
  Backspace: remove,
  l: () => label.select(),
}));
addEventListener("focus", () => view.facts && view.refresh());
view.open(0);
