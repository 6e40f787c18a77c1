// The one line that tells the person what went wrong, or what was done.

import { button, element } from "./dom.js";

const MILLISECONDS_TO_NOTICE = 3000;
const MILLISECONDS_PER_LETTER = 70;
const line = element(".message", { role: "alert", hidden: true });
document.body.append(line);
let timer;

function show(text, isProblem) {
  clearTimeout(timer);
  line.replaceChildren(element("span", {}, text), button(".quiet", "Dismiss", "", dismiss));
  line.classList.toggle("problem", isProblem);
  line.hidden = false;
  if (isProblem) return;
  timer = setTimeout(dismiss, MILLISECONDS_TO_NOTICE + MILLISECONDS_PER_LETTER * text.length);
}

const dismiss = () => (line.hidden = true);
export const announce = (text) => show(text, false);

// Nothing fails in silence: any request that is not seen to by its caller ends up here.
addEventListener("unhandledrejection", (event) => {
  if (event.reason?.name !== "Problem") return;
  event.preventDefault();
  show(event.reason.message, true);
});
