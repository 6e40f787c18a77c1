// The controls that say what to browse.

import { byId } from "../dom.js";

const DEFAULTS = { kind: "detections", place: "", lowest: 0, highest: 1 };

export class Filters {
  #form = byId("filters");

  constructor(recordings, onChange) {
    const options = recordings.map((name, number) => new Option(name, number));
    for (const option of options) this.#form.elements.place.append(option);
    this.#form.onchange = () => this.#form.reportValidity() && onChange();
    this.#form.onsubmit = (event) => event.preventDefault();
  }

  get values() {
    return Object.fromEntries([...new FormData(this.#form)].filter(([, value]) => value !== ""));
  }

  set values(values) {
    for (const [name, value] of Object.entries({ ...DEFAULTS, ...values })) {
      this.#form.elements[name].value = value;
    }
  }
}
