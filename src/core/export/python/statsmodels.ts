import type { FittedModel } from '../../analysis/fit';
import { pythonColumn } from '../arithmetic';
import { argumentsOf, pythonList, type Paragraph } from '../literal';
import type { DataPlan } from '../plan/data-plan';
import type { FitPlan, PenaltyPlan } from '../plan/fit-plan';
import type { Obstacle } from '../targets';
import { pythonMatrix, type Estimator } from './fit';

export function statsmodelsFit(plan: FitPlan, { cluster = '' }: DataPlan): Estimator {
  const library = 'import statsmodels.api as sm';
  if (plan.penalty) return { library, steps: [ridge(plan, plan.penalty)] };
  const { errors, withoutErrors } = plan;
  const { isLeastSquares } = plan.likelihood;
  const steps = [
    [
      errors === 'cluster' && `clusters = pd.factorize(${pythonColumn(cluster)})[0]`,
      ...(isLeastSquares ? leastSquares(plan) : glm(plan)),
      'coefficients = fit.params',
    ],
    errors
      ? [
          ...(isLeastSquares || errors === 'classical'
            ? ['standard_errors = fit.bse  # fit.summary() has the tests and intervals.']
            : sandwich(errors)),
          withoutErrors.length > 0 &&
            `standard_errors = standard_errors.drop(${pythonList(withoutErrors)})  # The data do not determine these.`,
        ]
      : [],
  ];
  return { library, steps };
}

function leastSquares(plan: FitPlan): Paragraph {
  const matrix = pythonMatrix(plan);
  const covariance = {
    classical: undefined,
    hc1: 'cov_type="HC1", use_t=True',
    hc3: 'cov_type="HC3", use_t=True',
    cluster: 'cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True',
  }[plan.errors ?? 'classical'];
  return [
    `model = ${plan.isWeighted ? `sm.WLS(y, ${matrix}, weights=weights)` : `sm.OLS(y, ${matrix})`}`,
    `fit = model.fit(${argumentsOf('method="qr"', covariance)})`,
  ];
}

function glm(plan: FitPlan): Paragraph {
  const { family, link } = plan.likelihood;
  const given = argumentsOf(
    `y, ${pythonMatrix(plan)}, family=sm.families.${family.spelling.statsmodels}(sm.families.links.${link.statsmodels}())`,
    plan.hasOffset && 'offset=offset',
    plan.isWeighted && 'var_weights=weights',
  );
  return [`model = sm.GLM(${given})`, 'fit = model.fit(tol=1e-12, rtol=1e-12, maxiter=200, wls_method="qr")'];
}

/** A statsmodels GLM reads HC1 and HC3 as HC0, and does not vouch for clusters with weights. */
function sandwich(errors: 'hc1' | 'hc3' | 'cluster'): Paragraph {
  const adjustment = {
    hc1: ['influence *= np.sqrt(len(y) / fit.df_resid)'],
    hc3: ['influence /= 1 - fit.get_hat_matrix_diag()[:, None]'],
    cluster: [
      'influence = pd.DataFrame(influence).groupby(clusters).sum()',
      'influence *= np.sqrt(len(influence) / (len(influence) - 1) * (len(y) - 1) / fit.df_resid)',
    ],
  }[errors];
  return [
    `# ${errors === 'cluster' ? 'Clustered' : errors.toUpperCase()} errors. Those in fit.summary() are classical.`,
    'influence = model.score_obs(fit.params) @ fit.cov_params().to_numpy()',
    ...adjustment,
    'standard_errors = pd.Series(np.linalg.norm(influence, axis=0), index=fit.params.index)',
  ];
}

function ridge(plan: FitPlan, { isPerRow }: PenaltyPlan): Paragraph {
  const { isWeighted, hasFreeIntercept } = plan;
  const matrix = pythonMatrix(plan);
  const strength = isPerRow ? `alpha * ${isWeighted ? 'weights.sum()' : 'len(y)'}` : 'alpha';
  return [
    '# Ridge is least squares with one more row for each penalised column.',
    `penalty = np.sqrt(${strength}) * np.eye(X.shape[1])${hasFreeIntercept ? '[1:]' : ''}`,
    `rows, targets = np.vstack([${matrix}, penalty]), np.append(y, np.zeros(len(penalty)))`,
    `model = ${isWeighted ? 'sm.WLS(targets, rows, weights=np.append(weights, np.ones(len(penalty))))' : 'sm.OLS(targets, rows)'}`,
    'coefficients = pd.Series(model.fit(method="qr").params, index=X.columns)',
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
