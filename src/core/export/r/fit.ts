import type { Context } from '../code/operand';
import { shapeRemark, startRemark } from '../code/remarks';
import { spellWeights } from '../code/variable';
import { argumentsOf, callOf, type Paragraph, rVector } from '../literal';
import { type FitPlan, startOf } from '../plan/fit-plan';
import { positionsIn, type PrintingPlan } from '../plan/script-plan';
import { rClustered, rJackknife, rNeweyWest, rStandardErrors } from './errors';
import { rFitter } from './family';
import type { RFormula } from './formula';

/** Leaves `fit`, `coefficients` in the order of its columns, and `standard_errors`. */
export function rFit(formula: RFormula, context: Context): Paragraph[] {
  const plan = context.plan.fit;
  const { isLeastSquares, dependent, centredRSquared } = plan;
  const isDeficient = dependent.length > 0;
  const fitter = rFitter(plan);
  // These decide when R takes a column for dependent: at `tol`, or at a thousandth of `epsilon`.
  // Rounding noise in θ keeps a fit that estimates it from meeting the smallest.
  const tolerance = isLeastSquares
    ? `tol = ${isDeficient ? '1e-10' : '1e-14'}`
    : `epsilon = ${isDeficient ? '1e-8' : fitter.name === 'glm' ? '1e-12' : '1e-10'}, maxit = 200`;
  const weights = spellWeights(context, false);
  const start = startOf(formula.labels, plan);
  const given = [
    formula.text,
    argumentsOf(
      fitter.family,
      'data = data',
      weights && `weights = ${weights}`,
      formula.hasContrasts && 'contrasts = contrasts',
      start && 'start = start',
      tolerance,
    ),
  ];
  const needsSteps = isDeficient && !isLeastSquares;
  return [
    [
      shapeRemark(plan, true),
      start && `${startRemark}\nstart <- ${rVector(start)}`,
      callOf(`fit <- ${fitter.name}`, given, 2),
      needsSteps && '# A smaller epsilon would hide the dependent columns from R, so take further steps instead.',
      needsSteps && 'for (step in 1:10) fit <- update(fit, start = replace(coef(fit), is.na(coef(fit)), 0))',
      `stopifnot(${argumentsOf(!isLeastSquares && 'fit$converged', 'nobs(fit) == nrow(data)', `fit$rank == ${formula.labels.length - dependent.length}`)})`,
      centredRSquared !== undefined &&
        `# Without an intercept, summary() measures R-squared from 0. From the mean it is ${centredRSquared.toPrecision(6)}.`,
    ],
    [rLabels(formula), 'coefficients <- setNames(coef(fit), labels)'],
    standardErrors(formula, context),
    isDeficient
      ? rShortest(plan, ['X <- `colnames<-`(model.matrix(fit), labels)', 'dependent <- labels[is.na(coefficients)]'])
      : [],
  ];
}

/** Moves `coefficients` to the minimum-norm solution. `preparation` leaves `X` and the names of its `dependent` columns. */
export function rShortest(plan: FitPlan, preparation: Paragraph): Paragraph {
  return [
    '# Many coefficient vectors give this fit. R leaves some columns out; take the shortest, as Fullrank does.',
    ...preparation,
    ...rNullSpace(plan),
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

export function rLabels({ labels }: RFormula): string {
  return `# Fullrank's names for the columns.\nlabels <- ${rVector(labels)}`;
}

function standardErrors({ labels }: RFormula, context: Context): Paragraph {
  const { errors, tested, dependent, isLeastSquares, isWeighted } = context.plan.fit;
  if (!errors) return [];
  const scores = isLeastSquares
    ? `${isWeighted ? 'weights(fit) * ' : ''}residuals(fit)`
    : 'weights(fit, "working") * residuals(fit, "working")';
  const estimated = dependent.length > 0 ? '!is.na(coef(fit))' : undefined;
  const matrix = `model.matrix(fit)${estimated ? `[, ${estimated}, drop = FALSE]` : ''}`;
  const sandwich = {
    hc1: ['covariance <- crossprod(influence) * nobs(fit) / df.residual(fit)'],
    hc3: ['covariance <- crossprod(influence / (1 - hatvalues(fit)))'],
    cluster: rClustered('(nobs(fit) - 1) / df.residual(fit)', context),
    'newey-west': rNeweyWest(context),
    cr3: errors.isClustered && [
      `root <- sqrt(${isLeastSquares ? (isWeighted ? 'weights(fit)' : '1') : 'weights(fit, "working")'})`,
      `X <- root * ${matrix}`,
      'residuals <- root * residuals(fit, "working")',
      ...rJackknife(context),
    ],
  }[errors.name];
  const steps = sandwich
    ? [
        `# ${errors.title} errors. Those in summary(fit) are classical; emmeans takes these as vcov. = covariance.`,
        `influence <- (${scores} * ${matrix}) %*% summary(fit)$cov.unscaled`,
        ...sandwich,
      ]
    : [];
  const covariance = !errors.isRobust ? `vcov(fit${estimated ? ', complete = FALSE' : ''})` : 'covariance';
  if (!estimated) return [...steps, ...rStandardErrors(covariance, 'labels', labels, context)];
  const positions = tested.map((name) => labels.indexOf(name) + 1);
  return [
    ...steps,
    `variances <- setNames(diag(${covariance}), labels[${estimated}])`,
    '# The data do not determine the others.',
    `standard_errors <- sqrt(variances[${positions.length ? `labels[${rVector(positions)}]` : '0'}])`,
  ];
}

export function rPrinting(labels: string[], { names, escaped }: PrintingPlan): Paragraph {
  const [from, to] = [0, 1].map((side) => rVector(escaped.map((pair) => pair[side])));
  const positions = positionsIn(labels, names)?.map((position) => position + 1);
  return [
    positions && `coefficients <- coefficients[${rVector(positions)}]  # In Fullrank's order.`,
    escaped.length > 0 &&
      `shown <- replace(names(coefficients), match(${from}, names(coefficients)), ${to})  # Control characters would drive the terminal.`,
    `writeLines(sprintf("%s %.10g", ${escaped.length ? 'shown' : 'names(coefficients)'}, coefficients), useBytes = TRUE)`,
  ];
}
