import type { Context } from '../code/operand';
import { shapeRemark, spellAlpha, spellLabels, spellStart } from '../code/remarks';
import { spellWeights } from '../code/variable';
import { argumentsOf, callOf, type Paragraph, rVector } from '../literal';
import type { FitPlan, PenaltyPlan } from '../plan/fit-plan';
import type { ScriptPlan } from '../plan/script-plan';
import { inData } from './data';
import { rFamily, type RFormula } from './formula';
import { rClassLoss, rClassNames, rClassTarget, rMeanLoss, rMinimize } from './solver';

/** Leaves `fit` and `coefficients`: from glmnet for the lassos and elastic nets that it has, and otherwise from base R. */
export function rPenalized(formula: RFormula, penalty: PenaltyPlan, context: Context): Paragraph[] {
  const plan = context.fit;
  const hasOffsets = context.design.roles.offsets.length > 0;
  const { standardized, l1Ratio } = penalty;
  const { family, link } = plan.likelihood;
  const isScaled = standardized.length > 0;
  const matrix = isScaled ? 'scaled' : 'X';
  const average = (values: string): string =>
    plan.isWeighted ? `weighted.mean(${values}, weights)` : `mean(${values})`;
  const solve = (): Paragraph[] => {
    // Under other links, and for the families that it has no name for, glmnet stops early.
    const isCommon = !!family.spelling.glmnet && link === family.links[0].link;
    if (isCommon && l1Ratio === 0) return [rRidge(plan, penalty, matrix)];
    if (isCommon && suitsGlmnet(context)) return [rGlmnet(plan, penalty, matrix, average)];
    return rNewton(formula, context, penalty, matrix);
  };
  return [
    [
      callOf('frame <- model.frame', [formula.text, 'data = data'], 2),
      `X <- model.matrix(${argumentsOf('terms(frame)', 'frame', formula.hasContrasts && 'contrasts')})`,
      'stopifnot(nrow(X) == nrow(data))',
      spellLabels(formula.labels, 'r'),
      'colnames(X) <- labels',
      plan.layers
        ? rClassTarget(plan)
        : `y <- as.numeric(model.response(frame))${hasOffsets && !plan.hasOffset ? ' - model.offset(frame)' : ''}`,
      plan.hasOffset && 'offset <- model.offset(frame)',
      plan.isWeighted && `weights <- ${inData(spellWeights(context))}`,
    ],
    isScaled && [
      '# Penalise number columns at unit population SD, and indicators as they are.',
      `numbers <- colnames(X) %in% ${rVector(standardized)}`,
      `scale <- ifelse(numbers, apply(X, 2, function(x) sqrt(${average(`(x - ${average('x')})^2`)})), 1)`,
      'scaled <- sweep(X, 2, scale, "/")',
    ],
    [shapeRemark(plan, false), spellAlpha(penalty, 'r')],
    ...solve(),
    `coefficients <- setNames(coefficients${isScaled ? ' / scale' : ''}, ${plan.layers ? rClassNames('labels') : 'colnames(X)'})`,
    chooseAmongTies(plan, isScaled),
    predicting(plan, hasOffsets),
  ];
}

/** Neither solver takes a formula, so the fit is an object of the script's own. */
function predicting({ likelihood, isLeastSquares, layers }: FitPlan, hasOffsets: boolean): Paragraph {
  const predictor = `drop(X %*% coef(object))${hasOffsets ? ' + model.offset(frame)' : ''}`;
  const byLink = [
    `  predictor <- ${predictor}`,
    `  if (match.arg(type) == "link") predictor else ${rFamily(likelihood)}$linkinv(predictor)`,
  ];
  const byClass = [
    '  chances <- `colnames<-`(exp(log_chances(X, coef(object))), classes)',
    '  if (match.arg(type) == "probs") chances else factor(classes[max.col(chances, "first")], classes)',
  ];
  return [
    '# What predict(fit, newdata) needs.',
    'fit <- structure(class = "penalized_fit", list(',
    '  coefficients = coefficients, terms = delete.response(terms(frame)),',
    '  xlevels = .getXlevels(terms(frame), frame), contrasts = attr(X, "contrasts")',
    '))',
    `predict.penalized_fit <- function(object, newdata = data, type = ${rVector(layers ? ['class', 'probs'] : ['link', 'response'])}, ...) {`,
    '  frame <- model.frame(object$terms, newdata, na.action = na.pass, xlev = object$xlevels)',
    '  X <- model.matrix(object$terms, frame, object$contrasts)',
    ...(layers ? byClass : isLeastSquares ? [`  ${predictor}`] : byLink),
    '}',
  ];
}

function chooseAmongTies({ tied, hasFreeIntercept, layers }: FitPlan, isScaled: boolean): Paragraph {
  if (tied.length === 0) return [];
  return [
    '# This lasso has many solutions: these columns can trade weight at no cost.',
    "# Take Fullrank's split, after checking that it has the same fit and the same penalty.",
    `tied <- ${rVector(tied.map(({ name }) => name))}`,
    `chosen <- replace(coefficients, tied, ${rVector(tied.map(({ estimate }) => estimate))})`,
    `size <- function(each) sum(abs(${isScaled ? 'scale * ' : ''}${layers ? 'matrix(each, ncol(X))' : 'each'})${hasFreeIntercept ? `[-1${layers ? ', ' : ''}]` : ''})`,
    `stopifnot(all.equal(${['chosen', 'coefficients'].map((each) => (layers ? `log_chances(X, ${each})` : `X %*% ${each}`)).join(', ')}, tolerance = 1e-5))`,
    'stopifnot(all.equal(size(chosen), size(coefficients), tolerance = 1e-4))',
    'coefficients <- chosen',
  ];
}

