import { lineOf } from '../../design/design';
import { meansOf } from '../../inference/scored';
import { normalQuantile } from '../../linalg/distributions';
import { countBelow, finiteOrNull } from '../../linalg/vector';
import type { ResidualPlots, ResidualPoint } from '../../report/plots';
import type { FittedModel } from '../fit';
import { sampleRows } from './plot-sample';

export function residualPlots({ design, rank, fit }: FittedModel): ResidualPlots {
  if (!fit.residuals) return { rows: design.rowSet.rowCount, points: [] };
  const { plain, standardized, leverage, areNormal } = fit.residuals();
  const [fitted] = meansOf(fit.onRows());
  const cook = leverage?.map((value, row) => (standardized[row] ** 2 * value) / ((1 - value) * rank.rank));
  const sorted = standardized.filter(Number.isFinite).sort();
  const rows = sampleRows(fitted.length, [standardized, fitted, ...(leverage && cook ? [leverage, cook] : [])]);
  const points = rows.map((row): ResidualPoint => ({
    line: lineOf(design, row),
    fitted: fitted[row],
    residual: plain[row],
    standardized: finiteOrNull(standardized[row]),
    theoretical: Number.isFinite(standardized[row])
      ? normalQuantile((countBelow(sorted, standardized[row]) + 0.5) / sorted.length)
      : null,
    leverage: leverage?.[row],
    cook: cook && finiteOrNull(cook[row]),
  }));
  return { rows: fitted.length, points, areNormal };
}
