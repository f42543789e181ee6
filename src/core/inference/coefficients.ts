import type { Checkpoint } from '../base/checkpoint';
import type { DesignColumn } from '../design/columns/columns';
import { criticalValue, fTail } from '../linalg/distributions';
import { finiteOrNull } from '../linalg/vector';
import type { Coefficient } from '../report/fit';

/** What a kind of model knows of one coefficient. */
export interface Estimate extends Pick<Coefficient, 'estimable' | 'unbounded'> {
  value: number;
  /** NaN where it has none. */
  variance: number;
  /** Where each has its own. */
  df?: number;
}

/** The coefficient table, with Wald tests and intervals. `hasRatios` adds exp of each. */
export function tabulateCoefficients(
  columns: DesignColumn[],
  estimateOf: (column: number) => Estimate,
  { df, hasRatios }: { df?: number; hasRatios: boolean },
  checkpoint: Checkpoint,
): Coefficient[] {
  const shared = df === undefined ? NaN : criticalValue(df);
  return columns.map(({ name, class: own }, column) => {
    if (column % 256 === 0) checkpoint('Standard errors', column / columns.length);
    const { value, variance, estimable, unbounded, df: ownDf } = estimateOf(column);
    const critical = ownDf ? criticalValue(ownDf) : shared;
    const estimate = value + 0;
    const stdError = variance > 0 ? Math.sqrt(variance) : NaN;
    const statistic = estimate / stdError;
    const low = estimate - critical * stdError;
    const high = estimate + critical * stdError;
    const coefficient: Coefficient = {
      name,
      class: own,
      estimate,
      estimable,
      stdError: finiteOrNull(stdError),
      statistic: finiteOrNull(statistic),
      pValue: df !== undefined && variance > 0 ? fTail(statistic ** 2, 1, ownDf ?? df) : null,
      low: finiteOrNull(low),
      high: finiteOrNull(high),
      unbounded,
      df: ownDf,
    };
    if (!hasRatios) return coefficient;
    const [ratio, ratioLow, ratioHigh] = [estimable && !unbounded ? estimate : NaN, low, high]
      .map(Math.exp)
      .map(finiteOrNull);
    return { ...coefficient, ratio, ratioLow, ratioHigh };
  });
}
