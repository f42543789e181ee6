import type { FittedModel } from '../../analysis/fit';
import { multiplyInto } from '../../linalg/multiply';
import { dot, mean, minus } from '../../linalg/vector';
import { argumentsOf, type Paragraph } from '../literal';
import type { FitPlan } from '../plan/fit-plan';
import type { Obstacle } from '../targets';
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

function chooseEstimator({ likelihood, penalty, isWeighted, hasOffset }: FitPlan): {
  name: string;
  options: Paragraph;
} {
  const { sklearn: name = '' } = likelihood.family.spelling;
  const total = isWeighted ? 'weights.sum()' : 'len(y)';
  // The α of deviance + α‖θ‖², from which each estimator's own parameter follows.
  const strength = penalty?.isPerRow ? `(alpha * ${total})` : 'alpha';
  const newton = 'solver="newton-cholesky", tol=1e-10, max_iter=1000';
  if (!likelihood.isLeastSquares && name !== 'LogisticRegression') {
    const alpha = penalty ? `${strength} / ${hasOffset ? 'exposure.sum()' : total}` : '0';
    return { name, options: [`alpha=${alpha}`, newton] };
  }
  if (name === 'LogisticRegression') {
    const solver = penalty?.l1Ratio
      ? `l1_ratio=${penalty.l1Ratio}, solver="saga", tol=1e-10, max_iter=1_000_000, random_state=0`
      : newton;
    return { name, options: [`C=${penalty ? `1 / ${strength}` : 'np.inf'}`, solver] };
  }
  if (!penalty) return { name, options: [] };
  if (penalty.l1Ratio === 0) return { name: 'Ridge', options: [`alpha=${strength}`, 'solver="cholesky"'] };
  const isLasso = penalty.l1Ratio === 1;
  return {
    name: isLasso ? 'Lasso' : 'ElasticNet',
    options: ['alpha=alpha', !isLasso && `l1_ratio=${penalty.l1Ratio}`, 'tol=1e-13, max_iter=1_000_000'],
  };
}

export function sklearnObstacle(fitted: FittedModel, plan: FitPlan): Obstacle | undefined {
  const { penalty, hasOffset, hasFreeIntercept } = plan;
  const { family, link, isLeastSquares } = plan.likelihood;
  const isLogistic = family.spelling.sklearn === 'LogisticRegression';
  if (!family.spelling.sklearn || link !== family.links[0].link)
    return {
      reason: `scikit-learn has no ${family.title} with the ${link.name} link`,
      change: 'choose another family',
    };
  if (isLogistic && hasOffset)
    return { reason: "scikit-learn's logistic regression takes no offset", change: 'remove the offset' };
  if (penalty && hasFreeIntercept && fitted.design.columns.length === 1)
    return { reason: 'scikit-learn needs a column to penalise', change: 'remove the penalty' };
  if (!penalty?.l1Ratio || isLeastSquares) return undefined;
  if (!isLogistic)
    return { reason: `scikit-learn has no lasso or elastic net for ${family.title}`, change: 'use ridge' };
  if (suitsSaga(fitted, plan)) return undefined;
  return {
    reason:
      "scikit-learn's solver for a logistic lasso or elastic net does not converge on columns of such different sizes",
    change: 'standardise them and keep a free intercept',
  };
}

/** SAGA takes one step size for every column, so its passes grow with the square of the ratio of their sizes. */
function suitsSaga({ design: { columns, rowSet } }: FittedModel, { penalty, hasFreeIntercept }: FitPlan): boolean {
  const standardized = new Set(penalty?.standardized);
  const sizes = columns.map((column) => {
    if (!column.block.values) return 1;
    const values = multiplyInto(new Float64Array(rowSet.rowCount), [column], Float64Array.of(1));
    const centred = minus(values, mean(values));
    const given = hasFreeIntercept ? centred : values;
    return (
      Math.sqrt(dot(given, given) / (standardized.has(column.name) ? dot(centred, centred) : rowSet.rowCount)) || 1
    );
  });
  return Math.max(...sizes) <= 30 * Math.min(...sizes);
}
