import { memoize } from '../base/memoize';
import type { Design } from '../design/design';
import { isFactor, isPresent } from '../design/variable';
import { indicesWhere } from '../linalg/codes';
import { shuffle } from '../linalg/shuffle';
import type { Regression } from './regression';

export const foldCount = 10;

/** The fold of a row that is never held out. */
const always = 255;

/** Each row's fold: ten folds of equal size, shuffled by a fixed seed, so that every run gives the same. */
export function assignFolds(rowCount: number): Uint8Array {
  const folds = new Uint8Array(rowCount).map((_, row) => row % foldCount);
  return shuffle(folds, 20_061);
}

/** Each row's fold. A cluster lies in one, and no fold takes all rows of a class away from training. */
export function foldsOf({ design, response }: Regression): Uint8Array {
  const { rowCount } = design.rowSet;
  const { units, count } = unitsOf(design);
  const folds = assignFolds(count);
  const { y, classes = [], layers } = response;
  const members = layers
    ? layers.map((_, index) => indicesWhere(rowCount, (row) => y[index * rowCount + row] === 1))
    : classes.map((_, label) => indicesWhere(rowCount, (row) => y[row] === label));
  for (const rows of members)
    if (rows.every((row) => folds[units[row]] === folds[units[rows[0]]])) folds[units[rows[0]]] = always;
  return new Uint8Array(rowCount).map((_, row) => folds[units[row]]);
}

export function canCrossValidate(regression: Regression): boolean {
  // A held-out row's absorbed levels may have no other rows.
  if (regression.design.absorption) return false;
  const heldOut = foldsOf(regression).filter((fold) => fold !== always);
  return heldOut.length > 2 && new Set(heldOut).size > 1;
}

/** What is held out together: a cluster or, where there are not several, a row. */
function unitsOf({ store, rowSet, model: { foldsBy } }: Design): { units: Uint32Array; count: number } {
  const rows = { units: new Uint32Array(rowSet.rowCount).map((_, row) => row), count: rowSet.rowCount };
  if (foldsBy === null) return rows;
  const variable = store.column(foldsBy);
  const [cells, seen] = [isFactor(variable) ? variable.codes : variable.values, new Map<number, number>()];
  let count = 0;
  const units = rows.units.map((row) => {
    const own = rowSet.tableRow(row);
    return isPresent(variable, own) ? memoize(seen, cells[own], () => count++) : count++;
  });
  return count > 1 ? { units, count } : rows;
}
