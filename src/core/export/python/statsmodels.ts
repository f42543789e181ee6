import type { FittedModel } from '../../analysis/fit';
import type { Obstacle } from '../../base/refusal';
import { inSentence } from '../../family/families';
import type { ErrorKind } from '../../inference/errors/kinds';
import type { Context } from '../code/operand';
import { shapeRemark, spellLabels, spellStart } from '../code/remarks';
import { spellClusters, spellOffset, spellWeights } from '../code/variable';
import { argumentsOf, callOf, type Paragraph, pythonList, withoutStrings } from '../literal';
import { type FitPlan, inEachClass, type PenaltyPlan } from '../plan/fit-plan';
import { independentColumns } from '../plan/formula-plan';
import { positionsIn, type ScriptPlan } from '../plan/script-plan';
import { patsyFormula } from './patsy';
import { byClass, minimumNorm, type PythonFit, pythonPenalty } from './script';

export function statsmodelsFit(context: Context): PythonFit {
  const { design, fit } = context;
  const { penalty, isLeastSquares, dependent, layers } = fit;
  const formula = patsyFormula(independentColumns(context), context);
  const complete = dependent.length > 0 ? patsyFormula(design.columns, context, false) : undefined;
  const model = [
    // patsy descends once for each term.
    (complete ?? formula).terms.length > 200 && `sys.setrecursionlimit(${10 * (complete ?? formula).terms.length})`,
    fit.isWeighted && `weights = ${spellWeights(context)}`,
    shapeRemark(fit, false),
    createModel(formula.text, context),
    'assert len(model.endog) == len(data)',
  ];
  const steps = [
    ...(penalty
      ? [[model, spellLabels(formula.labels, 'python')], ...ridge(fit, penalty)]
      : [[model, estimate(formula.labels, context)]]),
    predictFromFile(context),
    [
      !penalty && spellLabels(formula.labels, 'python'),
      layers && `classes = ${pythonList(layers.classes)}  # fit.predict() gives the reference class, then these.`,
      `coefficients = pd.${layers ? 'DataFrame' : 'Series'}(np.asarray(fit.params), index=labels${layers ? ', columns=classes' : ''})`,
    ],
    standardErrors(context, formula.labels),
    complete &&
      minimumNorm(fit, [
        callOf('X = patsy.dmatrix', [complete.text, 'data'], 4),
        `X = pd.DataFrame(X, columns=${pythonList(complete.labels)})`,
      ]),
    [layers && byClass('coefficients')],
  ];
  const defined = withoutStrings(context.definitions.paragraphs());
  const builtins = ['C', 'I', 'Q', 'Sum', 'Treatment'].filter((name) => new RegExp(`\\b${name}\\b`).test(defined));
  const imports = [
    complete && 'import patsy',
    (penalty || (!isLeastSquares && !layers)) && 'import statsmodels.api as sm',
    'import statsmodels.formula.api as smf',
    builtins.length > 0 && `from patsy.builtins import ${builtins.join(', ')}`,
    penalty && 'from statsmodels.base.elastic_net import RegularizedResults',
  ];
  return { imports, steps, labels: (complete ?? formula).labels };
}

function createModel(formula: string, context: Context): string {
  const { likelihood, isLeastSquares, isWeighted, hasOffset, layers } = context.fit;
  const { spelling, shape } = likelihood.family;
  if (layers) return callOf(`model = smf.${spelling.statsmodels}`, [formula, 'data'], 4);
  if (isLeastSquares)
    return callOf(`model = smf.${isWeighted ? 'wls' : 'ols'}`, [formula, 'data', isWeighted && 'weights=weights'], 4);
  const given = [
    formula,
    'data',
    `family=sm.families.${spelling.statsmodels}(${argumentsOf(`sm.families.links.${likelihood.link.statsmodels}()`, shape && shape.value < Infinity && `alpha=1 / ${shape.value}`)})`,
    hasOffset && `offset=${spellOffset(context)}`,
    isWeighted && 'var_weights=weights',
  ];
  return callOf('model = smf.glm', given, 4);
}

function estimate(labels: string[], context: Context): Paragraph {
  const { likelihood, isLeastSquares, layers, errors, start } = context.fit;
  const clusters = errors?.isClustered && 'cov_kwds={"groups": clusters}';
  const covariance = errors?.isRobust && [`cov_type="${errors.spelling.statsmodels}"`, clusters, 'use_t=True'];
  const dispersion = likelihood.family.estimatesDispersion && 'scale="X2", use_t=True';
  const iterations = layers
    ? 'method="newton", maxiter=200, disp=False'
    : [start && 'start_params=start', 'tol=1e-12, rtol=1e-12, maxiter=200, wls_method="qr"', dispersion];
  return [
    clusters &&
      spellClusters(context).map((column, way) => `${way ? 'others' : 'clusters'} = pd.factorize(${column})[0]`),
    spellStart(labels, context),
    `fit = model.fit(${argumentsOf(isLeastSquares ? ['method="qr"', hasOwnErrors(context) && covariance] : iterations)})`,
    !isLeastSquares && `assert fit.converged${layers ? ' and np.isfinite(fit.llf)' : ''}, "The fit did not converge"`,
  ];
}

