import { literalsOf } from '../../formula/literal';
import { addScaled } from '../../linalg/vector';
import type { Code, Helper } from './spelling';
import type { Call, Transform } from './transform';
import { numbersOf } from './value';

// Functions of a column at other times.

const mostLags = 400;

/** `weightsAt` gives one column from its distance in steps. */
function overTime(name: string, summary: string, weightsAt: (distance: number) => [number, number][]): Transform {
  const columnsOf: NonNullable<Transform['overTime']> = (call) => {
    const option = call.option('k');
    const distances = option ? literalsOf(option) : [1];
    const rule = `The steps must be whole numbers, as in ${name}(x, 2) or ${name}(x, 1:3), and ${mostLags} at most.`;
    if (!distances.every(Number.isInteger) || distances.length > mostLags) call.fail(rule, 'k');
    return distances.map((distance) => ({ name: String(distance), weights: weightsAt(Number(distance)) }));
  };
  return {
    name,
    summary,
    parameters: ['x'],
    options: ['k|n'],
    menu: { title: name, type: 'number', isAdded: true, needsTime: true },
    overTime: columnsOf,
    apply(call) {
      const columns = columnsOf(call);
      const [[steps], other] = columns[0].weights;
      if (columns.length === 1 && !other) return call.earlier(0, steps);
      const blank = (): Float64Array => new Float64Array(call.numbers(0).length);
      const parts = columns.map((column) => {
        const values = blank();
        for (const [back, weight] of column.weights) addScaled(values, numbersIn(call, back), weight);
        return { name: column.name, values };
      });
      if (parts.length === 1) return numbersOf(parts[0].values);
      return { ...numbersOf(parts.reduce((total, { values }) => addScaled(total, values), blank())), parts };
    },
    spelling: {
      r(call) {
        const isPlain = call.value(0).kind === 'factor' && name !== 'diff';
        const at = (steps: number): string =>
          `${call.define(rEarlier)}(${isPlain ? call.texts(0) : call.number(0)}, ${steps}, .row)`;
        const columns = columnsOf({ option: call.option, fail: () => undefined as never }).map(({ weights }) =>
          weights.length > 1 ? `(${weights.map(([steps]) => at(steps)).join(' - ')})` : at(weights[0][0]),
        );
        const isCondition = call.input(0).isCondition && name !== 'diff';
        if (columns.length === 1) return { text: columns[0], kind: isPlain ? 'text' : 'number', isCondition };
        const along: Code = { text: `I(${columns.join(' + ')})`, kind: 'number' };
        return { text: `cbind(${columns.join(', ')})`, kind: 'number', along };
      },
    },
  };
}

function numbersIn(call: Call, steps: number): Float64Array {
  const value = call.earlier(0, steps);
  return value.kind === 'number'
    ? value.values
    : call.fail(`${call.label(0)} is a category, so it takes one lag at a time.`);
}

const rEarlier: Helper = {
  name: 'earlier',
  r: (name) => `# x in the same unit so many steps before each of these rows. It looks at all rows of the file.
${name} <- function(x, steps, rows) {
  before <- match(paste(timeline$.unit, timeline$.step - steps), paste(timeline$.unit, timeline$.step))
  before[is.na(timeline$.unit) | is.na(timeline$.step)] <- NA
  eval(substitute(x), timeline)[before[rows]]
}`,
};

export const lags = [
  overTime('lag', 'x one step earlier in time, or as in lag(x, 1:3)', (steps) => [[steps, 1]]),
  overTime('lead', 'x one step later in time', (steps) => [[-steps, 1]]),
  overTime('diff', 'x less its lag', (steps) => [
    [0, 1],
    [steps, -1],
  ]),
];
