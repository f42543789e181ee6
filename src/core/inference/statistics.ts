import type { Checkpoint } from '../base/checkpoint';
import type { Design } from '../design/design';
import type { ResolvedModel } from '../design/resolve';
import type { FittedRows } from '../family/family';
import { inLayer } from '../linalg/block-matrix';
import { multiplyInto, transposeMultiply } from '../linalg/multiply';
import { centredSquares, dot, largest, product, sum, unit } from '../linalg/vector';
import { type Basis, parameterCount } from '../rank/rank';
import type { Statistics } from '../report/fit';
import { rowLoss } from '../solve/loss';
import { type Regression, singleLayer } from '../solve/regression';
import { centreOf, type Response, totalWeight } from '../solve/response';
import type { Solution } from '../solve/solution';
import { newton } from '../solve/steps/newton';
import { classify, isClassifier } from './classification';

export function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

/** Whether least squares left nothing but rounding noise of the target's spread about its mean. */
export function isPerfect(deviance: number, response: Response): boolean {
  return response.likelihood.isLeastSquares && deviance <= 1e-16 * centredSumOfSquares(response);
}

export function summarize(regression: Regression, solution: Solution, checkpoint: Checkpoint): Statistics {
  const { design, rank, response, alpha } = regression;
  const { observations: n, likelihood, y, weights } = response;
  const { isLeastSquares } = likelihood;
  const centered = !!design.absorption || spansConstant(singleLayer(regression).rank);
  const nullDeviance = isLeastSquares
    ? centered
      ? centredSumOfSquares(response)
      : dot(y, y, weights)
    : nullDevianceOf(response, centered, checkpoint);
  const deviance = isPerfect(solution.deviance, response) ? 0 : solution.deviance;
  const unexplained = deviance / nullDeviance;
  // A penalised fit has no agreed degrees of freedom, so all that rests on them is left out.
  const parameters = alpha > 0 ? NaN : parameterCount(rank);
  const dfResidual = response.layers ? NaN : n - parameters;
  const { shape, estimatesDispersion } = likelihood.family;
  const counted = parameters + Number(!!shape);
  const dfModel = parameters - Number(centered);
  const forLeastSquares = (value: number): number | null =>
    isLeastSquares && !(dfResidual <= 0) ? finiteOrNull(value) : null;

  const logLikelihood = likelihood.family.logLikelihood?.(fittedRows(design, response, deviance)) ?? NaN;
  return {
    observations: n,
    rSquared: isLeastSquares ? finiteOrNull(dfModel === 0 ? 0 * unexplained : 1 - unexplained) : null,
    withinRSquared:
      response.whole && (isPerfect(dot(y, y, weights), response) ? null : 1 - deviance / dot(y, y, weights)),
    centered,
    adjustedRSquared: forLeastSquares(
      dfModel === 0 ? 0 * unexplained : 1 - (unexplained * (n - Number(centered))) / dfResidual,
    ),
    residualSd: forLeastSquares(Math.sqrt(deviance / dfResidual)),
    dfResidual: finiteOrNull(dfResidual),
    fStatistic: forLeastSquares(Math.max(0, nullDeviance - deviance) / dfModel / (deviance / dfResidual)),
    deviance,
    nullDeviance,
    dispersion:
      isLeastSquares || ((response.classes ?? response.layers) && !estimatesDispersion)
        ? undefined
        : alpha > 0
          ? null
          : finiteOrNull(pearsonDispersion(regression, solution)),
    theta: shape && finiteOrNull(shape.value),
    logLikelihood: finiteOrNull(logLikelihood),
    aic: finiteOrNull(2 * counted - 2 * logLikelihood),
    bic: finiteOrNull(Math.log(n) * counted - 2 * logLikelihood),
    ...(isClassifier(response) ? classify({ response, predictor: solution.rows().predictor, deviance }) : {}),
  };
}

