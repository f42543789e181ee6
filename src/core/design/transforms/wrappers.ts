import { pairwise } from './arithmetic';
import { inBoth, type Writer } from './spelling';
import type { Transform } from './transform';
import { numbersOf } from './value';

// Functions that say what their input is to the model.

const firstInput = <Written>(call: Writer<Written>): Written => call.input(0);

export const asIs: Transform = {
  name: 'I',
  summary: 'arithmetic or a condition, as in I(x ** 2) or I(x > 5)',
  parameters: ['x'],
  apply: (call) => call.value(0),
  spelling: inBoth(firstInput, firstInput),
};

export const asNumeric: Transform = {
  name: 'as.numeric',
  summary: 'a condition, a month or an hour as a number',
  parameters: ['x'],
  apply: (call) => numbersOf(call.numbers(0)),
  spelling: inBoth(
    (call) => call.numbers(0),
    (call) => call.number(0),
  ),
};

export const offsetTerm: Transform = {
  ...asNumeric,
  name: 'offset',
  summary: 'a term with coefficient 1',
  isOutermost: true,
};

export const successesAndFailures: Transform = {
  name: 'cbind',
  summary: 'a target of successes and failures',
  parameters: ['successes', 'failures'],
  isOutermost: true,
  apply(call) {
    const successes = call.numbers(0);
    const failures = call.numbers(1);
    // A row with a negative count must stay, to be refused with its line.
    const values = pairwise(successes, failures, (yes, no) =>
      Math.min(yes, no) < 0 ? 0 : (yes + 0 * no) / (yes + no),
    );
    const parts = [
      { name: 'successes', values: successes },
      { name: 'failures', values: failures },
    ];
    return { kind: 'number', values, parts, isTrials: true };
  },
  spelling: inBoth(
    (call) => `(${call.operand(0)} / (${call.operand(0)} + ${call.operand(1)}))`,
    (call) => `(${call.number(0)} / NULLIF(${call.number(0)} + ${call.number(1)}, 0))`,
  ),
};
