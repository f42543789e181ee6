import { startRemark } from '../code/remarks';
import { argumentsOf, type Paragraph, rVector } from '../literal';
import { type FitPlan, type PenaltyPlan, startOf } from '../plan/fit-plan';
import type { ScriptPlan } from '../plan/script-plan';
import { glmnetFamily, rFamily } from './family';
import type { RFormula } from './formula';
import { rClassLoss, rMeanLoss, rMinimize } from './solver';

// The ways in which R minimises a penalised loss. Each leaves `coefficients`, for the columns of `matrix`.

export function rRidge(plan: FitPlan, { isPerRow }: PenaltyPlan, matrix: string): Paragraph {
  const { likelihood, isLeastSquares, isWeighted, hasOffset, hasFreeIntercept } = plan;
  const strength = isPerRow ? `alpha * ${isWeighted ? 'sum(weights)' : 'length(y)'}` : 'alpha';
  const leastSquares = [
    '# Ridge is least squares with one more row for each penalised column.',
    `penalty <- sqrt(${strength}) * diag(ncol(X))${hasFreeIntercept ? '[-1, , drop = FALSE]' : ''}`,
  ];
  const solve = (root: string, target: string): string =>
    `coefficients <- qr.solve(rbind(${root}${matrix}, penalty), c(${root}${target}, numeric(nrow(penalty))), tol = 1e-14)`;
  if (isLeastSquares) return [...leastSquares, solve(isWeighted ? 'sqrt(weights) * ' : '', 'y')];
  return [
    ...leastSquares,
    `family <- ${rFamily(likelihood)}`,
    'predictor <- family$linkfun((y + mean(y)) / 2)',
    'for (iteration in 1:200) {  # Reweight and solve again, as glm() does.',
    '  mu <- family$linkinv(predictor)',
    `  root <- sqrt(${isWeighted ? 'weights * ' : ''}family$mu.eta(predictor)^2 / family$variance(mu))`,
    `  working <- predictor${hasOffset ? ' - offset' : ''} + (y - mu) / family$mu.eta(predictor)`,
    `  ${solve('root * ', 'working')}`,
    '  previous <- predictor',
    `  predictor <- drop(${matrix} %*% coefficients)${hasOffset ? ' + offset' : ''}`,
    '  if (max(abs(predictor - previous)) < 1e-8) break',
    '}',
    'stopifnot("The fit did not converge" = iteration < 200)',
  ];
}

export function rGlmnet(
  { likelihood, isLeastSquares, isWeighted, hasOffset, hasFreeIntercept }: FitPlan,
  { l1Ratio }: PenaltyPlan,
  matrix: string,
  average: (values: string) => string,
): Paragraph {
  const isRescaled = isLeastSquares && l1Ratio < 1;
  const given = argumentsOf(
    `x = ${matrix}${hasFreeIntercept ? '[, -1]' : ''}`,
    `y = ${isRescaled ? 'y / spread' : likelihood.family.target.takesTrials ? 'cbind(1 - y, y)' : 'y'}`,
    `family = "${glmnetFamily(likelihood)}"`,
    isWeighted && 'weights = weights',
    hasOffset && 'offset = offset',
  );
  return [
    ...(isRescaled
      ? [
          '# glmnet rescales the target, which shifts the balance of the two penalties. So give it one of unit size.',
          `spread <- sqrt(${average(hasFreeIntercept ? `(y - ${average('y')})^2` : 'y^2')})`,
          `absolute <- alpha * ${l1Ratio} / spread`,
          `lambda <- absolute + alpha * (1 - ${l1Ratio})`,
        ]
      : []),
    'control <- list(thresh = 1e-20, maxit = 1e7)',
    'if (packageVersion("glmnet") >= "5.0") control <- list(control = control)',
    'net <- do.call(glmnet::glmnet, c(control, list(',
    `  ${given},`,
    `  ${argumentsOf(
      isRescaled ? 'lambda = lambda, alpha = absolute / lambda' : `lambda = alpha, alpha = ${l1Ratio}`,
      !hasFreeIntercept && 'intercept = FALSE',
      'standardize = FALSE',
    )}`,
    ')))',
    'stopifnot("The fit did not converge" = net$jerr == 0)',
    `coefficients <- ${isRescaled ? 'spread * ' : ''}as.numeric(coef(net))${hasFreeIntercept ? '' : '[-1]'}`,
  ];
}

/** glmnet cannot penalise an intercept, and needs two other columns. */
export function suitsGlmnet({ design: { columns }, fit: { hasFreeIntercept } }: ScriptPlan): boolean {
  return (hasFreeIntercept || columns[0].piece.term >= 0) && columns.length - Number(hasFreeIntercept) >= 2;
}

export function rNewton({ labels }: RFormula, plan: FitPlan, penalty: PenaltyPlan, matrix: string): Paragraph[] {
  const { layers, hasFreeIntercept, isWeighted } = plan;
  const { isPerRow, l1Ratio, standardized } = penalty;
  const start = startOf(labels, plan);
  const strength = isPerRow ? `alpha * ${isWeighted ? 'sum(weights)' : 'nrow(X)'}` : 'alpha';
  const ofClass = hasFreeIntercept ? 'c(0, rep(1, ncol(X) - 1))' : 'rep(1, ncol(X))';
  const terms = l1Ratio > 0 ? `l2 = ${1 - l1Ratio} * strength, l1 = ${l1Ratio} * strength` : 'l2 = strength';
  return [
    ...(layers ? rClassLoss(plan, matrix) : [rMeanLoss(plan, matrix)]),
    ...rMinimize(penalty),
    [
      `strength <- ${strength} * ${layers ? `rep(${ofClass}, length(classes))` : ofClass}`,
      start && `${startRemark}\nstart <- ${standardized.length > 0 ? 'scale * ' : ''}${rVector(start)}`,
      `coefficients <- minimize(loss, ${start ? 'start' : 'numeric(length(strength))'}, ${terms})`,
      layers &&
        hasFreeIntercept &&
        'coefficients[strength == 0] <- coefficients[strength == 0] - mean(coefficients[strength == 0])  # The intercepts sum to 0.',
    ],
  ];
}
