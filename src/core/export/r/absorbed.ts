import { type Refusal, refuse } from '../../base/refusal';
import { absorbedTermsOf } from '../../design/model-frame';
import type { Factor } from '../../design/variable';
import { sum } from '../../linalg/vector';
import { spellExpression } from '../code/expression';
import type { Context } from '../code/operand';
import { spellLabels } from '../code/remarks';
import { spellClusters, spellFactor, spellOffset, spellWeights } from '../code/variable';
import { argumentsOf, callOf, type Paragraph, paragraphs, rVector } from '../literal';
import { independentColumns } from '../plan/formula-plan';
import { rJackknife, rNeweyWest, rStandardErrors } from './errors';
import { rShortest } from './fit';
import { rFamilyArgument, type RFormula, rFormula } from './formula';

/** Leaves a fixest `fit`, `coefficients` in the order of the `complete` formula's columns, and `standard_errors`. */
export function rAbsorbed(complete: RFormula, context: Context): Paragraph[] | Refusal {
  const { design, fit } = context;
  const { isLeastSquares, dependent, involved, isWeighted } = fit;
  // fixest judges dependence by an absolute tolerance, so it gets only the columns that Fullrank found independent.
  const formula = dependent.length > 0 ? rFormula(context, independentColumns(context)) : complete;
  const factors = absorbedTermsOf(design.model, design.roles).map((term) =>
    term.map((factor) => spellAbsorbed(factor, context)).join('^'),
  );
  const given = [
    `${formula.text} | ${factors.join(' + ')}`,
    argumentsOf(
      rFamilyArgument(fit),
      'data = data',
      isWeighted && `weights = ~ I(${spellWeights(context)})`,
      design.roles.offsets.length > 0 && `offset = ~ I(${spellOffset(context)})`,
    ),
    errorOptions(context),
    'fixef.rm = "none", fixef.keep_names = TRUE, fixef.tol = 1e-11, collin.tol = 1e-30',
    !isLeastSquares && 'glm.tol = 1e-12, glm.iter = 200',
  ];
  // fixest would run what follows these two characters as code, even inside quotes.
  if (paragraphs([given]).includes('.['))
    return refuse('unsuitable-export', 'fixest takes ".[" in a name or a level for code. Rename it, then export.');
  context.definitions.imports.add('library(fixest)');
  const matrix = [
    `X <- model.matrix(${complete.text}, data)[, -1]`,
    'X <- `colnames<-`(demean(X, fit$fixef_id, tol = 1e-13, iter = 10000), labels)',
  ];
  return [
    [
      formula.preparation.filter((line) => !complete.preparation.includes(line)),
      callOf(`fit <- ${isLeastSquares ? 'feols' : 'feglm'}`, given, 2),
      `stopifnot(${argumentsOf(!isLeastSquares && 'fit$convStatus', 'nobs(fit) == nrow(data)', `length(coef(fit)) == ${formula.labels.length}`)})`,
    ],
    [spellLabels(formula.labels, 'r'), 'coefficients <- setNames(coef(fit), labels)'],
    standardErrors(formula, context),
    dependent.length > 0 && [
      `dependent <- ${rVector(dependent)}`,
      `labels <- ${rVector(complete.labels)}`,
      involved.length > 0
        ? rShortest(fit, matrix)
        : 'coefficients[dependent] <- 0  # The absorbed factors determine these columns.',
      'coefficients <- coefficients[labels]',
    ],
  ];
}

/** After the bar any values serve as levels, and there may be millions, so they are not listed. */
function spellAbsorbed(factor: Factor, context: Context): string {
  const { expression } = factor.atom;
  const hasGapLevel = context.data.gapLevelOf(factor) !== undefined;
  const values = expression.kind === 'call' ? expression.inputs[0] : expression;
  const { text } = hasGapLevel ? spellFactor(factor, context) : spellExpression(values, factor.lessons, context);
  return /^[\w.]+$/.test(text) ? text : `identity(${text})`;
}

function errorOptions(context: Context): string {
  const { errors, isLeastSquares } = context.fit;
  if (errors?.isClustered) return `vcov = ~ ${spellClusters(context).join(' + ')}`;
  if (errors?.isRobust) return `vcov = "${errors.spelling.fixest ?? 'iid'}"`;
  return `vcov = "iid"${isLeastSquares ? '' : ', ssc = ssc(K.adj = FALSE)'}`;
}

function standardErrors({ labels }: RFormula, context: Context): Paragraph {
  const { fit, fitted, design } = context;
  const { errors, likelihood, isLeastSquares, isWeighted } = fit;
  if (!errors) return [];
  const hasSingletons = !!fitted.fit.equations?.countedRows;
  const isBounded = !errors.isClustered && (errors.isRobust || likelihood.family.estimatesDispersion);
  const assumed = 1 + sum(design.projection?.factors.map(({ size }) => size - 1) ?? []);
  const isRescaled = isBounded && (hasSingletons || assumed > (fitted.report.design?.absorbed?.rank ?? assumed));
  const counted = hasSingletons ? 'counted' : 'fit';
  const weights = isLeastSquares ? (isWeighted ? 'weights(fit)' : 'rep(1, nobs(fit))') : 'fit$irls_weights';
  const own = [
    hasSingletons &&
      '# A row alone in its level counts in no correction.\ncounted <- update(fit, fixef.rm = "singletons", notes = FALSE)',
    `covariance <- vcov(${counted}, vcov_fix = FALSE)`,
    isRescaled && '# fixest may count absorbed columns that are not independent.',
    isRescaled &&
      `covariance <- covariance * (nobs(${counted}) - ${counted}$nparams) / ${fitted.report.statistics?.dfResidual}`,
  ];
  const byRows = (): Paragraph => [
    `X <- sqrt(${weights}) * demean(model.matrix(fit), fit$fixef_id, weights = ${weights}, tol = 1e-13, iter = 10000)`,
    `residuals <- sqrt(${weights}) * ${isLeastSquares ? 'resid(fit)' : 'fit$working_residuals'}`,
    errors.isAlongTime
      ? ['influence <- (residuals * X) %*% solve(crossprod(X), tol = 0)', rNeweyWest(context)]
      : rJackknife(context),
  ];
  return [errors.isSmallSample ? byRows() : own, rStandardErrors('covariance', 'labels', labels, context)];
}
