import type { FittedModel } from '../../analysis/fit';
import type { Obstacle } from '../../base/refusal';
import { inSentence } from '../../family/families';
import { columnValues } from '../../linalg/multiply';
import { dot, mean, minus } from '../../linalg/vector';
import type { FitPlan } from '../plan/fit-plan';

export function sklearnObstacle(fitted: FittedModel, plan: FitPlan): Obstacle | undefined {
  const { penalty, hasOffset, hasFreeIntercept, isLeastSquares } = plan;
  const { family, link } = plan.likelihood;
  const title = inSentence(family.title);
  const isLogistic = family.spelling.sklearn === 'LogisticRegression';
  if (!family.spelling.sklearn || link !== family.links[0].link)
    return { reason: `scikit-learn has no ${title} with the ${link.name} link`, change: 'choose another family' };
  if (plan.layers && fitted.design.model.classes?.length === 2)
    return { reason: 'scikit-learn fits two classes with one predictor', change: 'use logistic regression' };
  if (isLogistic && hasOffset)
    return { reason: "scikit-learn's logistic regression takes no offset", change: 'remove the offset' };
  if (penalty && hasFreeIntercept && fitted.design.columns.length === 1)
    return { reason: 'scikit-learn needs a column to penalise', change: 'remove the penalty' };
  if (!penalty?.l1Ratio || isLeastSquares) return undefined;
  if (!isLogistic) return { reason: `scikit-learn has no lasso or elastic net for ${title}`, change: 'use ridge' };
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
    const values = columnValues(column, rowSet.rowCount);
    const centred = minus(values, mean(values));
    const given = hasFreeIntercept ? centred : values;
    const divisor = standardized.has(column.name) ? dot(centred, centred) : rowSet.rowCount;
    return Math.sqrt(dot(given, given) / divisor) || 1;
  });
  return Math.max(...sizes) <= 30 * Math.min(...sizes);
}
