import { pythonColumn } from './arithmetic';
import type { DataPlan } from './data-plan';
import type { FitPlan, PenaltyPlan } from './fit-plan';
import { argumentsOf, pythonList, type Paragraph } from './literal';
import { pythonMatrix, type Estimator } from './python-fit';

export function statsmodelsFit(plan: FitPlan, data: DataPlan): Estimator {
  const steps = plan.penalty ? [ridge(plan, plan.penalty)] : [unpenalized(plan, data), standardErrors(plan)];
  return { library: 'import statsmodels.api as sm', steps };
}

function unpenalized(plan: FitPlan, { cluster = '' }: DataPlan): Paragraph {
  const { family, isWeighted, hasOffset, errors } = plan;
  const matrix = pythonMatrix(plan);
  const clusters =
    errors === 'cluster' &&
    `cov_type="cluster", cov_kwds={"groups": clusters}, use_t=${family === 'gaussian' ? 'True' : 'False'}`;
  const robust = (errors === 'hc1' || errors === 'hc3') && `cov_type="${errors.toUpperCase()}", use_t=True`;
  const glm = argumentsOf(
    `y, ${matrix}, family=sm.families.${family === 'binomial' ? 'Binomial' : 'Poisson'}()`,
    hasOffset && 'offset=offset',
    isWeighted && 'var_weights=weights',
  );
  return [
    clusters && `clusters = pd.factorize(${pythonColumn(cluster)})[0]`,
    ...(family === 'gaussian'
      ? [
          `model = ${isWeighted ? `sm.WLS(y, ${matrix}, weights=weights)` : `sm.OLS(y, ${matrix})`}`,
          `fit = model.fit(${argumentsOf('method="qr"', clusters, robust)})`,
        ]
      : [
          `model = sm.GLM(${glm})`,
          `fit = model.fit(${argumentsOf('tol=1e-12, rtol=1e-12, maxiter=200, wls_method="qr"', clusters)})`,
        ]),
    'coefficients = fit.params',
  ];
}

function standardErrors({ family, errors, undetermined }: FitPlan): Paragraph {
  if (!errors) return [];
  const isByHand = family !== 'gaussian' && (errors === 'hc1' || errors === 'hc3');
  return [
    ...(isByHand
      ? [
          `# ${errors.toUpperCase()} errors, from the scores. Those in fit.summary() are classical.`,
          'influence = model.score_obs(fit.params) @ fit.cov_params().to_numpy()',
          errors === 'hc1'
            ? 'influence *= np.sqrt(fit.nobs / fit.df_resid)'
            : 'influence /= 1 - fit.get_hat_matrix_diag()[:, None]',
          'standard_errors = pd.Series(np.linalg.norm(influence, axis=0), index=fit.params.index)',
        ]
      : ['standard_errors = fit.bse  # fit.summary() has the tests and intervals.']),
    undetermined.length > 0 && '# The data do not determine these coefficients, so they have no standard errors.',
    undetermined.length > 0 && `standard_errors = standard_errors.drop(${pythonList(undetermined)}, errors="ignore")`,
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
