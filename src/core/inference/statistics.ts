import type { Checkpoint } from '../base/checkpoint';
import { multiplyInto, transposeMultiply } from '../linalg/multiply';
import { dot, largest, mean, minus, unit } from '../linalg/vector';
import type { Basis } from '../rank/rank';
import { rowLoss } from '../solve/loss';
import { newton } from '../solve/newton';
import { centreOf, type Target } from '../solve/response';
import type { Regression, Solution } from '../solve/solution';
import { classify, type Classification } from './classification';

export interface Statistics extends Partial<Classification> {
  observations: number;
  rSquared: number | null;
  /** Whether R² compares with the mean, as it does when a constant lies in the design's span, or with zero. */
  centered: boolean;
  adjustedRSquared: number | null;
  residualSd: number | null;
  dfResidual: number | null;
  fStatistic: number | null;
  deviance: number;
  nullDeviance: number;
  logLikelihood: number | null;
  aic: number | null;
  bic: number | null;
}

export function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

/** Whether least squares left nothing but rounding noise of the target's spread about its mean. */
export function isPerfect(deviance: number, target: Target): boolean {
  return target.family.name === 'gaussian' && deviance <= 1e-16 * centredSumOfSquares(target);
}

export function summarize(regression: Regression, solution: Solution, checkpoint: Checkpoint): Statistics {
  const { design, rank, response, alpha } = regression;
  const { observations: n, family, y, weights } = response;
  const isGaussian = family.name === 'gaussian';
  const centered = spansConstant(rank);
  const nullDeviance = isGaussian
    ? centered
      ? centredSumOfSquares(response)
      : dot(y, y, weights)
    : nullDevianceOf(response, centered, checkpoint);
  const deviance = isPerfect(solution.deviance, response) ? 0 : solution.deviance;
  const unexplained = deviance / nullDeviance;
  // A penalised fit has no agreed degrees of freedom, so all that rests on them is left out.
  const parameters = alpha > 0 ? NaN : rank.rank;
  const dfResidual = n - parameters;
  const dfModel = parameters - Number(centered);
  const forLeastSquares = (value: number): number | null =>
    isGaussian && !(dfResidual <= 0) ? finiteOrNull(value) : null;

  let logLikelihood = isGaussian ? (-n / 2) * (Math.log((2 * Math.PI * deviance) / n) + 1) : -deviance / 2;
  const { weights: precision, frequency } = design.roles;
  if (isGaussian)
    precision?.values.forEach(
      (weight, row) => (logLikelihood += ((frequency?.values[row] ?? 1) * Math.log(weight)) / 2),
    );
  if (family.name === 'poisson')
    y.forEach((count, row) => (logLikelihood += (weights?.[row] ?? 1) * family.saturated(count)));
  return {
    observations: n,
    rSquared: isGaussian ? finiteOrNull(dfModel === 0 ? 0 * unexplained : 1 - unexplained) : null,
    centered,
    adjustedRSquared: forLeastSquares(
      dfModel === 0 ? 0 * unexplained : 1 - (unexplained * (n - Number(centered))) / dfResidual,
    ),
    residualSd: forLeastSquares(Math.sqrt(deviance / dfResidual)),
    dfResidual: finiteOrNull(dfResidual),
    fStatistic: forLeastSquares(Math.max(0, nullDeviance - deviance) / dfModel / (deviance / dfResidual)),
    deviance,
    nullDeviance,
    logLikelihood: finiteOrNull(logLikelihood),
    aic: finiteOrNull(2 * parameters - 2 * logLikelihood),
    bic: finiteOrNull(Math.log(n) * parameters - 2 * logLikelihood),
    ...(family.name === 'binomial' ? classify(response, solution.rows().predictor) : {}),
  };
}

function centredSumOfSquares({ y, weights, blocks, products }: Target): number {
  const cached = weights ? undefined : products.get(blocks.centred, blocks.centred);
  if (typeof cached === 'number' && Math.abs(blocks.centred.shift) ** 2 * y.length < 1e12 * cached) return cached;
  // The mean itself is rounded, which matters when the spread is a tiny part of it.
  const rough = minus(y, mean(y, weights));
  const centred = minus(rough, mean(rough, weights));
  return dot(centred, centred, weights);
}

/** A constant can lie in the span without the coding showing it, as with indicators that are columns of the file. */
function spansConstant({ constant, matrix, cholesky }: Basis): boolean {
  if (constant) return true;
  const residual = new Float64Array(matrix.rowCount).fill(1);
  for (let step = 0; step < 2; step++)
    multiplyInto(residual, matrix.columns, cholesky.solve(transposeMultiply(matrix.columns, residual)), -1);
  return largest(residual) < 1e-11;
}

function nullDevianceOf(target: Target, centered: boolean, checkpoint: Checkpoint): number {
  const matrix = {
    rowCount: target.y.length,
    columns: [{ block: { size: 1, shift: 0 }, cells: unit(0) }],
    run: { start: 0, count: 0 },
  };
  const loss = rowLoss({ matrix, recipes: [unit(0)], centre: centered ? centreOf(target) : 0 }, target, checkpoint);
  const start = new Float64Array(1);
  return centered && target.offset ? newton(loss, start, {}, checkpoint).point.deviance : loss.at(start).deviance;
}
