// Building elements. Strings become text nodes, so a name or a label is never read as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = Object.assign(document.createElement(name || "div"), properties);
  made.classList.add(...classes);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

export function button(classes, text, key, onclick) {
  const hint = key && element("kbd", { ariaHidden: "true" }, key);
  return element(`button${classes}`, { type: "button", onclick }, text, hint);
}
