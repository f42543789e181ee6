import type { Checkpoint } from '../../base/checkpoint';
import { leverages } from '../../inference/errors/covariance';
import { dispersionOf, finiteOrNull, pearsonResiduals } from '../../inference/statistics';
import { normalQuantile } from '../../linalg/distributions';
import { countBelow, product } from '../../linalg/vector';
import type { ResidualPlots, ResidualPoint } from '../../report/plots';
import { fittedValues } from '../../solve/solution';
import { linesOfRows } from '../../table/table';
import type { FittedModel } from '../fit';
import { sampleRows } from './plot-sample';

export function residualPlots({ regression, solution, report }: FittedModel, checkpoint: Checkpoint): ResidualPlots {
  const { design, response, rank } = regression;
  if (response.layers) return { rows: design.rowSet.rowCount, points: [] };
  const { isLeastSquares } = response.likelihood;
  const { scores: residuals } = solution.rows();
  const fitted = fittedValues(regression, solution);
  const leverage =
    solution.information && !design.absorption ? leverages(regression, solution.information, checkpoint) : undefined;
  const spread = isLeastSquares
    ? (report.statistics?.residualSd ?? Math.sqrt((report.statistics?.deviance ?? 0) / response.observations))
    : Math.sqrt(dispersionOf(regression, solution));
  const pearson = product(pearsonResiduals(response, solution), response.precisions?.map(Math.sqrt));
  const standardized = pearson.map((residual, row) => {
    const free = 1 - (leverage?.[row] ?? 0);
    return free < 1e-9 || spread === 0 ? NaN : residual / (spread * Math.sqrt(free));
  });
  const cook = leverage?.map((value, row) => (standardized[row] ** 2 * value) / ((1 - value) * rank.rank));
  const sorted = standardized.filter(Number.isFinite).sort();
  const rows = sampleRows(fitted.length, [standardized, fitted, ...(leverage && cook ? [leverage, cook] : [])]);
  const lines = linesOfRows(
    design.store.table,
    rows.map((row) => design.rowSet.tableRow(row)),
  );
  const points = rows.map((row, at): ResidualPoint => ({
    line: lines[at],
    fitted: fitted[row],
    residual: isLeastSquares ? residuals[row] : pearson[row],
    standardized: finiteOrNull(standardized[row]),
    theoretical: Number.isFinite(standardized[row])
      ? normalQuantile((countBelow(sorted, standardized[row]) + 0.5) / sorted.length)
      : null,
    leverage: leverage?.[row],
    cook: cook && finiteOrNull(cook[row]),
  }));
  return { rows: fitted.length, points };
}