/** Replaces `fit.predict` where the formula alone would miss an offset, or the cleaning of the columns. */
function predictFromFile(context: Context): Paragraph {
  const { design, fit, reading } = context;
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

export function statsmodelsObstacle(
  { design }: FittedModel,
  { errors, likelihood, isLeastSquares, penalty, layers, isWeighted }: FitPlan,
): Obstacle | undefined {
  const { family } = likelihood;
  if (!family.spelling.statsmodels)
    return { reason: `statsmodels has no ${inSentence(family.title)}`, change: 'choose another family' };
  if (errors && !errors.spelling.statsmodels)
    return { reason: `statsmodels has no ${errors.label?.(design.model)}`, change: 'choose other errors' };
  if (layers && isWeighted)
    return { reason: "statsmodels' multinomial regression takes no weights", change: 'remove them' };
  if (!penalty || (isLeastSquares && penalty.l1Ratio === 0)) return undefined;
  const model = penalty.l1Ratio > 0 ? 'lasso or elastic net' : 'penalised fit other than least squares';
  return { reason: `statsmodels can stop short of the optimum of a ${model}`, change: 'remove the penalty' };
}

/** Whether statsmodels' own errors are Fullrank's. Two ways, it corrects each part by its own count of clusters. */
function hasOwnErrors({ fit: { isLeastSquares, errors }, design }: ScriptPlan): boolean {
  return !errors?.isRobust || (isLeastSquares && !design.roles.secondCluster);
}

/** Leaves `standard_errors`, given a statsmodels `fit` of these columns. */
export function standardErrors(plan: ScriptPlan, columns: string[]): Paragraph {
  const { errors, tested, layers } = plan.fit;
  if (!errors) return [];
  const labels = inEachClass(columns, plan.fit);
  const positions = positionsIn(labels, tested);
  const classical = layers ? 'pd.DataFrame(np.asarray(fit.bse), labels, classes)' : 'fit.bse.set_axis(labels)';
  return [
    hasOwnErrors(plan)
      ? `standard_errors = ${classical}  # fit.summary() has the tests and intervals.`
      : sandwich(errors, plan),
    layers && byClass('standard_errors'),
    tested.length < labels.length && '# The data do not determine the others.',
    positions && `standard_errors = standard_errors.iloc[${pythonList(positions)}]`,
  ];
}

/** A statsmodels GLM reads HC1 and HC3 as HC0, does not vouch for clusters with weights, and uses the observed information. */
function sandwich(errors: ErrorKind, { fit: { layers, isLeastSquares }, design }: ScriptPlan): Paragraph {
  const freedom = layers ? '(len(data) - fit.params.size)' : 'fit.df_resid';
  const squares = '(influence**2).sum(axis=0)';
  const isTwoWay = !!design.roles.secondCluster;
  const variances = {
    hc1: [`variances = ${squares} * len(data) / ${freedom}`],
    hc3: ['influence /= 1 - fit.get_hat_matrix_diag(observed=False)[:, None]', `variances = ${squares}`],
    cluster: [
      'meat = lambda *ways: (pd.DataFrame(influence).groupby(list(ways)).sum() ** 2).sum().to_numpy()',
      `variances = ${isTwoWay ? 'np.maximum(meat(clusters) + meat(others) - meat(clusters, others), 0)' : 'meat(clusters)'}`,
      `count = ${isTwoWay ? 'min(clusters.max(), others.max())' : 'clusters.max()'} + 1`,
      `variances = variances * count / (count - 1) * (len(data) - 1) / ${freedom}`,
    ],
  }[errors.name];
  return [
    `# ${errors.title} errors. Those in fit.summary() are classical.`,
    isLeastSquares
      ? 'influence = (model.wexog * np.asarray(fit.wresid)[:, None]) @ np.asarray(fit.normalized_cov_params)'
      : `influence = model.score_obs(${layers ? 'fit.params.to_numpy().ravel("F")' : 'fit.params'}) @ fit.cov_params().to_numpy()`,
    variances,
    `standard_errors = ${layers ? 'pd.DataFrame(np.sqrt(variances).reshape(len(classes), -1).T, labels, classes)' : 'pd.Series(np.sqrt(variances), index=labels)'}`,
  ];
}
