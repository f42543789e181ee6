// Functions that make a category, or say how its levels are ordered and coded.
import { suggestName } from '../../base/names';
import { plural } from '../../base/wording';
import { type Atom, toAtom } from '../../formula/atom';
import { fail } from '../../formula/fault';
import { literalsOf } from '../../formula/literal';
import { callOn, type Expression } from '../../formula/syntax';
import { codeColumn } from '../../linalg/codes';
import { formatDate } from '../../table/grammar/dates';
import { textsOption, wholeOption } from './options';
import { inBoth } from './spelling';
import type { Call, Transform } from './transform';
import { type Levels, levelsOf, type Value } from './value';
import { asIs } from './wrappers';

interface Arrangement {
  /** The only levels, in their order, and what they are called if that changes. */
  levels?: string[];
  labels?: string[];
  contrast?: Levels['contrast'];
}

export const categorical: Transform<Arrangement> = {
  name: 'C',
  aliases: ['factor', 'as.factor'],
  summary: "a category, as in C(x), C(x, Treatment('b')) or C(x, Sum)",
  parameters: ['x'],
  options: ['contrast|contr', 'levels', 'labels', 'base'],
  learn(call) {
    if (!call.hasOptions) return {};
    // R's factor() has the levels second and the labels third.
    const second = call.option('contrast');
    const isList = second?.kind === 'list' || second?.kind === 'chain';
    const found = asLevels(call.value(0)).levels;
    const levelsOption = isList ? 'contrast' : 'levels';
    const levels = textsOption(call, levelsOption);
    const labels = (isList ? textsOption(call, 'levels') : undefined) ?? textsOption(call, 'labels');
    const stranger = levels?.find((level) => !found.includes(level));
    const unlisted = found.filter((level) => !levels?.includes(level));
    if (stranger !== undefined && unlisted.length > 0) call.fail(noSuchLevel(call, stranger, unlisted), levelsOption);
    const kept = levels ?? found;
    if (labels && labels.length !== kept.length)
      call.fail(`There are ${plural(labels.length, 'label')} for ${plural(kept.length, 'level')}.`, 'labels');
    const contrast = contrastOf(call, isList ? undefined : second, labels ?? kept);
    return { levels: levels ?? (labels && found), labels, contrast };
  },
  apply(call, { levels, labels, contrast }) {
    const value = asLevels(call.value(0));
    return { ...(levels ? rename(value, levels, labels) : value), contrast };
  },
  // Whoever writes the term states the order and the coding, which the design has settled by then.
  spelling: inBoth(
    (call, { levels, labels }) => {
      const found = asLevels(call.value(0)).levels;
      if (!levels || (!labels && found.every((level) => levels.includes(level)))) return call.input(0);
      const present = [...new Set(levels)].filter((level) => found.includes(level));
      const names = present.map((level) => (labels ?? levels)[levels.lastIndexOf(level)]);
      return call.relabel(0, present, names);
    },
    (call, { levels, labels }) => (levels ? call.relabel(0, levels, labels) : call.input(0)),
  ),
};

export const relevel: Transform<{ reference: string }> = {
  name: 'relevel',
  summary: "a category with another reference level, as in relevel(x, ref='b')",
  parameters: ['x'],
  options: ['ref'],
  learn(call) {
    const option = call.option('ref') ?? call.fail("relevel needs the reference level, as in relevel(x, ref='b').");
    return { reference: levelNamed(call, option, asLevels(call.value(0)).levels, 1) };
  },
  apply(call, { reference }) {
    const value = asLevels(call.value(0));
    return { ...rename(value, [reference, ...value.levels]), contrast: { coding: 'treatment', reference } };
  },
  spelling: asIs.spelling,
};

const codings = new Map<string, 'treatment' | 'sum'>([
  ...['Treatment', 'treatment', 'contr.treatment'].map((name) => [name, 'treatment'] as const),
  ...['Sum', 'sum', 'contr.sum'].map((name) => [name, 'sum'] as const),
]);

function contrastOf(call: Call, option: Expression | undefined, levels: string[]): Levels['contrast'] {
  const base = wholeOption(call, 'base', 1, levels.length);
  const reference = base === undefined ? undefined : levels[base - 1];
  if (!option) return reference === undefined ? undefined : { coding: 'treatment', reference };
  const name = 'name' in option ? option.name : option.kind === 'text' ? option.text : '';
  const coding = codings.get(name) ?? call.fail("The codings are Treatment, Treatment('level') and Sum.", 'contrast');
  const named = option.kind === 'call' ? (option.inputs.at(0) ?? option.options.at(0)?.value) : undefined;
  if (named && name.startsWith('contr.'))
    call.fail("Name the reference level, as in C(x, Treatment('b')).", 'contrast');
  return { coding, reference: named ? levelNamed(call, named, levels, 0) : reference };
}

/** R takes a number as a position from 1. patsy takes it as a level if there is such a one, else as a position from 0. */
function levelNamed(call: Call, option: Expression, levels: string[], first: 0 | 1): string {
  const [written] = literalsOf(option);
  const byName = levels.find((level) => level === String(written));
  const byPosition = typeof written === 'number' ? levels[written - first] : undefined;
  if (first === 1 && byName !== undefined && byPosition !== undefined && byName !== byPosition)
    fail('formula-syntax', `${written} may be the level or the position. Put the level in quotes.`, option);
  return byName ?? byPosition ?? fail('unknown-level', noSuchLevel(call, String(written), levels), option);
}

export function noSuchLevel(call: Call, level: string, levels: string[]): string {
  return `${call.label(0)} has no level ${level}. ${suggestName(levels, level)}`;
}

/** Only these levels, in this order. Those with one label become one level. */
export function rename({ levels, codes }: Levels, wanted: string[], labels = wanted): Levels {
  const names = [...new Set(labels)];
  const places = new Map(names.map((name, at) => [name, at]));
  const placeOf = new Map(wanted.map((level, at) => [level, places.get(labels[at])]));
  const mapping = levels.map((level) => placeOf.get(level) ?? -1);
  return levelsOf(names, codes.length, (row) => mapping[codes[row]]);
}

/** Numbers get a level for each distinct finite one, in their order. */
export function asLevels(value: Value): Levels {
  if (value.kind === 'factor') return value;
  const { distinct, counts, codes } = codeColumn(value.values, value.extent);
  const spell = (each: number): string => (value.isCondition ? (each ? 'TRUE' : 'FALSE') : String(each));
  const levels = distinct.map((each) => (value.isDate ? formatDate(each) : spell(each)));
  return { kind: 'factor', codes, levels, counts };
}

/** After the bar a number is a category, though it keeps its name. */
export function categoryAtom(atom: Atom): Atom {
  return { ...toAtom(callOn(categorical.name, atom.expression)), label: atom.label };
}
