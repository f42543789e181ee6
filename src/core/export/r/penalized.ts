import type { Context } from '../code/operand';
import { shapeRemark } from '../code/remarks';
import { spellWeights } from '../code/variable';
import { argumentsOf, callOf, comment, type Paragraph, rVector } from '../literal';
import type { FitPlan, PenaltyPlan } from '../plan/fit-plan';
import { inData } from './data';
import { glmnetFamily, rFamily } from './family';
import { rLabels } from './fit';
import type { RFormula } from './formula';
import { rGlmnet, rNewton, rRidge, suitsGlmnet } from './penalty-solvers';
import { rClassNames, rClassTarget } from './solver';

/** Leaves `fit` and `coefficients`: from glmnet for the lassos and elastic nets that it has, and otherwise from base R. */
export function rPenalized(formula: RFormula, penalty: PenaltyPlan, context: Context): Paragraph[] {
  const plan = context.plan.fit;
  const hasOffsets = context.plan.design.roles.offsets.length > 0;
  const { alpha, isCrossValidated, objective, standardized, l1Ratio } = penalty;
  const isScaled = standardized.length > 0;
  const isCommon = glmnetFamily(plan.likelihood) !== undefined;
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
      ...(plan.layers
        ? rClassTarget(plan)
        : [`y <- as.numeric(model.response(frame))${hasOffsets && !plan.hasOffset ? ' - model.offset(frame)' : ''}`]),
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
      shapeRemark(plan, false),
      `alpha <- ${alpha}${isCrossValidated ? "  # Chosen by Fullrank's cross-validation." : ''}`,
    ],
    ...(isCommon && l1Ratio === 0
      ? [rRidge(plan, penalty, matrix)]
      : isCommon && suitsGlmnet(context.plan)
        ? [rGlmnet(plan, penalty, matrix, average)]
        : rNewton(formula, plan, penalty, matrix)),
    [
      `coefficients <- setNames(coefficients${isScaled ? ' / scale' : ''}, ${plan.layers ? rClassNames('labels') : 'colnames(X)'})`,
    ],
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
