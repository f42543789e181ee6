import { codeNumbers, gather, groupByCode, indicesWhere } from '../../linalg/codes';
import { spreadRows } from '../../linalg/shuffle';
import { dot, product, sum } from '../../linalg/vector';
import { sumByGroup } from '../errors/meat';
import { type InfluenceOn, mostSampledRows, type VarianceRatio, type Widening, worstWidening } from './influence';

const leastTimes = 20;

/**
 * How much errors would widen if they allowed for neighbours in time. A coefficient's influence is summed at each time,
 * and taken as autoregressive: its variance then grows by (1 + ρ) / (1 − ρ). A long table is judged by its earliest rows.
 */
export function serialWidening(
  times: Float64Array,
  influenceOn: InfluenceOn,
  looks: number,
): (Widening & { isSingle: boolean }) | undefined {
  const sample = gather(times, spreadRows(times.length, mostSampledRows)).sort();
  const last = sample[Math.min(sample.length - 1, Math.floor((sample.length * mostSampledRows) / times.length))];
  const rows = indicesWhere(times.length, (row) => times[row] <= last, 2 * mostSampledRows);
  const { codes, distinct } = codeNumbers(gather(times, rows));
  const size = distinct.length;
  if (size < leastTimes) return undefined;
  const groups = groupByCode(codes, size);
  const ratios = influenceOn(rows).map(({ column, moves }): VarianceRatio => {
    const sums = sumByGroup(moves, groups);
    const pairs = product(sums.subarray(1), sums);
    const correlation = Math.max(0, sum(pairs) / dot(sums, sums));
    const seen = correlation && sum(pairs) ** 2 / dot(pairs, pairs);
    return { column, seen, df: 1, whole: (1 + correlation) / (1 - correlation) };
  });
  // Only one sign counts, which halves the chance of a false alarm.
  const worst = worstWidening(ratios, looks / 2);
  return worst && { ...worst, isSingle: size === rows.length };
}