function fittedRows(
  { roles: { frequency } }: Design,
  { y, observations, precisions, trials, classes }: Response,
  deviance: number,
): FittedRows {
  const sumOver: FittedRows['sum'] = (term) =>
    sum(
      y.map(
        (value, row) =>
          (frequency?.values[row] ?? 1) * term(value, precisions?.[row] ?? 1, (trials ?? precisions)?.[row] ?? 1),
      ),
    );
  return { deviance, observations, isWeighted: !!precisions, isBinary: !!classes, sum: sumOver };
}

/** What the classical covariance is multiplied by. */
export function dispersionOf(regression: Regression, solution: Solution): number {
  return regression.response.likelihood.family.estimatesDispersion ? pearsonDispersion(regression, solution) : 1;
}

/** Pearson's χ² over its degrees of freedom. */
export function pearsonDispersion({ rank, response }: Regression, solution: Solution): number {
  const { likelihood, observations, weights } = response;
  const df = observations > parameterCount(rank) ? observations - parameterCount(rank) : NaN;
  if (likelihood.isLeastSquares) return solution.deviance / df;
  const residuals = pearsonResiduals(response, solution);
  return dot(residuals, residuals, weights) / df;
}

/** (y − μ) / √V(μ), before any weight. From the scores, which keep their digits where μ is near an end of its range. */
export function pearsonResiduals({ likelihood }: Response, solution: Solution): Float64Array {
  const { scores, predictor } = solution.rows();
  return scores.map(
    (score, row) =>
      score &&
      (Math.sign(likelihood.link.slope(predictor[row]) || 1) * score) /
        Math.sqrt(likelihood.information(predictor[row], score)),
  );
}

function centredSumOfSquares({ y, weights, blocks, products, whole }: Response): number {
  if (whole) return whole.centredSquares;
  const cached = weights ? undefined : products.get(blocks.centred, blocks.centred);
  if (typeof cached === 'number' && Math.abs(blocks.centred.shift) ** 2 * y.length < 1e12 * cached) return cached;
  return centredSquares(y, weights);
}

/** A constant can lie in the span without the coding showing it, as with indicators that are columns of the file. */
function spansConstant({ constant, matrix, cholesky }: Basis): boolean {
  if (constant) return true;
  const residual = new Float64Array(matrix.rowCount).fill(1);
  for (let step = 0; step < 2; step++)
    multiplyInto(residual, matrix.columns, cholesky.solve(transposeMultiply(matrix.columns, residual)), -1);
  return largest(residual) < 1e-11;
}

function nullDevianceOf(response: Response, centered: boolean, checkpoint: Checkpoint): number {
  const { y, weights, layers } = response;
  if (layers) {
    const total = totalWeight(response);
    const counts = layers.map((_, index) => sum(inLayer(product(y, weights), { index, count: layers.length })));
    return -2 * sum(counts.map((count) => count * Math.log(centered ? count / total : 1 / layers.length)));
  }
  const matrix = {
    rowCount: response.y.length,
    columns: [{ block: { size: 1, shift: 0 }, cells: unit(0) }],
    run: { start: 0, count: 0 },
  };
  const loss = rowLoss({ matrix, recipes: [unit(0)], centre: centered ? centreOf(response) : 0 }, response, checkpoint);
  const start = new Float64Array(1);
  return centered && response.offset ? newton(loss, start, {}, checkpoint).point.deviance : loss.at(start).deviance;
}

export function aicNote(
  { likelihood: { family, isLeastSquares }, penalty }: ResolvedModel,
  { logLikelihood, deviance }: Statistics,
): string | undefined {
  if (penalty.alpha !== 0) return undefined;
  if (!family.logLikelihood) return 'A quasi family has no likelihood, and so no AIC or BIC.';
  if (logLikelihood === null && deviance > 0)
    return 'Counts that are not whole have no likelihood, and so no AIC or BIC.';
  if (!family.estimatesDispersion) return undefined;
  return `AIC and BIC count the coefficients, as statsmodels does. R also counts ${isLeastSquares ? 'σ' : 'the dispersion'}, so its AIC is 2 higher and its BIC log n.`;
}
