import * as fc from "fast-check";
import { expect, test } from "vitest";
import { RequestSequence } from "../../www/engine/request-sequence";

/** A permutation of the indices of up to 12 requests. */
const completionOrders = fc.integer({ min: 1, max: 12 }).chain((count) => {
  const indices = Array.from({ length: count }, (_, index) => index);
  return fc.shuffledSubarray(indices, { minLength: count });
});

test("a response is accepted if and only if no later request's response came before it", () => {
  const property = fc.property(completionOrders, (order) => {
    const sequence = new RequestSequence();
    const tickets = order.map(() => sequence.startRequest());
    const accepted = order.filter((index) => tickets[index].tryAccept());
    const runningMaxima = order.filter((index, position) => index === Math.max(...order.slice(0, position + 1)));
    expect(accepted).toEqual(runningMaxima);
  });
  fc.assert(property, { seed: 1 });
});

test("only the most recently started request is the latest, even after its response", () => {
  const sequence = new RequestSequence();
  const first = sequence.startRequest();
  expect(first.isLatest()).toBe(true);
  const second = sequence.startRequest();
  second.tryAccept();
  expect([first.isLatest(), second.isLatest()]).toEqual([false, true]);
});

test("cancelAll makes the started requests stale, and does not affect the next one", () => {
  const sequence = new RequestSequence();
  const cancelled = sequence.startRequest();
  sequence.cancelAll();
  expect([cancelled.isLatest(), cancelled.tryAccept()]).toEqual([false, false]);
  const next = sequence.startRequest();
  expect([next.isLatest(), next.tryAccept()]).toEqual([true, true]);
});
