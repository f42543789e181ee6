// Functions that ask a question of each row.
import { sortLevels } from '../../table/convert';
import { conditionOf, levelsOf, numbersOf, type Transform } from './transform';

export const ifElse: Transform = {
  name: 'ifelse',
  aliases: ['where', 'if_else'],
  summary: 'one value where a condition holds, and another elsewhere',
  parameters: ['test', 'yes', 'no'],
  apply(call) {
    const test = call.condition(0);
    const branches = [call.value(2), call.value(1)];
    if (branches.every(({ kind }) => kind === 'number')) {
      const values = [call.numbers(2), call.numbers(1)];
      return numbersOf(test.map((holds, row) => (Number.isNaN(holds) ? NaN : values[holds][row])));
    }
    if (branches.some((branch) => branch.kind === 'number' && !branch.values.every(Number.isNaN)))
      call.fail('One of the two values is a number and the other a text. Make them alike.');
    const factors = branches.map((branch) => (branch.kind === 'factor' ? branch : undefined));
    const names = sortLevels([...new Set(factors.flatMap((factor) => factor?.levels ?? []))]);
    const places = new Map(names.map((name, at) => [name, at]));
    const mappings = factors.map((factor) => factor?.levels.map((level) => places.get(level)));
    return levelsOf(names, test.length, (row) => mappings[test[row]]?.[factors[test[row]]?.codes[row] ?? -1] ?? -1);
  },
  spelling: { r: (inputs) => `ifelse(${inputs.join(', ')})` },
};

export const isGap: Transform = {
  name: 'is.na',
  aliases: ['isna', 'isnull', 'isnan'],
  summary: 'whether a value is missing',
  parameters: ['x'],
  apply(call) {
    const value = call.value(0);
    if (value.kind === 'number') return conditionOf(value.values.map((each) => Number(Number.isNaN(each))));
    return conditionOf(Float64Array.from(value.codes, (code) => Number(code === value.levels.length)));
  },
  spelling: { r: ([x]) => `is.na(${x})`, python: ([x]) => `pd.isna(${x})` },
};
