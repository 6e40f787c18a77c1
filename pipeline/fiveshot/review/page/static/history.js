// What the person did, in order, so that each step is saved after the last and can be undone.

import { announce } from "./messages.js";

const undoings = [];
let queue = Promise.resolve();

// Async, so that a failure reaches the caller as a promise that the queue has not caught.
async function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

// `step` does the work, and returns a function that takes it back.
export const perform = (step) => inTurn(async () => undoings.push(await step()));

export const undo = () =>
  inTurn(() => (undoings.length ? undoings.pop()() : announce("There is nothing to undo.")));

export const settled = () => queue;
