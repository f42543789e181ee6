import { limits } from '../../base/limits';
import { range } from '../../linalg/vector';
import { asLevels } from './categories';
import type { Transform } from './transform';
import { levelsOf, numbersOf } from './value';

export const duration: Transform = {
  name: 'Surv',
  summary: 'a duration and whether it ended, as in Surv(time, event) or Surv(start, stop, event)',
  parameters: ['time', 'event', '...'],
  isOutermost: true,
  apply(call) {
    if (call.inputCount > 3) call.fail('Write Surv(time, event), or Surv(start, stop, event).');
    const ended = call.value(call.inputCount - 1);
    const stops = call.numbers(call.inputCount - 2);
    const starts = call.inputCount > 2 ? call.numbers(0) : new Float64Array(stops.length);
    const events =
      ended.kind === 'number'
        ? ended.values
        : new Float64Array(ended.codes).map((code) => (code < ended.levels.length ? code : NaN));
    return {
      ...numbersOf(stops.map((stop, row) => stop + 0 * starts[row] + 0 * events[row])),
      parts: [
        { name: 'start', values: starts },
        { name: 'event', values: events },
      ],
      isDuration: true,
      eventLevels: ended.kind === 'factor' ? ended.levels : undefined,
    };
  },
  // A script takes this for whether a row has it.
  spelling: {
    r: (call) => `ifelse(complete.cases(${call.inputs.map((at) => call.input(at).text).join(', ')}), 1, NA)`,
  },
};

export const strata: Transform = {
  name: 'strata',
  summary: 'in a Cox model, a category whose levels each have a baseline of their own',
  parameters: ['x', '...'],
  isOutermost: true,
  apply(call) {
    return range(call.inputCount)
      .map((input) => asLevels(call.value(input)))
      .reduce((a, b) => {
        if (a.levels.length * b.levels.length > limits.levels) call.fail('These make too many strata.');
        const names = a.levels.flatMap((first) => b.levels.map((second) => `${first}, ${second}`));
        return levelsOf(names, a.codes.length, (row) =>
          b.codes[row] < b.levels.length ? a.codes[row] * b.levels.length + b.codes[row] : -1,
        );
      });
  },
  spelling: {
    r(call) {
      const texts = call.inputs.map((input) => call.relabel(input, asLevels(call.value(input)).levels).text);
      return { text: `as.character(interaction(${texts.join(', ')}, sep = ", "))`, kind: 'text' };
    },
  },
};
