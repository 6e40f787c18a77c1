const choice = document.getElementById("system");
const player = document.getElementById("player");
const playhead = Object.assign(document.createElement("i"), { className: "playhead" });
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const closeUpOf = (figure) => all("template", figure.closest("section"))[figure.dataset.closeUp];

// The address holds the choice, so that a link, a reload and the back button all keep it.
function showChosen() {
  choice.value = new URLSearchParams(location.hash.slice(1)).get("system");
  if (choice.selectedIndex < 0) choice.selectedIndex = 0;
  for (const part of all("[data-system]")) {
    part.toggleAttribute("hidden", part.dataset.system !== choice.value);
  }
  for (const row of all("[data-choice]")) {
    row.classList.toggle("chosen", row.dataset.choice === choice.value);
  }
  const shown = all("[data-f]:not([hidden])").sort((a, b) => a.dataset.f - b.dataset.f);
  document.getElementById("recordings").append(...shown.map((part) => part.closest("section")));
  for (const figure of shown.flatMap((part) => all("figure:not(:has(img))", part))) {
    figure.querySelector(".plot").append(closeUpOf(figure).content.cloneNode(true));
  }
}

// A close-up and the pin on its bar.
function pairOf(element) {
  const numbered = element.closest("[data-number]");
  if (!numbered) return [];
  return all(`[data-number="${numbered.dataset.number}"]`, numbered.closest("[data-system]"));
}

function light({ target }) {
  for (const element of all(".lit")) element.classList.remove("lit");
  for (const element of pairOf(target)) element.classList.add("lit");
}

function play(figure) {
  const { sound, heard, seen } = closeUpOf(figure).dataset;
  const [[from, to], [left, right]] = [heard, seen].map((pair) => pair.split(" ").map(Number));
  player.src = sound;
  player.play().catch((error) => {
    document.getElementById("problem").hidden = error.name === "AbortError";
  });
  figure.querySelector(".plot").append(playhead);
  player.onplaying = function follow() {
    const seconds = from + ((to - from) * player.currentTime) / player.duration;
    playhead.style.left = `${(100 * (seconds - left)) / (right - left)}%`;
    playhead.hidden = player.paused || seconds < left || seconds > right;
    if (!player.paused && figure.contains(playhead)) requestAnimationFrame(follow);
  };
}

choice.addEventListener("change", () => {
  location.hash = new URLSearchParams({ system: choice.value });
});
addEventListener("hashchange", showChosen);
// Not pointerover, which also fires when a pin scrolls another close-up under a resting pointer.
addEventListener("pointermove", light);
addEventListener("focusin", light);
addEventListener("click", ({ target }) => {
  if (!target.matches(".play, .pin")) return;
  const [, figure] = pairOf(target);
  figure.scrollIntoView({ block: "nearest" });
  light({ target });
  play(figure);
});
showChosen();
