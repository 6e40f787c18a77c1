// The strip that shows what the verdicts have changed.

import { get } from "../api.js";
import { byId, element } from "../dom.js";
import { counted, number, percent } from "../wording.js";

export class Progress {
  #wanted = null;
  #isLoading = false;

  // `onBrowse` gets the filters that show what was clicked.
  constructor(onBrowse) {
    this.onBrowse = onBrowse;
    for (const kind of ["gained", "dropped", "yes", "no", "unsure"]) {
      byId(`count-${kind}`).onclick = () => onBrowse({ kind });
    }
  }

  // Quick verdicts share one request.
  async update(label) {
    this.#wanted = { label };
    if (this.#isLoading) return;
    this.#isLoading = true;
    try {
      for (let asked; asked !== this.#wanted;)
        this.#show(await get("progress", (asked = this.#wanted)));
    } finally {
      this.#isLoading = false;
    }
  }

  #show({ counts, histogram, threshold, precision, advice, is_written }) {
    const verdicts = counts.yes + counts.no + counts.unsure;
    byId("detections").textContent = counted(counts.detections, "detection");
    byId("count-gained").textContent = `${number(counts.gained)} gained`;
    byId("count-dropped").textContent = `${number(counts.dropped)} dropped`;
    byId("verdicts").textContent = counted(verdicts, "verdict");
    for (const kind of ["yes", "no", "unsure"]) {
      byId(`count-${kind}`).textContent = `${number(counts[kind])} ${kind}`;
    }
    byId("write").classList.toggle("primary", !is_written);
    this.#showHistogram(histogram, threshold);
    this.#showAdvice(advice);
    this.#showPrecision(precision);
  }

  #showAdvice({ step, text }) {
    const next = {
      teach: document.querySelector("[data-mode=teach]"),
      sample: document.querySelector("[data-mode=check]"),
      stop: byId("write"),
    }[step];
    byId("advice").textContent = text;
    Object.assign(byId("follow"), {
      textContent: `${next.firstChild.textContent} →`,
      hidden: next.ariaSelected === "true",
      onclick: () => next.click(),
    });
  }

  #showHistogram({ now, first }, threshold) {
    // Most candidates are hopeless, and would flatten the rest.
    const height = (count) => percent(Math.sqrt(count / Math.max(1, ...now, ...first)));
    const bars = now.map((count, i) => {
      const [lowest, highest] = [i / now.length, (i + 1) / now.length];
      const kind = highest > threshold ? "detections" : "doubtful";
      const title = `Confidence ${lowest} to ${highest}: ${number(count)} now, ${number(first[i])} at first`;
      const [filled, outline] = [element("i.now"), element("i.first")];
      filled.style.height = height(count);
      outline.style.height = height(first[i]);
      const onclick = () => this.onBrowse({ kind, lowest, highest });
      return element(`span.${kind}`, { title, onclick }, filled, outline);
    });
    byId("histogram").replaceChildren(...bars);
  }

  #showPrecision(precision) {
    byId("precision").textContent =
      `Precision ${precision ? percent(precision.estimate) : "not checked"}`;
    byId("interval").hidden = !precision;
    byId("precision-note").textContent = precision
      ? `95% interval ${percent(precision.low)} to ${percent(precision.high)}, from ${number(precision.checked)} at random`
      : "Judge a random sample to find out";
    if (!precision) return;
    for (const name of ["low", "estimate", "high"]) {
      byId("interval").style.setProperty(`--${name}`, percent(precision[name]));
    }
  }
}
