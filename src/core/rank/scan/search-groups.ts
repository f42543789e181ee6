import { isFactor, isPresent, type Variable } from '../../design/variable';
import { indicesWhere } from '../../linalg/codes';
import { shuffle } from '../../linalg/shuffle';
import { sum } from '../../linalg/vector';
import { spareRows } from '../near';

/** The work, in rows × columns², that all searches on gappy columns may take together. */
const searchBudget = 4e9;
/** The orders in which gappy columns are tried when they cannot all be searched at once. */
const shuffles = 60;
/** Up to this many design columns, those tries take in the categories too. */
const narrowTable = 60;

/**
 * Groups of variables to search together, each on the rows where all of it is present: the complete ones; as many
 * gappy ones as leave most rows, then enough rows; for each gappy one, those that are complete beside it; and other choices of gappy
 * ones, if some were left out. The caller adds to `cleared` the variables that a group has shown to be in no relation.
 */
export function* searchGroups(
  variables: Variable[],
  rowCount: number,
  cleared: ReadonlySet<Variable>,
): Generator<Variable[]> {
  const known = new Map(variables.map((variable) => [variable, gapsOf(variable, rowCount)]));
  const gaps = (variable: Variable): Uint32Array => known.get(variable) as Uint32Array;
  const isSpared = (lost: Uint8Array, variable: Variable): boolean => gaps(variable).every((row) => lost[row]);
  const gappy = variables.filter(({ hasGaps }) => hasGaps).sort((a, b) => gaps(a).length - gaps(b).length);
  const seen = new Set<string>();
  let work = 0;
  function* offer(lost: Uint8Array, among: Variable[]): Generator<Variable[]> {
    const rows = rowCount - sum(lost);
    const group = narrowest(
      among.filter((variable) => isSpared(lost, variable)),
      // With more columns than rows, any column would fit. What is found is then held to `spareRows` on its own rows.
      (width) => width < rows,
    );
    const key = group.map((variable) => variables.indexOf(variable)).join();
    if (group.length < 2 || seen.has(key) || work > searchBudget) return;
    seen.add(key);
    work += rows * group.length ** 2;
    yield group;
  }
  const lose = (lost: Uint8Array, variable: Variable): Uint8Array => {
    const more = lost.slice();
    for (const row of gaps(variable)) more[row] = 1;
    return more;
  };
  const none: Uint8Array = new Uint8Array(rowCount);
  const loseWhileEnough = (order: Variable[], leastRows: number): Uint8Array =>
    order.reduce((lost, variable) => {
      work += rowCount;
      const more = lose(lost, variable);
      return rowCount - sum(more) >= leastRows ? more : lost;
    }, none);

  yield* offer(none, variables);
  const leastBroad = Math.max(0.75 * rowCount, 2 * sum(variables.map(widthOf)));
  yield* offer(loseWhileEnough(gappy, leastBroad), variables);
  const lost = loseWhileEnough(gappy, Math.min(rowCount / 4, 2 * variables.length + spareRows));
  yield* offer(lost, variables);
  for (const variable of gappy)
    if (work <= searchBudget && !cleared.has(variable)) yield* offer(lose(none, variable), variables);

  // Gaps that together leave too few rows may still spare any three numbers, such as a total and its parts.
  const numbers = variables.filter((variable) => !isFactor(variable));
  const partners = gappy.filter((variable) => !isFactor(variable));
  const fewest = partners.slice(0, 12);
  for (const a of partners.filter((variable) => !isSpared(lost, variable)).slice(0, 12)) {
    for (const [at, b] of fewest.entries())
      for (const c of fewest.slice(at)) if (work <= searchBudget) yield* offer([a, b, c].reduce(lose, none), numbers);
  }

  const pool = sum(variables.map(widthOf)) <= narrowTable ? variables : numbers;
  const order = pool.filter(({ hasGaps }) => hasGaps);
  const leastRows = 1 + sum(pool.map(widthOf)) + spareRows;
  if (order.every((variable) => isSpared(lost, variable)) && rowCount - sum(lost) >= leastRows) return;
  for (let round = 1; round <= shuffles && work <= searchBudget; round++)
    yield* offer(loseWhileEnough(shuffle(order, round), leastRows), pool);
}

function widthOf(variable: Variable): number {
  return isFactor(variable) ? variable.levels.length - 1 : 1;
}

/** As many variables as fit, narrowest and gappy ones first, in their own order. */
export function narrowest(variables: Variable[], fits: (width: number) => boolean): Variable[] {
  let width = 1;
  const kept = new Set(
    [...variables]
      .sort((a, b) => widthOf(a) - widthOf(b) || Number(b.hasGaps) - Number(a.hasGaps))
      .filter((variable) => fits((width += widthOf(variable)))),
  );
  return variables.filter((variable) => kept.has(variable));
}

export function gapsOf(variable: Variable, rowCount: number): Uint32Array {
  return indicesWhere(variable.hasGaps ? rowCount : 0, (row) => !isPresent(variable, row));
}
