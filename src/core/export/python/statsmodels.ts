import type { FittedModel } from '../../analysis/fit';
import { spellColumn } from '../code/expression';
import type { Context } from '../code/operand';
import { spellOffset, spellWeights } from '../code/variable';
import { argumentsOf, callOf, type Paragraph, paragraphs, pythonList } from '../literal';
import type { FitPlan, PenaltyPlan } from '../plan/fit-plan';
import { independentColumns } from '../plan/formula-plan';
import { positionsIn } from '../plan/script-plan';
import type { Obstacle } from '../targets';
import { patsyFormula, pythonStrings } from './patsy';
import { type Estimator, minimumNorm, pythonLabels, pythonPenalty } from './result';

export function statsmodelsFit(context: Context): Estimator {
  const { design, fit } = context.plan;
  const { penalty, likelihood, dependent } = fit;
  const formula = patsyFormula(independentColumns(context.plan), context);
  const complete = dependent.length > 0 ? patsyFormula(design.columns, context, false) : undefined;
  const model = [
    // patsy descends once for each term.
    (complete ?? formula).terms.length > 200 && `sys.setrecursionlimit(${10 * (complete ?? formula).terms.length})`,
    fit.isWeighted && `weights = ${spellWeights(context)}`,
    createModel(formula.text, context),
    'assert len(model.endog) == len(data)',
  ];
  const steps = [
    ...(penalty
      ? [[...model, pythonLabels(formula.labels)], ...ridge(fit, penalty)]
      : [[...model, ...estimate(context)]]),
    predictFromFile(context),
    [!penalty && pythonLabels(formula.labels), 'coefficients = pd.Series(np.asarray(fit.params), index=labels)'],
    standardErrors(fit, formula.labels),
    complete
      ? minimumNorm(fit, [
          callOf('X = patsy.dmatrix', [complete.text, 'data'], 4),
          `X = pd.DataFrame(X, columns=${pythonList(complete.labels)})`,
        ])
      : [],
  ];
  const defined = paragraphs(context.definitions.paragraphs()).replace(pythonStrings, '');
  const builtins = ['C', 'I', 'Q', 'Sum', 'Treatment'].filter((name) => new RegExp(`\\b${name}\\b`).test(defined));
  const imports = [
    complete && 'import patsy',
    (penalty || !likelihood.isLeastSquares) && 'import statsmodels.api as sm',
    'import statsmodels.formula.api as smf',
    builtins.length > 0 && `from patsy.builtins import ${builtins.join(', ')}`,
    penalty && 'from statsmodels.base.elastic_net import RegularizedResults',
  ];
  return { imports, steps, labels: (complete ?? formula).labels };
}

function createModel(formula: string, context: Context): string {
  const { likelihood, isWeighted, hasOffset } = context.plan.fit;
  const { family, link } = likelihood;
  if (likelihood.isLeastSquares)
    return callOf(`model = smf.${isWeighted ? 'wls' : 'ols'}`, [formula, 'data', isWeighted && 'weights=weights'], 4);
  const given = [
    formula,
    'data',
    `family=sm.families.${family.spelling.statsmodels}(sm.families.links.${link.statsmodels}())`,
    hasOffset && `offset=${spellOffset(context)}`,
    isWeighted && 'var_weights=weights',
  ];
  return callOf('model = smf.glm', given, 4);
}

function estimate(context: Context): Paragraph {
  const { likelihood, errors = 'classical' } = context.plan.fit;
  const { cluster } = context.plan.design.roles;
  const covariance = {
    classical: undefined,
    hc1: 'cov_type="HC1", use_t=True',
    hc3: 'cov_type="HC3", use_t=True',
    cluster: 'cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True',
  }[errors];
  const options = likelihood.isLeastSquares
    ? ['method="qr"', covariance]
    : [
        'tol=1e-12, rtol=1e-12, maxiter=200, wls_method="qr"',
        likelihood.family.estimatesDispersion && 'scale="X2", use_t=True',
      ];
  return [
    errors === 'cluster' &&
      cluster &&
      `clusters = pd.factorize(${spellColumn(cluster.atom.sources[0], context).text})[0]`,
    `fit = model.fit(${argumentsOf(...options)})`,
  ];
}

