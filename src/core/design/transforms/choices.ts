// Functions that ask a question of each row.
import { blankLevel, sortLevels } from '../../table/to-categories';
import { type CallWriter, type Code, type Helper, sqlCases } from './spelling';
import type { Transform } from './transform';
import { conditionOf, levelsOf, numbersOf } from './value';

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
  spelling: {
    r: (call) => spellChoice(call, 'ifelse'),
    python: (call) => spellChoice(call, call.define(pythonIfElse)),
    sql(call) {
      const isText = (input: number): boolean => call.value(input).kind === 'factor';
      const textOf = (input: number): string => (isText(input) ? call.texts(input) : 'NULL');
      const kind = [1, 2].some(isText) ? 'text' : 'number';
      const [yes, no] = [1, 2].map(kind === 'text' ? textOf : call.number);
      return { text: sqlCases([call.condition(0), yes], [`NOT ${call.condition(0)}`, no]), kind };
    },
    fillsGaps: true,
    keepsIntegers: true,
  },
};

function spellChoice(call: CallWriter, name: string): Code {
  const isText = (input: number): boolean => call.value(input).kind === 'factor';
  const branches = [1, 2].map((input) => (isText(input) ? call.texts(input) : call.number(input)));
  const kind = [1, 2].some(isText) ? 'text' : 'number';
  return { text: `${name}(${call.condition(0)}, ${branches.join(', ')})`, kind, isScalar: false };
}

const pythonIfElse: Helper = {
  name: 'ifelse',
  python: (name) => `def ${name}(test, yes, no):
    """np.where(), with a gap wherever the test is unknown."""
    yes, no = (np.asarray(each, dtype=object if isinstance(each, str) else None) for each in (yes, no))
    return np.where(pd.isna(test), np.nan, np.where(test == 1, yes, no))`,
};

export const isGap: Transform = {
  name: 'is.na',
  aliases: ['isna', 'isnull', 'isnan'],
  summary: 'whether a value is missing',
  parameters: ['x'],
  apply(call) {
    const value = call.value(0);
    if (value.kind === 'number') return conditionOf(value.values.map((each) => Number(Number.isNaN(each))));
    const blank = value.hasBlankLevel ? value.levels.indexOf(blankLevel) : -1;
    const { codes, levels } = value;
    return conditionOf(Float64Array.from(codes, (code) => Number(code === levels.length || code === blank)));
  },
  spelling: {
    r: (call) => ({
      text: isTickBox(call) ? `(${call.texts(0)} == "${blankLevel}")` : `is.na(${spellValues(call)})`,
      kind: 'logical',
      isCondition: true,
    }),
    python: (call) => ({
      text: `np.where(${isTickBox(call) ? `${call.texts(0)} == "${blankLevel}"` : `pd.isna(${spellValues(call)})`}, 1.0, 0.0)`,
      kind: 'number',
      isCondition: true,
    }),
    sql: (call) => ({
      text: `(${call.input(0).text} ${isTickBox(call) ? `= '${blankLevel}'` : 'IS NULL'})`,
      kind: 'logical',
    }),
    fillsGaps: true,
  },
};

function spellValues(call: CallWriter): string {
  const { kind, text, along } = call.input(0);
  // An infinite number is no level, so as a category it is a gap.
  if (kind === 'number' && call.value(0).kind === 'factor') return call.texts(0);
  return kind === 'date' || along ? call.number(0) : text;
}

function isTickBox(call: Pick<CallWriter, 'value'>): boolean {
  const value = call.value(0);
  return value.kind === 'factor' && !!value.hasBlankLevel;
}
