import { memoize } from '../../base/memoize';
import { shownDesignColumns } from '../../design/design';
import { categoryAtom } from '../../design/transforms/categories';
import { type Factor, isFactor, type NumberVariable, type Variable } from '../../design/variable';
import { gaussian } from '../../family/gaussian';
import type { Atom } from '../../formula/atom';
import { childrenOf } from '../../formula/syntax';
import { spellColumn, spellExpression } from '../code/expression';
import { asNumber, asTerm, asText, bracketed, type CodeOperand, type Context } from '../code/operand';
import { spellFactor, spellNumber, spellWeights } from '../code/variable';
import { argumentsOf, callOf, literalIn, type Paragraph, rVector } from '../literal';
import { rClustered, rNeweyWest } from './errors';
import { rFamily } from './family';
import { type RFormula, rFormula } from './formula';

// The kinds of model that one function of R fits. Each leaves `fit`, `coefficients` and `standard_errors`.

function given(formula: RFormula, context: Context, ...more: (string | false)[]): string {
  const weights = spellWeights(context, false);
  return argumentsOf(
    'data = data',
    weights && `weights = ${weights}`,
    formula.hasContrasts && 'contrasts = contrasts',
    ...more,
  );
}

/** `estimates` is the code of the coefficients, and `influence` that of each row's part in all parameters. */
function results(labels: string[], estimates: string, influence: string, context: Context): Paragraph {
  const { errors } = context.plan.fit;
  const freedom = '(nrow(data) - ncol(influence))';
  const sandwich = errors?.isAlongTime
    ? rNeweyWest(context)
    : errors?.isClustered
      ? rClustered(`(nrow(data) - 1) / ${freedom}`, context)
      : [`covariance <- crossprod(influence) * nrow(data) / ${freedom}`];
  return [
    `labels <- ${rVector(labels)}  # Fullrank's names for the columns.`,
    `coefficients <- setNames(${estimates}, labels)`,
    ...(errors?.isRobust ? [`influence <- ${influence}`, ...sandwich] : ['covariance <- as.matrix(vcov(fit))']),
    !!errors && 'standard_errors <- setNames(sqrt(tail(diag(covariance), length(labels))), labels)',
  ];
}

export function rOrdinal(formula: RFormula, context: Context): Paragraph[] {
  const options = given(
    formula,
    context,
    `link = "${context.plan.fit.likelihood.link.name}"`,
    'control = list(gradTol = 1e-9, relTol = 1e-12, convergence = "silent")',
  );
  return [
    [
      `data$.class <- with(data, ${formula.target})  # predict() needs the target to be a plain name.`,
      callOf('fit <- ordinal::clm', [`.class${formula.text.slice(formula.target.length)}`, options], 2),
    ],
    results(formula.labels.slice(1), 'fit$beta', 'sandwich::estfun(fit) %*% vcov(fit)', context),
  ];
}

export function rCox(_: RFormula, context: Context): Paragraph[] {
  const { design, fit, fitted } = context.plan;
  const { atom, lessons, eventLevels } = design.roles.target as NumberVariable;
  const inputs = childrenOf(atom.expression).map((input) => spellExpression(input, lessons, context));
  const ended = inputs.pop() as CodeOperand;
  const { event = '1' } = fitted.report.fit ?? {};
  const test = eventLevels
    ? `${asText(ended, context).text} == ${literalIn('r', event)}`
    : `${bracketed(asNumber(ended, context))} == ${event}`;
  const formula = rFormula(context, [design.columns[0], ...shownDesignColumns(design)]);
  const strata =
    design.columns
      .slice(1, design.hidden)
      .at(0)
      ?.piece.factors.map((factor) => ` + strata(${spellFactor(factor, context).text})`) ?? [];
  const text = `Surv(${[...inputs.map((input) => asNumber(input, context).text), test].join(', ')}) ~${formula.text.slice(formula.target.length + 2)}${strata.join('')}`;
  context.definitions.imports.add('library(survival)');
  const weights = spellWeights(context);
  const options = argumentsOf(
    'data = data',
    weights && `weights = ${weights}`,
    'robust = FALSE, control = coxph.control(eps = 1e-11, toler.chol = 1e-13, iter.max = 100)',
  );
  const lines = results(
    formula.labels.slice(1),
    'coef(fit)',
    'as.matrix(residuals(fit, "dfbeta", weighted = TRUE))',
    context,
  );
  const uncorrected =
    fit.errors?.isClustered &&
    `covariance <- covariance * ${(fitted.fit.covariance?.clusters ?? 0) - 1} / ${fitted.fit.covariance?.clusters} * (nrow(data) - ncol(influence)) / (nrow(data) - 1)  # survival has no correction.`;
  return [[callOf('fit <- coxph', [text, options], 2)], lines.toSpliced(-1, 0, uncorrected)];
}

export function rMixed(formula: RFormula, context: Context): Paragraph[] {
  const { design, fit } = context.plan;
  const variableOf = ({ key }: Atom): Variable => design.roles.pooled.find(({ atom }) => atom.key === key) as Variable;
  // lme4 finds a group only by the name of a column.
  const made = new Map<string, string>();
  const spellGroup = (atom: Atom): string => {
    const { text } = spellFactor(variableOf(categoryAtom(atom)) as Factor, context);
    return atom.expression.kind === 'column' && !design.model.stored.missing
      ? spellColumn(atom.sources[0], context).text
      : memoize(made, text, () => `.group${made.size + 1}`);
  };
  const spellSlope = (atom: Atom): string => {
    const variable = variableOf(atom);
    if (!isFactor(variable)) return asTerm(spellNumber(variable, context));
    const { text, levels } = spellFactor(variable, context);
    return `factor(${text}, levels = ${rVector(levels)})`;
  };
  const random =
    design.model.formula.random?.map(
      ({ group, intercept, slopes }) =>
        `(${[Number(intercept), ...slopes.map((slope) => slope.map(spellSlope).join(':'))].join(' + ')} | ${group.map(spellGroup).join(':')})`,
    ) ?? [];
  const isLinear = fit.likelihood.family === gaussian;
  const control = `optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9), check.conv.singular = "ignore"`;
  const options = isLinear
    ? given(formula, context, `control = lme4::lmerControl(${control})`)
    : given(
        formula,
        context,
        `family = ${rFamily(fit.likelihood)}`,
        `control = lme4::glmerControl(${control}, tolPwrss = 1e-12)`,
      );
  return [
    [
      ...[...made].map(([code, name]) => `data$${name} <- with(data, ${code})`),
      callOf(
        `fit <- ${isLinear ? 'lmerTest::lmer' : 'lme4::glmer'}`,
        [[formula.text, ...random].join(' + '), options],
        2,
      ),
    ],
    results(formula.labels, 'lme4::fixef(fit)', '', context),
  ];
}
