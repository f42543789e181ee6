import { countCodes, gather, groupByCode, type Grouping, groupingOn, indicesWhere } from '../../linalg/codes';
import { scatter, spreadRows } from '../../linalg/shuffle';
import { dot } from '../../linalg/vector';
import type { Equations } from '../errors/equations';
import { sumByGroup } from '../errors/meat';
import { blockRatio, type InfluenceOn, mostSampledRows, type Widening, worstWidening } from './influence';

/** With fewer recurring values, clustered errors would be no better than others. */
export const leastUnits = 20;
/** A sample keeps at least this many whole units or, if those have too many rows, some rows of each. */
const sampledUnits = 200;
/** Neighbouring values whose residuals correlate more than this are a missing curve, and no units. */
const mostSmoothness = 0.5;

/** Whether the rows of one unit move together, so that clustering by it would widen an error. */
export function unitWidening(
  { codes, size }: Grouping,
  isOrdered: boolean,
  influenceOn: InfluenceOn,
  equations: Equations,
  looks: number,
): Widening | undefined {
  const share = Math.min(1, mostSampledRows / codes.length);
  const unitShare = Math.min(1, Math.max(share, sampledUnits / size));
  const isSampled = new Uint8Array(size).map((_, unit) => Number(scatter(unit) < unitShare));
  const pool = unitShare < 1 ? indicesWhere(codes.length, (row) => isSampled[codes[row]] === 1) : undefined;
  const picks = spreadRows(pool?.length ?? codes.length, mostSampledRows);
  const rows = pool ? gather(pool, picks) : picks;
  const sample = groupingOn({ codes, size }, rows);
  const blocks = groupByCode(sample.codes, sample.size);
  if (countCodes(sample.codes, sample.size).filter((count) => count > 1).length < leastUnits) return undefined;
  const pairShare = rows.length / (pool?.length ?? codes.length);
  const found = worstWidening(
    influenceOn(rows).map((each) => blockRatio(each, blocks, pairShare)),
    looks,
  );
  if (!found || !isOrdered) return found;
  const totals = sumByGroup(gather(equations.scores(), rows), blocks);
  return dot(totals.subarray(1), totals) > mostSmoothness * dot(totals, totals) ? undefined : found;
}
