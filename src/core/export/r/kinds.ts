import { shownDesignColumns } from '../../design/design';
import type { NumberVariable } from '../../design/variable';
import { childrenOf } from '../../formula/syntax';
import { spellExpression } from '../code/expression';
import { asNumber, asText, bracketed, type CodeOperand, type Context } from '../code/operand';
import { spellLabels } from '../code/remarks';
import { spellFactor } from '../code/variable';
import { argumentsOf, callOf, literalIn, type Paragraph } from '../literal';
import { rSandwich } from './errors';
import { rData, type RFormula, rFormula } from './formula';

// The kinds of model that one function of R fits. Each leaves `fit`, `coefficients` and `standard_errors`.

/** `estimates` is the code of the coefficients, and `covariance` leaves that of all parameters, with those last. */
export function rResults(labels: string[], estimates: string, covariance: Paragraph, context: Context): Paragraph {
  return [
    spellLabels(labels, 'r'),
    `coefficients <- setNames(${estimates}, labels)`,
    covariance,
    context.fit.errors && 'standard_errors <- setNames(sqrt(tail(diag(covariance), length(labels))), labels)',
  ];
}

/** Leaves `covariance`. `influence` is the code of each row's part in all parameters. */
function covarianceOf(influence: string, context: Context): Paragraph {
  if (!context.fit.errors?.isRobust) return 'covariance <- as.matrix(vcov(fit))';
  return [`influence <- ${influence}`, rSandwich('(nrow(data) - ncol(influence))', context)];
}

export function rOrdinal(formula: RFormula, context: Context): Paragraph[] {
  const options = argumentsOf(
    rData(formula, context),
    `link = "${context.fit.likelihood.link.name}"`,
    'control = list(gradTol = 1e-9, relTol = 1e-12, convergence = "silent")',
  );
  return [
    [
      `data$.class <- with(data, ${formula.target})  # predict() needs the target to be a plain name.`,
      callOf('fit <- ordinal::clm', [`.class${formula.text.slice(formula.target.length)}`, options], 2),
    ],
    rResults(
      formula.labels.slice(1),
      'fit$beta',
      covarianceOf('sandwich::estfun(fit) %*% vcov(fit)', context),
      context,
    ),
  ];
}

export function rCox(_: RFormula, context: Context): Paragraph[] {
  const { design, fit, fitted } = context;
  const { atom, lessons, eventLevels } = design.roles.target as NumberVariable;
  const inputs = childrenOf(atom.expression).map((input) => spellExpression(input, lessons, context));
  const ended = inputs.pop() as CodeOperand;
  const { event = '1' } = fitted.report.fit ?? {};
  const test = eventLevels
    ? `${asText(ended, context).text} == ${literalIn('r', event)}`
    : `${bracketed(asNumber(ended, context))} == ${event}`;
  const formula = rFormula(context, [design.columns[0], ...shownDesignColumns(design)]);
  const [stratum] = design.columns.slice(1, design.hidden);
  const strata = stratum?.piece.factors.map((factor) => ` + strata(${spellFactor(factor, context).text})`) ?? [];
  const text = `Surv(${[...inputs.map((input) => asNumber(input, context).text), test].join(', ')}) ~${formula.text.slice(formula.target.length + 2)}${strata.join('')}`;
  context.definitions.imports.add('library(survival)');
  const control = 'robust = FALSE, control = coxph.control(eps = 1e-11, toler.chol = 1e-13, iter.max = 100)';
  const { clusters = 0 } = fitted.fit.covariance ?? {};
  const covariance = [
    covarianceOf('as.matrix(residuals(fit, "dfbeta", weighted = TRUE))', context),
    fit.errors?.isClustered &&
      `covariance <- covariance * ${clusters - 1} / ${clusters} * (nrow(data) - ncol(influence)) / (nrow(data) - 1)  # survival has no correction.`,
  ];
  return [
    callOf('fit <- coxph', [text, argumentsOf(rData({ ...formula, hasContrasts: false }, context), control)], 2),
    rResults(formula.labels.slice(1), 'coef(fit)', covariance, context),
  ];
}
