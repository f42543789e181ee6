import type { FittedModel } from '../../analysis/fit';
import { refuse, type Obstacle, type Refusal } from '../../base/refusal';
import { absorbedTermsOf } from '../../design/model-frame';
import type { Factor } from '../../design/variable';
import { sum } from '../../linalg/vector';
import { spellExpression } from '../code/expression';
import type { Context } from '../code/operand';
import { spellClusters, spellFactor, spellOffset, spellWeights } from '../code/variable';
import { argumentsOf, callOf, paragraphs, rVector, type Paragraph } from '../literal';
import type { FitPlan } from '../plan/fit-plan';
import { independentColumns } from '../plan/formula-plan';
import { rStandardErrors } from './errors';
import { rFitter } from './family';
import { rLabels, rShortest } from './fit';
import { rFormula, type RFormula } from './formula';

/** Leaves a fixest `fit`, `coefficients` in the order of the `complete` formula's columns, and `standard_errors`. */
export function rAbsorbed(complete: RFormula, context: Context): Paragraph[] | Refusal {
  const { design, fit } = context.plan;
  const { isLeastSquares, dependent, involved, isWeighted } = fit;
  // fixest judges dependence by an absolute tolerance, so it gets only the columns that Fullrank found independent.
  const formula = dependent.length > 0 ? rFormula(context, independentColumns(context.plan)) : complete;
  const factors = absorbedTermsOf(design.model, design.roles).map((term) =>
    term.map((factor) => spellAbsorbed(factor, context)).join('^'),
  );
  const given = [
    `${formula.text} | ${factors.join(' + ')}`,
    argumentsOf(
      rFitter(fit).family,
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
  return [
    [
      ...formula.preparation.filter((line) => !complete.preparation.includes(line)),
      callOf(`fit <- ${isLeastSquares ? 'feols' : 'feglm'}`, given, 2),
      `stopifnot(${argumentsOf(!isLeastSquares && 'fit$convStatus', 'nobs(fit) == nrow(data)', `length(coef(fit)) == ${formula.labels.length}`)})`,
    ],
    [rLabels(formula), 'coefficients <- setNames(coef(fit), labels)'],
    standardErrors(formula, context),
    dependent.length === 0
      ? []
      : [
          `dependent <- ${rVector(dependent)}`,
          `labels <- ${rVector(complete.labels)}`,
          ...(involved.length > 0
            ? rShortest(fit, [
                `X <- model.matrix(${complete.text}, data)[, -1]`,
                'X <- `colnames<-`(demean(X, fit$fixef_id, tol = 1e-13, iter = 10000), labels)',
              ])
            : ['coefficients[dependent] <- 0  # The absorbed factors determine these columns.']),
          'coefficients <- coefficients[labels]',
        ],
  ];
}

/** After the bar any values serve as levels, and there may be millions, so they are not listed. */
function spellAbsorbed(factor: Factor, context: Context): string {
  const { expression } = factor.atom;
  const hasGapLevel = context.plan.data.gapLevelOf(factor) !== undefined;
  const values = expression.kind === 'call' ? expression.inputs[0] : expression;
  const { text } = hasGapLevel ? spellFactor(factor, context) : spellExpression(values, factor.lessons, context);
  return /^[\w.]+$/.test(text) ? text : `identity(${text})`;
}

function errorOptions(context: Context): string {
  const { errors, isLeastSquares } = context.plan.fit;
  if (errors?.isClustered) return `vcov = ~ ${spellClusters(context).join(' + ')}`;
  if (errors?.isRobust) return `vcov = "${errors.spelling.fixest}"`;
  return `vcov = "iid"${isLeastSquares ? '' : ', ssc = ssc(K.adj = FALSE)'}`;
}

function standardErrors({ labels }: RFormula, context: Context): Paragraph {
  const { fit, fitted, design } = context.plan;
  const { errors, likelihood } = fit;
  if (!errors) return [];
  const assumed = 1 + sum(design.projection?.factors.map(({ size }) => size - 1) ?? []);
  const surplus = assumed - (fitted.report.design?.absorbed?.rank ?? assumed);
  const isRescaled = surplus > 0 && !errors.isClustered && (errors.isRobust || likelihood.family.estimatesDispersion);
  return [
    'covariance <- vcov(fit, vcov_fix = FALSE)',
    isRescaled && `# fixest counts ${assumed} absorbed columns, of which ${assumed - surplus} are independent.`,
    isRescaled && `freedom <- nobs(fit) - ${assumed + labels.length}`,
    isRescaled && `covariance <- covariance * freedom / (freedom + ${surplus})`,
    ...rStandardErrors('covariance', 'labels', labels, context),
  ];
}

export function rObstacle({ design }: FittedModel, { dependent }: FitPlan): Obstacle | undefined {
  return design.projection && dependent.length === design.columns.length
    ? { reason: 'The absorbed factors determine every column, which leaves fixest none', change: 'add another' }
    : undefined;
}
