import { memoize } from '../base/memoize';
import { type Refusal, refuse } from '../base/refusal';
import { classIndices } from '../design/classes';
import type { Design } from '../design/design';
import { isFactor, isPresent } from '../design/variable';
import { mostClasses } from '../family/multinomial';
import { groupByCode, type Grouping, groupingOf, indicesWhere } from '../linalg/codes';
import { shuffle } from '../linalg/shuffle';
import { range, sum } from '../linalg/vector';

/** Rows of a row set to fit on, and others to score. */
export interface Fold {
  train: Uint32Array;
  test: Uint32Array;
}

/** The folds by which a model is judged on rows that it has not seen. Choosing α, held-out scores and Compare share it. */
export type Split = Fold[];

const foldCount = 10;
/** The fold of a row that is never held out. */
const always = 255;
const leastHeldOut = 3;

/** With a time, forward. Otherwise ten folds, shuffled by a fixed seed: a cluster lies in one, and no fold takes all rows of a class away from training. */
export function splitOf(design: Design): Split | Refusal {
  const { model, roles, rowSet } = design;
  if (roles.time && model.foldsBy === null) return forwardSplit(groupingOf(roles.time));
  const { units, count } = unitsOf(design);
  const ofUnits = shuffle(
    new Uint8Array(count).map((_, unit) => unit % foldCount),
    20_061,
  );
  const classes = model.classes && groupByCode(Uint8Array.from(classIndices(model, roles.target)), mostClasses);
  classes?.starts.forEach((start, at, starts) => {
    const own = classes.rows.subarray(start, starts[at + 1]).map((row) => units[row]);
    if (own.length > 0 && own.every((unit) => ofUnits[unit] === ofUnits[own[0]])) ofUnits[own[0]] = always;
  });
  const split = range(foldCount)
    .map((fold) => ({
      train: indicesWhere(rowSet.rowCount, (row) => ofUnits[units[row]] !== fold),
      test: indicesWhere(rowSet.rowCount, (row) => ofUnits[units[row]] === fold),
    }))
    .filter(({ test }) => test.length > 0);
  if (sum(split.map(({ test }) => test.length)) >= leastHeldOut) return split;
  if (model.foldsBy !== null && ofUnits.includes(always)) {
    const message = `Too little is left to hold out, since a ${model.foldsBy} with all the rows of a class stays in training. Merge rare classes.`;
    return refuse('too-few-rows', message);
  }
  const needs = `${leastHeldOut} rows${model.foldsBy === null ? '' : ' in 2 clusters'}`;
  return refuse('too-few-rows', `Cross-validation needs at least ${needs} to hold out.`);
}

/** What is held out together: a cluster or, where there are not several, a row. */
function unitsOf({ store, rowSet, model: { foldsBy } }: Design): { units: Uint32Array; count: number } {
  const rows = { units: new Uint32Array(rowSet.rowCount).map((_, row) => row), count: rowSet.rowCount };
  if (foldsBy === null) return rows;
  const variable = store.column(foldsBy);
  const cells = isFactor(variable) ? variable.codes : variable.values;
  const seen = new Map<number, number>();
  let count = 0;
  const units = rows.units.map((row) => {
    const own = rowSet.tableRow(row);
    return isPresent(variable, own) ? memoize(seen, cells[own], () => count++) : count++;
  });
  return count > 1 ? { units, count } : rows;
}

const forwardBlocks = 5;

/** The later half of the times in consecutive blocks, each predicted from all that came before. */
function forwardSplit({ codes, size }: Grouping): Split | Refusal {
  const half = Math.ceil(size / 2);
  const startOf = (block: number): number => half + Math.floor((block * (size - half)) / forwardBlocks);
  const split = range(forwardBlocks)
    .map((block) => {
      const [start, end] = [block, block + 1].map(startOf);
      return {
        train: indicesWhere(codes.length, (row) => codes[row] < start),
        test: indicesWhere(codes.length, (row) => codes[row] >= start && codes[row] < end),
      };
    })
    .filter(({ test }) => test.length > 0);
  return split.length > 1
    ? split
    : refuse('too-few-rows', 'To predict later rows from earlier ones takes at least 4 times.');
}

/** Completes "held out: …". */
export function describeSplit({ model: { foldsBy, time, filter, stored }, rowSet }: Design): string {
  if (filter.heldOut) return `the rows where ${stored.testWhere?.trim()}`;
  if (foldsBy !== null) return `folds of whole groups by ${foldsBy}`;
  if (time !== null) return `the later half by ${time}, each part from all before it`;
  return rowSet.rowCount > foldCount ? 'ten shuffled folds' : 'each row in turn';
}