// The ways in which R minimises a penalised loss. Each leaves `coefficients`, for the columns of `matrix`.

function rRidge(plan: FitPlan, { isPerRow }: PenaltyPlan, matrix: string): Paragraph {
  const { likelihood, isLeastSquares, isWeighted, hasOffset, hasFreeIntercept } = plan;
  const strength = isPerRow ? `alpha * ${isWeighted ? 'sum(weights)' : 'length(y)'}` : 'alpha';
  const leastSquares = [
    '# Ridge is least squares with one more row for each penalised column.',
    `penalty <- sqrt(${strength}) * diag(ncol(X))${hasFreeIntercept ? '[-1, , drop = FALSE]' : ''}`,
  ];
  const solve = (root: string, target: string): string =>
    `coefficients <- qr.solve(rbind(${root}${matrix}, penalty), c(${root}${target}, numeric(nrow(penalty))), tol = 1e-14)`;
  if (isLeastSquares) return [leastSquares, solve(isWeighted ? 'sqrt(weights) * ' : '', 'y')];
  return [
    leastSquares,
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

function rGlmnet(
  { likelihood, isLeastSquares, isWeighted, hasOffset, hasFreeIntercept }: FitPlan,
  { l1Ratio }: PenaltyPlan,
  matrix: string,
  average: (values: string) => string,
): Paragraph {
  const isRescaled = isLeastSquares && l1Ratio < 1;
  const strength = isRescaled ? 'lambda = lambda, alpha = absolute / lambda' : `lambda = alpha, alpha = ${l1Ratio}`;
  const given = argumentsOf(
    `x = ${matrix}${hasFreeIntercept ? '[, -1]' : ''}`,
    `y = ${isRescaled ? 'y / spread' : likelihood.family.target.takesTrials ? 'cbind(1 - y, y)' : 'y'}`,
    `family = "${likelihood.family.spelling.glmnet}"`,
    isWeighted && 'weights = weights',
    hasOffset && 'offset = offset',
  );
  return [
    isRescaled && [
      '# glmnet rescales the target, which shifts the balance of the two penalties. So give it one of unit size.',
      `spread <- sqrt(${average(hasFreeIntercept ? `(y - ${average('y')})^2` : 'y^2')})`,
      `absolute <- alpha * ${l1Ratio} / spread`,
      `lambda <- absolute + alpha * (1 - ${l1Ratio})`,
    ],
    'control <- list(thresh = 1e-20, maxit = 1e7)',
    'if (packageVersion("glmnet") >= "5.0") control <- list(control = control)',
    'net <- do.call(glmnet::glmnet, c(control, list(',
    `  ${given},`,
    `  ${argumentsOf(strength, !hasFreeIntercept && 'intercept = FALSE', 'standardize = FALSE')}`,
    ')))',
    'stopifnot("The fit did not converge" = net$jerr == 0)',
    `coefficients <- ${isRescaled ? 'spread * ' : ''}as.numeric(coef(net))${hasFreeIntercept ? '' : '[-1]'}`,
  ];
}

/** glmnet cannot penalise an intercept, and needs two other columns. */
function suitsGlmnet({ design: { columns }, fit: { hasFreeIntercept } }: ScriptPlan): boolean {
  return (hasFreeIntercept || columns[0].piece.term >= 0) && columns.length - Number(hasFreeIntercept) >= 2;
}

function rNewton({ labels }: RFormula, context: Context, penalty: PenaltyPlan, matrix: string): Paragraph[] {
  const { layers, hasFreeIntercept, isWeighted, start } = context.fit;
  const { isPerRow, l1Ratio, standardized } = penalty;
  const strength = isPerRow ? `alpha * ${isWeighted ? 'sum(weights)' : 'nrow(X)'}` : 'alpha';
  const ofClass = hasFreeIntercept ? 'c(0, rep(1, ncol(X) - 1))' : 'rep(1, ncol(X))';
  const terms = l1Ratio > 0 ? `l2 = ${1 - l1Ratio} * strength, l1 = ${l1Ratio} * strength` : 'l2 = strength';
  return [
    ...(layers ? rClassLoss(context.fit, matrix) : [rMeanLoss(context.fit, matrix)]),
    ...rMinimize(penalty),
    [
      `strength <- ${strength} * ${layers ? `rep(${ofClass}, length(classes))` : ofClass}`,
      spellStart(labels, context, standardized.length > 0 ? 'scale * ' : ''),
      `coefficients <- minimize(loss, ${start ? 'start' : 'numeric(length(strength))'}, ${terms})`,
      layers &&
        hasFreeIntercept &&
        'coefficients[strength == 0] <- coefficients[strength == 0] - mean(coefficients[strength == 0])  # The intercepts sum to 0.',
    ],
  ];
}