/** Replaces `fit.predict` where the formula alone would miss an offset, or the cleaning of the columns. */
function predictFromFile(context: Context): Paragraph {
  const { design, fit, reading } = context.plan;
  const hasOffsets = design.roles.offsets.length > 0;
  if (!hasOffsets && reading.isPlain) return [];
  const predictor = `from_formula(data${fit.hasOffset ? ', which="linear"' : ''}) + ${spellOffset(context)}`;
  const withOffset = fit.hasOffset ? `model.family.link.inverse(${predictor})` : predictor;
  return [
    `def predict(rows=None, used=data, from_formula=fit.predict${hasOffsets ? '' : ', **options'}):`,
    `    """Takes the file's own columns${hasOffsets ? ', and adds the offset, which a formula here cannot hold' : ''}."""`,
    `    data = used if rows is None else ${reading.isPlain ? 'rows' : 'clean(rows)'}`,
    `    return ${hasOffsets ? withOffset : 'from_formula(data, **options)'}\n\n`,
    'fit.predict = predict',
  ];
}

function standardErrors({ errors, likelihood, tested }: FitPlan, labels: string[]): Paragraph {
  if (!errors) return [];
  const positions = positionsIn(labels, tested);
  return [
    ...(likelihood.isLeastSquares || errors === 'classical'
      ? ['standard_errors = fit.bse.set_axis(labels)  # fit.summary() has the tests and intervals.']
      : sandwich(errors)),
    tested.length < labels.length && '# The data do not determine the others.',
    positions && `standard_errors = standard_errors.iloc[${pythonList(positions)}]`,
  ];
}

/** A statsmodels GLM reads HC1 and HC3 as HC0, and does not vouch for clusters with weights. */
function sandwich(errors: 'hc1' | 'hc3' | 'cluster'): Paragraph {
  const adjustment = {
    hc1: ['influence *= np.sqrt(len(data) / fit.df_resid)'],
    hc3: ['influence /= 1 - fit.get_hat_matrix_diag(observed=False)[:, None]'],
    cluster: [
      'influence = pd.DataFrame(influence).groupby(clusters).sum()',
      'influence *= np.sqrt(len(influence) / (len(influence) - 1) * (len(data) - 1) / fit.df_resid)',
    ],
  }[errors];
  return [
    `# ${errors === 'cluster' ? 'Clustered' : errors.toUpperCase()} errors. Those in fit.summary() are classical.`,
    'influence = model.score_obs(fit.params) @ fit.cov_params().to_numpy()',
    ...adjustment,
    'standard_errors = pd.Series(np.linalg.norm(influence, axis=0), index=labels)',
  ];
}

function ridge(plan: FitPlan, penalty: PenaltyPlan): Paragraph[] {
  const { isWeighted, hasFreeIntercept } = plan;
  const strength = penalty.isPerRow ? `alpha * ${isWeighted ? 'weights.sum()' : 'len(data)'}` : 'alpha';
  const diagonal = penalty.standardized.length > 0 ? 'np.diag(scale)' : 'np.eye(len(labels))';
  return [
    [penalty.standardized.length > 0 && 'X = pd.DataFrame(model.exog, columns=labels)'],
    ...pythonPenalty(plan, penalty),
    [
      '# Ridge is least squares with one more row for each penalised column.',
      `penalty = np.sqrt(${strength}) * ${diagonal}${hasFreeIntercept ? '[1:]' : ''}`,
      'ridge = sm.OLS(np.append(model.wendog, np.zeros(len(penalty))), np.vstack([model.wexog, penalty]))',
      'fit = RegularizedResults(model, ridge.fit(method="qr").params)',
    ],
  ];
}

export function statsmodelsObstacle(_: FittedModel, { likelihood, penalty }: FitPlan): Obstacle | undefined {
  const { family, isLeastSquares } = likelihood;
  if (!family.spelling.statsmodels)
    return { reason: `statsmodels has no ${family.title}`, change: 'choose another family' };
  if (!penalty || (isLeastSquares && penalty.l1Ratio === 0)) return undefined;
  const model = penalty.l1Ratio > 0 ? 'lasso or elastic net' : 'penalised fit other than least squares';
  return { reason: `statsmodels can stop short of the optimum of a ${model}`, change: 'remove the penalty' };
}
