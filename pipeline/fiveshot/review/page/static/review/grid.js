// The cards on screen, and which of them the keys act on.

import { byId, element } from "../dom.js";
import { stop } from "../player.js";

export class Grid {
  element = byId("grid");
  cards = [];
  current = null;

  show(cards, current, whenEmpty) {
    this.cards = cards;
    const shown = cards.map((card) => card.element);
    this.element.replaceChildren(...(shown.length ? shown : [element("p.empty", {}, whenEmpty)]));
    this.isBusy = false;
    this.focus(current ?? cards[0] ?? null);
  }

  // While the next batch is on its way, keys must not land on the last one.
  get isBusy() {
    return this.element.ariaBusy === "true";
  }

  set isBusy(isBusy) {
    this.element.ariaBusy = isBusy;
  }

  focus(card, { isQuiet = false } = {}) {
    this.current = card;
    for (const other of this.cards) other.element.ariaCurrent = other === card;
    if (isQuiet || !card) return;
    card.element.scrollIntoView({ block: "nearest" });
    if (byId("autoplay").checked) card.closeUp.play();
    else stop();
  }

  move(across, down) {
    const columns = getComputedStyle(this.element).gridTemplateColumns.split(" ").length;
    const card = this.cards[this.cards.indexOf(this.current) + across + down * columns];
    if (card) this.focus(card);
  }

  // The next card that waits for a verdict, going round.
  nextAfter(card) {
    const at = this.cards.indexOf(card);
    return [...this.cards.slice(at + 1), ...this.cards.slice(0, at)].find((next) => !next.isDone);
  }
}
