import type { Context } from '../code/operand';
import { shapeRemark, spellLabels, spellStart } from '../code/remarks';
import { argumentsOf, callOf, type Paragraph, rPositions, rVector } from '../literal';
import type { FitPlan } from '../plan/fit-plan';
import { rJackknife, rSandwich, rStandardErrors } from './errors';
import { rData, rFamilyArgument, type RFormula } from './formula';

/** Leaves `fit`, `coefficients` in the order of its columns, and `standard_errors`. */
export function rFit(formula: RFormula, context: Context): Paragraph[] {
  const { isLeastSquares, likelihood, dependent, centredRSquared, start } = context.fit;
  const isDeficient = dependent.length > 0;
  const fitter = isLeastSquares ? 'lm' : (likelihood.family.spelling.rFitter ?? 'glm');
  // These decide when R takes a column for dependent: at `tol`, or at a thousandth of `epsilon`.
  // Rounding noise in θ keeps a fit that estimates it from meeting the smallest.
  const tolerance = isLeastSquares
    ? `tol = ${isDeficient ? '1e-10' : '1e-14'}`
    : `epsilon = ${isDeficient ? '1e-8' : fitter === 'glm' ? '1e-12' : '1e-10'}, maxit = 200`;
  const given = argumentsOf(rFamilyArgument(context.fit), rData(formula, context), start && 'start = start', tolerance);
  const needsSteps = isDeficient && !isLeastSquares;
  const matrix = ['X <- `colnames<-`(model.matrix(fit), labels)', 'dependent <- labels[is.na(coefficients)]'];
  return [
    [
      shapeRemark(context.fit, true),
      spellStart(formula.labels, context),
      callOf(`fit <- ${fitter}`, [formula.text, given], 2),
      needsSteps && '# A smaller epsilon would hide the dependent columns from R, so take further steps instead.',
      needsSteps && 'for (step in 1:10) fit <- update(fit, start = replace(coef(fit), is.na(coef(fit)), 0))',
      `stopifnot(${argumentsOf(!isLeastSquares && 'fit$converged', 'nobs(fit) == nrow(data)', `fit$rank == ${formula.labels.length - dependent.length}`)})`,
      centredRSquared !== undefined &&
        `# Without an intercept, summary() measures R-squared from 0. From the mean it is ${centredRSquared.toPrecision(6)}.`,
    ],
    [spellLabels(formula.labels, 'r'), 'coefficients <- setNames(coef(fit), labels)'],
    standardErrors(formula, context),
    isDeficient && rShortest(context.fit, matrix),
  ];
}

/** Moves `coefficients` to the minimum-norm solution. `preparation` leaves `X` and the names of its `dependent` columns. */
export function rShortest(plan: FitPlan, preparation: Paragraph): Paragraph {
  return [
    '# Many coefficient vectors give this fit. R leaves some columns out; take the shortest, as Fullrank does.',
    preparation,
    rNullSpace(plan),
    'coefficients[dependent] <- 0',
    'coefficients[c(involved, dependent)] <- qr.resid(null_space, coefficients[c(involved, dependent)])',
  ];
}

/** Leaves `involved` and `null_space`, given `X` and the names of its `dependent` columns. */
export function rNullSpace({ involved, dependent }: FitPlan): Paragraph {
  return [
    `involved <- setdiff(${rVector([...involved, ...dependent])}, dependent)`,
    'relations <- qr.coef(qr(X[, involved, drop = FALSE], tol = 1e-14), X[, dependent, drop = FALSE])',
    'null_space <- qr(rbind(relations, -diag(length(dependent))), tol = 1e-14)',
  ];
}

function standardErrors({ labels }: RFormula, context: Context): Paragraph {
  const { errors, tested, dependent, isLeastSquares, isWeighted } = context.fit;
  if (!errors) return [];
  const scores = isLeastSquares
    ? `${isWeighted ? 'weights(fit) * ' : ''}residuals(fit)`
    : 'weights(fit, "working") * residuals(fit, "working")';
  const estimated = dependent.length > 0 ? '!is.na(coef(fit))' : undefined;
  const matrix = `model.matrix(fit)${estimated ? `[, ${estimated}, drop = FALSE]` : ''}`;
  const jackknife = errors.name === 'cr3' && [
    `root <- sqrt(${isLeastSquares ? (isWeighted ? 'weights(fit)' : '1') : 'weights(fit, "working")'})`,
    `X <- root * ${matrix}`,
    'residuals <- root * residuals(fit, "working")',
    rJackknife(context),
  ];
  const steps = errors.isRobust && [
    `# ${errors.title} errors. Those in summary(fit) are classical; emmeans takes these as vcov. = covariance.`,
    `influence <- (${scores} * ${matrix}) %*% summary(fit)$cov.unscaled`,
    jackknife || rSandwich('df.residual(fit)', context),
  ];
  const covariance = !errors.isRobust ? `vcov(fit${estimated ? ', complete = FALSE' : ''})` : 'covariance';
  if (!estimated) return [steps, rStandardErrors(covariance, 'labels', labels, context)];
  return [
    steps,
    `variances <- setNames(diag(${covariance}), labels[${estimated}])`,
    '# The data do not determine the others.',
    `standard_errors <- sqrt(variances[labels[${rPositions(tested.map((name) => labels.indexOf(name)))}]])`,
  ];
}
