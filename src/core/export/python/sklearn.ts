import { argumentsOf, type Paragraph } from '../literal';
import type { FitPlan } from '../plan/fit-plan';
import { pythonMatrix, type Estimator } from './fit';

export function sklearnFit(plan: FitPlan): Estimator {
  const { penalty, hasOffset, isWeighted } = plan;
  const matrix = pythonMatrix(plan);
  const { name, options } = chooseEstimator(plan);
  const fitsIntercept = !!penalty && plan.hasFreeIntercept;
  const weights = hasOffset ? 'exposure' : isWeighted && 'weights';
  const steps: Paragraph = [
    hasOffset && '# An offset is a fit of the rate, weighted by the exposure.',
    hasOffset && `rate, exposure = y / np.exp(offset), ${isWeighted ? 'weights * ' : ''}np.exp(offset)`,
    ...(fitsIntercept
      ? [
          `features = ${matrix}.drop(columns="Intercept")`,
          'centre = features.mean()  # Centring changes only the intercept, and helps the solver.',
        ]
      : []),
    !penalty && '# The solver sees orthogonal columns, so its tolerances do not depend on their units.',
    !penalty && `q, r = np.linalg.qr(${matrix} / np.sqrt(len(y)))`,
    name === 'LogisticRegression' &&
      !!penalty?.l1Ratio &&
      'assert LogisticRegression().l1_ratio == 0, "Before 1.8, scikit-learn would ignore l1_ratio"',
    `model = ${name}(${argumentsOf(...options, !fitsIntercept && 'fit_intercept=False')})`,
    `model.fit(${argumentsOf(
      fitsIntercept ? 'features - centre' : penalty ? matrix : 'q * np.sqrt(len(y))',
      hasOffset ? 'rate' : 'y',
      weights && `sample_weight=${weights}`,
    )})`,
    fitsIntercept && 'slopes = model.coef_.ravel()',
    `coefficients = pd.Series(${
      fitsIntercept
        ? 'np.append(model.intercept_ - centre @ slopes, slopes)'
        : penalty
          ? 'model.coef_.ravel()'
          : 'np.linalg.solve(r, model.coef_.ravel())'
    }, index=${matrix}.columns)`,
  ];
  return { library: `from sklearn.linear_model import ${name}`, steps: [steps] };
}

function chooseEstimator({ family, penalty, isWeighted, hasOffset }: FitPlan): { name: string; options: Paragraph } {
  const total = isWeighted ? 'weights.sum()' : 'len(y)';
  // The α of deviance + α‖θ‖², from which each estimator's own parameter follows.
  const strength = penalty?.isPerRow ? `(alpha * ${total})` : 'alpha';
  const newton = 'solver="newton-cholesky", tol=1e-10, max_iter=1000';
  if (family === 'poisson') {
    const alpha = penalty ? `${strength} / ${hasOffset ? 'exposure.sum()' : total}` : '0';
    return { name: 'PoissonRegressor', options: [`alpha=${alpha}`, newton] };
  }
  if (family === 'binomial') {
    const solver = penalty?.l1Ratio
      ? `l1_ratio=${penalty.l1Ratio}, solver="saga", tol=1e-10, max_iter=1_000_000, random_state=0`
      : newton;
    return { name: 'LogisticRegression', options: [`C=${penalty ? `1 / ${strength}` : 'np.inf'}`, solver] };
  }
  if (!penalty) return { name: 'LinearRegression', options: [] };
  if (penalty.l1Ratio === 0) return { name: 'Ridge', options: [`alpha=${strength}`, 'solver="cholesky"'] };
  const isLasso = penalty.l1Ratio === 1;
  return {
    name: isLasso ? 'Lasso' : 'ElasticNet',
    options: ['alpha=alpha', !isLasso && `l1_ratio=${penalty.l1Ratio}`, 'tol=1e-13, max_iter=1_000_000'],
  };
}
