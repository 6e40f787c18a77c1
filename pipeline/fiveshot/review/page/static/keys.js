// Single keys as commands.

const MAY_REPEAT = /^(Arrow|[-+=]$)/;

// `current` gives the table of commands that applies at the moment.
export function listenForKeys(current) {
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const { target } = event;
    if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
    if (document.querySelector("dialog[open]")) return;
    if (target.matches("input:not([type=checkbox]), select")) {
      if (key === "Escape") target.blur();
      return;
    }
    if (target.matches("button, input") && [" ", "Enter"].includes(key)) return;
    const command = current()[key];
    if (!command) return;
    event.preventDefault();
    // A key that is held down must not judge a whole batch.
    if (!event.repeat || MAY_REPEAT.test(key)) command();
  });

  // After the mouse has used a control, the keys are commands again.
  addEventListener(
    "click",
    ({ target, detail }) => detail && target.closest("button, [type=checkbox]")?.blur(),
  );
  addEventListener("change", ({ target }) => target.matches("select") && target.blur());
}
