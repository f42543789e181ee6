import { asLevels, noSuchLevel, rename } from './categories';
import { textsOption } from './options';
import type { Code } from './spelling';
import type { Transform } from './transform';
import { numbersOf } from './value';

/** fixest's i(). Alone it is a category, and with a number it is that number within each level but the references. */
export const eventStudy: Transform<{ levels: string[]; references: string[] }> = {
  name: 'i',
  summary: 'a column for each level but the reference, as in i(year, treated, ref=2013)',
  parameters: ['f', '...'],
  options: ['ref'],
  learn(call) {
    const levels = call.usedLevels(0);
    const references = textsOption(call, 'ref') ?? [];
    const stranger = references.find((level) => !asLevels(call.value(0)).levels.includes(level));
    if (stranger !== undefined) call.fail(noSuchLevel(call, stranger, levels), 'ref');
    if (call.inputCount > 2) call.fail('Name the reference, as in i(year, treated, ref=2013).');
    if (call.inputCount > 1 && levels.length > mostLevels)
      call.fail(`${call.label(0)} has over ${mostLevels} levels. Write it as a:b.`);
    return { levels, references };
  },
  apply(call, { levels, references }) {
    const factor = asLevels(call.value(0));
    const [reference] = references;
    const contrast = { coding: 'treatment', reference } as const;
    if (call.inputCount === 1) return { ...rename(factor, factor.levels, merged(factor.levels, references)), contrast };
    const numbers = call.numbers(1);
    const strangers = factor.levels.map((level) => (levels.includes(level) ? undefined : level));
    const values = numbers.map((value, row) => (factor.codes[row] < factor.levels.length ? value : NaN));
    const parts = levels
      .filter((level) => !references.includes(level))
      .map((name) => {
        const code = factor.levels.indexOf(name);
        const label = `${call.label(0)}[${reference === undefined ? '' : 'T.'}${name}]:${call.label(1)}`;
        return { name, label, values: values.map((value, row) => value * Number(factor.codes[row] === code)) };
      });
    return { ...numbersOf(values), parts, reference, unseenAt: (row) => strangers[factor.codes[row]] };
  },
  spelling: {
    r(call, { levels, references }) {
      if (call.inputs.length === 1) return call.relabel(0, levels, merged(levels, references));
      const kept = levels.filter((level) => !references.includes(level));
      const category = call.relabel(0, levels).text;
      const along: Code = { text: `ifelse(is.na(${category}), NA, ${call.number(1)})`, kind: 'number' };
      return { text: `I(outer(${category}, ${call.list(kept)}, "==") * ${call.operand(1)})`, kind: 'number', along };
    },
  },
};

const mostLevels = 500;

function merged(levels: string[], references: string[]): string[] {
  return levels.map((level) => (references.includes(level) ? references[0] : level));
}
