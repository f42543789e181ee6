import type { CrossedFactor } from '../../design/columns/crossed';
import { type Grouping, groupingOn, indicesWhere, liesWithin } from '../../linalg/codes';
import { sum } from '../../linalg/vector';
import type { Regression } from '../regression/regression';

/**
 * The counts in the corrections of robust and clustered errors, as in fixest and reghdfe. A singleton is fitted exactly,
 * so it counts in none of them (Correia 2015). Factors within the clusters are one parameter together, and any other
 * has all its levels but one.
 */
export function countsForErrors(
  { design, rank, response }: Regression,
  factors: CrossedFactor[],
  parameterCount: number,
): Regression['counts'] {
  const countedRows = withoutSingletons(factors, design.roles.frequency?.values);
  const singletons = design.rowSet.rowCount - (countedRows?.length ?? design.rowSet.rowCount);
  const beside = (clusters: Grouping[]): number[] => {
    const ways = clusters.map((way) => groupingOn(way, countedRows));
    return factors
      .map((factor) => groupingOn(factor, countedRows))
      .map((factor) => (ways.some((way) => liesWithin(factor, way)) ? 0 : factor.size - 1));
  };
  return {
    countedRows,
    observations: response.observations - singletons,
    parameterCount: (clusters) =>
      clusters.length ? rank.rank + 1 + sum(beside(clusters)) : parameterCount - singletons,
  };
}

/** To take one singleton away can make another, so they are taken until none is left. Undefined if there are none. */
function withoutSingletons(factors: CrossedFactor[], frequencies: Float64Array | undefined): Uint32Array | undefined {
  if (!factors.some(({ counts }) => counts.includes(1))) return undefined;
  const left = factors.map(({ counts }) => Float64Array.from(counts));
  const stays = (row: number): boolean => {
    if ((frequencies?.[row] ?? 1) !== 1 || factors.every(({ codes }, at) => left[at][codes[row]] > 1)) return true;
    factors.forEach(({ codes }, at) => left[at][codes[row]]--);
    return false;
  };
  let rows = indicesWhere(factors[0].codes.length, stays);
  for (let before = Infinity; rows.length < before; rows = rows.filter(stays)) before = rows.length;
  return rows;
}
