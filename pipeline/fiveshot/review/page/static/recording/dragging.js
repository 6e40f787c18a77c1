// One drag of the mouse or a finger, told apart from a click.

const LEAST_PIXELS = 4;

export function followDrag(press, { move, drop, click, cancel }) {
  if (press.button > 1) return;
  press.preventDefault();
  document.activeElement?.blur();
  const listening = new AbortController();
  let hasMoved = false;
  const on = (type, handle) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && handle(event), {
      signal: listening.signal,
    });

  on("pointermove", (event) => {
    const pixels = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    hasMoved ||= pixels >= LEAST_PIXELS;
    if (hasMoved) move(event);
  });
  on("pointerup", (event) => {
    listening.abort();
    (hasMoved ? drop : click)?.(event);
  });
  on("pointercancel", () => {
    listening.abort();
    cancel?.();
  });
}
