// Batches of candidates, and the verdicts on them.

import { get, post } from "../api.js";
import { perform, settled } from "../history.js";
import { Card } from "./card.js";
import { Grid } from "./grid.js";

const EMPTY = {
  teach: "Every candidate has a verdict.",
  check: "No detection is left to sample.",
  browse: "Nothing matches these filters.",
};

export class Judging {
  grid = new Grid();
  // What was asked for (mode, label, filters, offset), its cards, and how many there are in all.
  batch = null;
  #latest = null;

  constructor({ shots, pageSize, onShow, onChange, onOpen }) {
    Object.assign(this, { shots, pageSize, onShow, onChange, onOpen });
  }

  async load(question) {
    const asked = (this.#latest = { offset: 0, ...question });
    this.grid.isBusy = true;
    try {
      await settled();
      await this.shots.show(asked.label);
      const { calls, total, offset } = await get("batch", asked);
      if (asked !== this.#latest) return;
      const cards = calls.map((call) => this.#card(call, asked));
      this.#show({ question: { ...asked, offset }, cards, total });
    } finally {
      if (asked === this.#latest) this.grid.isBusy = false;
    }
  }

  // Brings the cards up to date with what was done in the recording view.
  async refresh() {
    await settled();
    const { batch } = this;
    await this.#update(batch);
    if (batch !== this.batch || !this.grid.current?.isDone) return;
    const next = this.grid.nextAfter(this.grid.current);
    return next ? this.grid.focus(next) : this.turnPage(1);
  }

  // A judged card leaves the list that is browsed, and the rest move up.
  turnPage(direction) {
    const { question, cards } = this.batch;
    const step = direction > 0 ? cards.filter((card) => !card.isDone).length : -this.pageSize;
    return this.load({ ...question, offset: Math.max(0, question.offset + step) });
  }

  async judge(card, verdict) {
    if (!card || this.grid.isBusy) return;
    const [{ batch }, before] = [this, card.verdict];
    const saved = verdict !== before && this.#save(batch, card, verdict);
    const next = this.grid.nextAfter(card);
    if (next) this.grid.focus(next);
    else this.grid.isBusy = true;
    try {
      await saved;
    } catch (problem) {
      card.verdict = before;
      this.#show(batch, card);
      throw problem;
    }
    // An undo may have come in the meantime.
    await settled();
    if (!next && batch === this.batch && this.grid.isBusy) await this.turnPage(1);
    else this.onChange();
  }

  #save(batch, card, verdict) {
    const { call } = card;
    const send = (word, undoes) => post("verdict", { box: call, verdict: word, undoes });
    card.verdict = verdict;
    return perform(async () => {
      const { previous } = await send(verdict);
      return async () => {
        await send(previous, verdict);
        await this.#update(batch);
        this.#latest = null;
        await this.shots.show(batch.question.label);
        this.#show(batch, card);
      };
    });
  }

  async #update({ cards }) {
    const calls = await post("current", { boxes: cards.map((card) => card.call) });
    cards.forEach((card, i) => card.update(calls[i]));
  }

  #show(batch, current) {
    this.batch = batch;
    this.onShow(batch);
    this.grid.show(batch.cards, current, EMPTY[batch.question.mode]);
    this.onChange();
  }

  #card(call, { mode }) {
    return new Card(call, {
      band: this.shots.band,
      // The detector's opinion would sway a check of the detector.
      showsConfidence: mode !== "check",
      onJudge: (card, verdict) => this.judge(card, verdict),
      onOpen: this.onOpen,
      onPress: (card) => this.grid.focus(card, { isQuiet: true }),
    });
  }
}
