// The page of `fiveshot review`: joins its parts to each other and to the keys.

import { get, post } from "./api.js";
import { byId, element } from "./dom.js";
import { settled, undo } from "./history.js";
import { listenForKeys } from "./keys.js";
import { announce } from "./messages.js";
import { Context } from "./review/context.js";
import { Filters } from "./review/filters.js";
import { Judging } from "./review/judging.js";
import { Progress } from "./review/progress.js";
import { Shots } from "./review/shots.js";
import { counted, number } from "./wording.js";

const { result, recordings, labels, page_size, notices } = await get("setup");
const [labelPicker, tabs] = [byId("label"), [...document.querySelectorAll("[data-mode]")]];
const shots = new Shots();
const filters = new Filters(recordings, () => load("browse"));
const progress = new Progress((values) => {
  filters.values = values;
  return load("browse");
});
const onChange = () => progress.update(shots.label);
const open = (card) => card && !judging.grid.isBusy && context.open(card.call);
const judging = new Judging({ shots, pageSize: page_size, onChange, onShow, onOpen: open });
const context = new Context({ shots, onChange, onClose: () => judging.refresh() });

function load(mode) {
  return judging.load({ mode, label: labelPicker.value, ...(mode === "browse" && filters.values) });
}

function onShow({ question, cards, total }) {
  const { mode, label, offset, ...values } = question;
  context.isOpen = false;
  labelPicker.value = label;
  for (const tab of tabs) tab.ariaSelected = tab.dataset.mode === mode;
  for (const part of document.querySelectorAll("[data-for]"))
    part.hidden = !part.dataset.for.includes(mode);
  if (mode !== "browse") return;
  filters.values = values;
  byId("position").textContent = total
    ? `${number(offset + 1)}–${number(offset + cards.length)} of ${number(total)}`
    : "";
  byId("previous").disabled = offset === 0;
  byId("next").disabled = offset + cards.length >= total;
}

async function write() {
  await settled();
  announce("Writing the result…");
  announce(await post("write"));
  return onChange();
}

const judge = (verdict) => () =>
  context.isOpen ? context.judge(verdict) : judging.judge(judging.grid.current, verdict);
const click = (id) => () => byId(id).checkVisibility() && byId(id).click();
const everywhere = {
  y: judge("yes"),
  n: judge("no"),
  u: judge("unsure"),
  1: judge("yes"),
  2: judge("no"),
  3: judge("unsure"),
  z: undo,
  s: () => shots.playNext(),
  w: write,
  "?": click("help"),
};
const inGrid = {
  " ": () => judging.grid.current?.closeUp.toggle(),
  ArrowLeft: () => judging.grid.move(-1, 0),
  ArrowRight: () => judging.grid.move(1, 0),
  ArrowUp: () => judging.grid.move(0, -1),
  ArrowDown: () => judging.grid.move(0, 1),
  o: () => open(judging.grid.current),
  Enter: () => open(judging.grid.current),
  a: click("autoplay"),
  PageUp: click("previous"),
  PageDown: click("next"),
  t: () => load("teach"),
  c: () => load("check"),
  b: () => load("browse"),
};
listenForKeys(() => ({ ...everywhere, ...(context.isOpen ? context.commands : inGrid) }));

document.title = `${result} · fiveshot review`;
byId("result").textContent = result;
byId("notices").hidden = !notices.length;
byId("notices").firstChild.textContent = counted(notices.length, "warning");
byId("notices").append(...notices.map((line) => element("p", {}, line)));
labelPicker.append(...labels.map((label) => new Option(label || "No label", label)));
labelPicker.hidden = labels.every((label) => !label);
labelPicker.disabled = labels.length === 1;
labelPicker.onchange = () => load(judging.batch?.question.mode ?? "teach");
for (const tab of tabs) tab.onclick = () => load(tab.dataset.mode);
byId("previous").onclick = () => judging.turnPage(-1);
byId("next").onclick = () => judging.turnPage(1);
byId("play-shot").onclick = everywhere.s;
byId("undo").onclick = undo;
byId("write").onclick = write;
byId("help").onclick = () => byId("keys").showModal();
byId("close-keys").onclick = () => byId("keys").close();
addEventListener("focus", () => judging.batch && onChange());
load("teach");
