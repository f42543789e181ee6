import type { FittedModel } from '../../analysis/fit';
import type { Context } from '../code/operand';
import { spellWeights } from '../code/variable';
import { argumentsOf, callOf, comment, type Paragraph, rVector } from '../literal';
import type { FitPlan, PenaltyPlan } from '../plan/fit-plan';
import type { Obstacle } from '../targets';
import { inData } from './data';
import { glmnetFamily, rFamily } from './family';
import { rLabels } from './fit';
import type { RFormula } from './formula';

/** Leaves `fit` and `coefficients`: from base R for ridge, and from glmnet for lasso and elastic net. */
export function rPenalized(formula: RFormula, penalty: PenaltyPlan, context: Context): Paragraph[] {
  const plan = context.plan.fit;
  const hasOffsets = context.plan.design.roles.offsets.length > 0;
  const { alpha, isCrossValidated, objective, standardized, l1Ratio } = penalty;
  const isScaled = standardized.length > 0;
  const matrix = isScaled ? 'scaled' : 'X';
  const average = (values: string): string =>
    plan.isWeighted ? `weighted.mean(${values}, weights)` : `mean(${values})`;
  return [
    [
      callOf('frame <- model.frame', [formula.text, 'data = data'], 2),
      `X <- model.matrix(${argumentsOf('terms(frame)', 'frame', formula.hasContrasts && 'contrasts')})`,
      'stopifnot(nrow(X) == nrow(data))',
      rLabels(formula),
      'colnames(X) <- labels',
      `y <- as.numeric(model.response(frame))${hasOffsets && !plan.hasOffset ? ' - model.offset(frame)' : ''}`,
      plan.hasOffset && 'offset <- model.offset(frame)',
      plan.isWeighted && `weights <- ${inData(spellWeights(context))}`,
    ],
    isScaled
      ? [
          '# Penalise number columns at unit population SD, and indicators as they are.',
          `numbers <- colnames(X) %in% ${rVector(standardized)}`,
          `scale <- ifelse(numbers, apply(X, 2, function(x) sqrt(${average(`(x - ${average('x')})^2`)})), 1)`,
          'scaled <- sweep(X, 2, scale, "/")',
        ]
      : [],
    [
      comment(`Minimise ${objective}.`),
      `alpha <- ${alpha}${isCrossValidated ? "  # Chosen by Fullrank's cross-validation." : ''}`,
    ],
    l1Ratio > 0 ? glmnet(plan, penalty, matrix, average) : ridge(plan, penalty, matrix),
    [`coefficients <- setNames(coefficients${isScaled ? ' / scale' : ''}, colnames(X))`],
    chooseAmongTies(plan, isScaled),
    predicting(plan, hasOffsets),
  ];
}

/** Neither solver takes a formula, so the fit is an object of the script's own. */
function predicting({ likelihood }: FitPlan, hasOffsets: boolean): Paragraph {
  const predictor = `drop(X %*% coef(object))${hasOffsets ? ' + model.offset(frame)' : ''}`;
  return [
    '# What predict(fit, newdata) needs.',
    'fit <- structure(class = "penalized_fit", list(',
    '  coefficients = coefficients, terms = delete.response(terms(frame)),',
    '  xlevels = .getXlevels(terms(frame), frame), contrasts = attr(X, "contrasts")',
    '))',
    'predict.penalized_fit <- function(object, newdata = data, type = c("link", "response"), ...) {',
    '  frame <- model.frame(object$terms, newdata, na.action = na.pass, xlev = object$xlevels)',
    '  X <- model.matrix(object$terms, frame, object$contrasts)',
    likelihood.isLeastSquares ? `  ${predictor}` : `  predictor <- ${predictor}`,
    !likelihood.isLeastSquares &&
      `  if (match.arg(type) == "link") predictor else ${rFamily(likelihood)}$linkinv(predictor)`,
    '}',
  ];
}

function ridge(plan: FitPlan, { isPerRow }: PenaltyPlan, matrix: string): Paragraph {
  const { likelihood, isWeighted, hasOffset, hasFreeIntercept } = plan;
  const strength = isPerRow ? `alpha * ${isWeighted ? 'sum(weights)' : 'length(y)'}` : 'alpha';
  const leastSquares = [
    '# Ridge is least squares with one more row for each penalised column.',
    `penalty <- sqrt(${strength}) * diag(ncol(X))${hasFreeIntercept ? '[-1, , drop = FALSE]' : ''}`,
  ];
  const solve = (root: string, target: string): string =>
    `coefficients <- qr.solve(rbind(${root}${matrix}, penalty), c(${root}${target}, numeric(nrow(penalty))), tol = 1e-14)`;
  if (likelihood.isLeastSquares) return [...leastSquares, solve(isWeighted ? 'sqrt(weights) * ' : '', 'y')];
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

function glmnet(
  { likelihood, isWeighted, hasOffset, hasFreeIntercept }: FitPlan,
  { l1Ratio }: PenaltyPlan,
  matrix: string,
  average: (values: string) => string,
): Paragraph {
  const isRescaled = likelihood.isLeastSquares && l1Ratio < 1;
  const given = argumentsOf(
    `x = ${matrix}${hasFreeIntercept ? '[, -1]' : ''}`,
    isRescaled ? 'y = y / spread' : 'y = y',
    `family = ${glmnetFamily(likelihood)}`,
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

function chooseAmongTies({ tied, hasFreeIntercept }: FitPlan, isScaled: boolean): Paragraph {
  if (tied.length === 0) return [];
  return [
    '# This lasso has many solutions: these columns can trade weight at no cost.',
    "# Take Fullrank's split, after checking that it has the same fit and the same penalty.",
    `tied <- ${rVector(tied.map(({ name }) => name))}`,
    `chosen <- replace(coefficients, tied, ${rVector(tied.map(({ estimate }) => estimate))})`,
    `size <- function(each) sum(abs(${isScaled ? 'scale * ' : ''}each)${hasFreeIntercept ? '[-1]' : ''})`,
    'stopifnot(all.equal(X %*% chosen, X %*% coefficients, tolerance = 1e-5))',
    'stopifnot(all.equal(size(chosen), size(coefficients), tolerance = 1e-4))',
    'coefficients <- chosen',
  ];
}

export function glmnetObstacle({ design }: FittedModel, { penalty, hasFreeIntercept }: FitPlan): Obstacle | undefined {
  if (!penalty?.l1Ratio) return undefined;
  if (design.columns[0].piece.term < 0 && !hasFreeIntercept)
    return { reason: "R's glmnet cannot penalise the intercept", change: 'leave the intercept unpenalised' };
  if (design.columns.length - Number(hasFreeIntercept) < 2)
    return { reason: "R's glmnet needs two columns beside the intercept", change: 'add a term or use ridge' };
  return undefined;
}
