// Plays one stretch of sound at a time, and moves a playhead with it.

import { download } from "./api.js";

export const MARGIN_SECONDS = 0.2;
let context;
let current = null;

export function stop() {
  const stopped = current;
  current = null;
  stopped?.source?.stop();
  stopped?.plot.movePlayhead(null);
  stopped?.plot.element.classList.remove("playing");
}

export const isPlaying = (plot) => current?.plot === plot;

// Gives the speed in words, once the sound has begun.
export async function play(
  plot,
  { recording, start, end, low_hz, high_hz, speed, margin_seconds },
) {
  stop();
  context ??= new AudioContext();
  const playing = (current = { plot });
  try {
    const question = { recording, start, end, low_hz, high_hz, speed, margin_seconds };
    const response = await download("sound", question);
    const clip = JSON.parse(response.headers.get("Fiveshot-Clip"));
    const buffer = await context.decodeAudioData(await response.arrayBuffer());
    if (current === playing) begin(playing, buffer, clip);
    return clip.words;
  } catch (problem) {
    if (current === playing) stop();
    throw problem;
  }
}

function begin(playing, buffer, { start, speed }) {
  const began = context.currentTime;
  playing.source = new AudioBufferSourceNode(context, { buffer });
  playing.source.onended = () => current === playing && stop();
  playing.source.connect(context.destination);
  playing.source.start();
  context.resume();
  playing.plot.element.classList.add("playing");
  (function follow() {
    if (current !== playing) return;
    playing.plot.movePlayhead(start + speed * (context.currentTime - began));
    requestAnimationFrame(follow);
  })();
}
