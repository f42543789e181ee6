import { isRefusal, type Refusal } from '../base/refusal';
import type { Atom } from '../formula/atom';
import { allocateCodes, indicesWhere, recodeInto } from '../linalg/codes';
import { tagsOf } from '../table/grammar/tags';
import type { Reading } from '../table/reading';
import { readingLike } from '../table/reading-like';
import type { Table } from '../table/table';
import { evaluate } from './evaluate';
import type { FrameChoices } from './frame-choices';
import type { Roles } from './roles';
import { splitTags } from './tags';
import { readsOtherTimes } from './transforms/transforms';
import {
  isFactor,
  isPresent,
  type Lessons,
  missingLevel,
  sourcesOf,
  type TagSet,
  type Variable,
  withMissingLevel,
} from './variable';

/** What training learned. Prediction and the exports apply it, and never work it out again from other rows. */
export interface Spec {
  /** How to read another file so that its cells mean what they did in training. */
  reading: Reading;
  /** The columns of the file that a prediction needs. */
  sources: string[];
  /** With lags: the columns of the time and the units, which another file needs too. */
  timeline: string[];
  target: VariableSpec;
  /** The predictors, the offsets, and then what is absorbed. */
  variables: VariableSpec[];
}

export interface VariableSpec {
  atom: Atom;
  lessons: Lessons;
  /** For a factor: those of the rows used. */
  levels?: string[];
  tags?: TagSet;
  /** What a gap in a factor is: missing, its last level, or a level that the rows used did not have. */
  gap: 'missing' | 'last-level' | 'unseen';
}

export function learnSpec(table: Table, { stored, gapsAreLevel, time, unit }: FrameChoices, roles: Roles): Spec {
  const specify = (variable: Variable): VariableSpec => {
    const { atom, lessons } = variable;
    if (!isFactor(variable))
      return { atom, lessons, tags: variable.tags, gap: variable.tags && gapsAreLevel ? 'last-level' : 'missing' };
    const otherwise = gapsAreLevel && variable !== roles.target ? 'unseen' : 'missing';
    return { atom, lessons, levels: variable.levels, gap: variable.hasGapLevel ? 'last-level' : otherwise };
  };
  const inputs = [...roles.predictors, ...roles.offsets, ...roles.absorbed, ...roles.pooled];
  const hasLags = [...inputs, roles.target].some(({ atom }) => readsOtherTimes(atom.expression));
  const timeline = hasLags ? [time, unit].filter((name) => name !== null) : [];
  return {
    reading: readingLike(table, stored, [...sourcesOf([...inputs, roles.target]), ...timeline]),
    timeline,
    sources: sourcesOf(inputs),
    target: specify(roles.target),
    variables: inputs.map(specify),
  };
}

/** A training variable on other rows. A factor has the training levels, and level 0 wherever it has none of them. */
export interface Applied {
  variable: Variable;
  /** The rows in which it has no value. */
  missing: Uint32Array;
  /** The rows with a level that training lacked, and a way to name it. */
  unseen: Uint32Array;
  levelAt(row: number): string;
}

/** `table` has the spec's columns under their own names, read by its reading. */
export function applySpec(spec: VariableSpec, table: Table): Applied | Refusal {
  const { atom, lessons, levels, tags, gap } = spec;
  const found = evaluate(atom, { table, stored: { version: 1 }, lessons });
  if (isRefusal(found)) return found;
  const rowsWhere = (mayOccur: boolean, test: (row: number) => boolean): Uint32Array =>
    indicesWhere(mayOccur ? table.rowCount : 0, test);
  const missing = rowsWhere(found.hasGaps && gap === 'missing', (row) => !isPresent(found, row));
  if (tags && isFactor(found)) {
    const factor = gap !== 'missing' && found.hasGaps ? withMissingLevel(found) : found;
    const strangers = factor.levels.map((cell) =>
      tagsOf(cell, tags.separator).find((tag) => !tags.names.includes(tag)),
    );
    const levelAt = (row: number): string => strangers[factor.codes[row]] ?? '';
    const unseen = rowsWhere(strangers.some(Boolean), (row) => levelAt(row) !== '');
    return { variable: splitTags(factor, tags), missing, unseen, levelAt };
  }
  if (!levels || !isFactor(found)) {
    const unseenAt = isFactor(found) ? undefined : found.unseenAt;
    const levelAt = (row: number): string => unseenAt?.(row) ?? '';
    return { variable: found, missing, unseen: rowsWhere(!!unseenAt, (row) => levelAt(row) !== ''), levelAt };
  }

  const written = gap === 'last-level' ? levels.slice(0, -1) : levels;
  const indexOf = new Map(written.map((level, index) => [level, index]));
  const forGaps = { missing: 0, 'last-level': written.length, unseen: undefined }[gap];
  const matches = [...found.levels.map((level) => indexOf.get(level)), forGaps];
  const mapping = Uint32Array.from(matches, (index) => index ?? 0);
  const codes = recodeInto(allocateCodes(table.rowCount, levels.length), found.codes, mapping);
  return {
    variable: { ...found, levels, codes },
    missing,
    unseen: rowsWhere(matches.includes(undefined), (row) => matches[found.codes[row]] === undefined),
    levelAt: (row) => found.levels[found.codes[row]] ?? missingLevel,
  };
}
