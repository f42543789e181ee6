import type { Checkpoint } from '../../base/checkpoint';
import { traceRoc } from '../../inference/classification';
import { leverages } from '../../inference/covariance';
import { finiteOrNull } from '../../inference/statistics';
import { normalQuantile } from '../../linalg/distributions';
import { fittedValues } from '../../solve/solution';
import { linesOfRows } from '../../table/table';
import type { FittedModel } from '../analyze';
import { countBelow, sampleRows } from './plot-sample';

export interface ResidualPoint {
  line: number;
  fitted: number;
  /** y − μ for least squares, otherwise the Pearson residual. */
  residual: number;
  /** Null where the leverage is 1 or the fit is perfect. */
  standardized: number | null;
  /** The normal quantile of its rank among all rows. */
  theoretical: number | null;
  /** Absent under a penalty. */
  leverage?: number;
  cook?: number | null;
}

export interface ResidualPlots {
  rows: number;
  points: ResidualPoint[];
  roc?: { falseRate: number; trueRate: number; probability: number }[];
}

export function residualPlots({ regression, solution, report }: FittedModel, checkpoint: Checkpoint): ResidualPlots {
  const { design, response, rank } = regression;
  const { family } = response;
  const isGaussian = family.name === 'gaussian';
  const { residuals, predictor } = solution.rows();
  const fitted = fittedValues(regression, solution);
  const leverage = solution.information && leverages(regression, solution.information, checkpoint);
  const spread = isGaussian
    ? (report.statistics?.residualSd ?? Math.sqrt((report.statistics?.deviance ?? 0) / response.observations))
    : 1;
  const pearson = residuals.map(
    (residual, row) =>
      residual && residual * Math.sqrt((design.roles.weights?.values[row] ?? 1) / family.variance(fitted[row])),
  );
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
    residual: isGaussian ? residuals[row] : pearson[row],
    standardized: finiteOrNull(standardized[row]),
    theoretical: Number.isFinite(standardized[row])
      ? normalQuantile((countBelow(sorted, standardized[row]) + 0.5) / sorted.length)
      : null,
    leverage: leverage?.[row],
    cook: cook && finiteOrNull(cook[row]),
  }));
  if (family.name !== 'binomial') return { rows: fitted.length, points };

  const roc = [{ falseRate: 0, trueRate: 0, probability: 1 }];
  traceRoc(response, predictor, (falseRate, trueRate, threshold) => {
    const last = roc[roc.length - 1];
    const travelled = falseRate + trueRate;
    if (travelled - last.falseRate - last.trueRate > 0.002 || travelled > 2 - 1e-12)
      roc.push({ falseRate, trueRate, probability: family.mean(threshold) });
  });
  return { rows: fitted.length, points, roc };
}
