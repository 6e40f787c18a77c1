// Ticks at round times and frequencies.

import { element } from "./dom.js";
import { clock } from "./wording.js";

const CLOCK_STEPS = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];
const LABEL_PIXELS = 14;

function roundStep(least) {
  const decade = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((factor) => factor * decade).find((step) => step >= least);
}

const decimalsOf = (step) => Math.max(0, -Math.floor(Math.log10(step) + 1e-9));

// `room` is the share of the axis, at its far end, where a label would not fit.
function ticks(low, high, step, side, room, words) {
  const [made, last] = [[], high - room * (high - low)];
  for (let count = Math.ceil(Math.max(low, 0) / step); count * step <= last; count += 1) {
    const tick = element("span", {}, words(count * step, (count + 1) * step > last));
    tick.style[side] = `${(100 * (count * step - low)) / (high - low)}%`;
    made.push(tick);
  }
  return made;
}

// Time in the recording, or else from `origin`: a close-up has no room for "1:23:45.678".
export function timeTicks({ start, end }, pixels, origin = null) {
  const least = ((end - start) * (origin === null ? 100 : 56)) / pixels;
  const step = (least > 10 && CLOCK_STEPS.find((long) => long >= least)) || roundStep(least);
  if (origin === null && end >= 60) {
    return ticks(start, end, step, "left", LABEL_PIXELS / pixels, (seconds) =>
      clock(seconds, decimalsOf(step)),
    );
  }
  const [scale, unit] = origin !== null && end - start < 1 ? [1000, "ms"] : [1, "s"];
  const words = (seconds, isLast) =>
    (scale * seconds).toFixed(decimalsOf(scale * step)) + (isLast ? ` ${unit}` : "");
  return ticks(start - origin, end - origin, step, "left", LABEL_PIXELS / pixels, words);
}

export function frequencyTicks({ low_hz, high_hz }, pixels) {
  const step = roundStep((high_hz - low_hz) * Math.min(1 / 4.5, 36 / pixels));
  const [scale, unit] = high_hz > 2000 ? [1000, "kHz"] : [1, "Hz"];
  const words = (hz, isLast) =>
    (hz / scale).toFixed(decimalsOf(step / scale)) + (isLast ? ` ${unit}` : "");
  return ticks(low_hz, high_hz, step, "bottom", 0, words);
}
