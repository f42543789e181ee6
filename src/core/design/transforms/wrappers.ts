import { inBoth } from './spelling';
import type { Transform } from './transform';
import { numbersOf } from './value';

// Functions that compute nothing, but say what their input is to the model.

export const asIs: Transform = {
  name: 'I',
  summary: 'arithmetic or a condition, as in I(x ** 2) or I(x > 5)',
  parameters: ['x'],
  apply: (call) => call.value(0),
  spelling: inBoth(
    (call) => call.input(0),
    (call) => call.input(0),
  ),
};

export const offsetTerm: Transform = {
  ...asIs,
  name: 'offset',
  summary: 'a term with coefficient 1',
  apply: (call) => numbersOf(call.numbers(0)),
  isOutermost: true,
  spelling: inBoth(
    (call) => call.numbers(0),
    (call) => call.number(0),
  ),
};

export const asNumeric: Transform = {
  ...asIs,
  name: 'as.numeric',
  summary: 'a condition, a month or an hour as a number',
  apply: (call) => numbersOf(call.numbers(0)),
  spelling: inBoth(
    (call) => call.numbers(0),
    (call) => call.number(0),
  ),
};
