import type { FittedModel } from '../analysis/analyze';
import { refuse, type Refusal } from '../base/notice';
import { formatCount, plural } from '../base/wording';
import { multiplyInto } from '../linalg/multiply';
import { dot, mean, minus } from '../linalg/vector';
import { mostCells, type FitPlan } from './plan/fit-plan';

export const scriptTargets = ['statsmodels', 'sklearn', 'r'] as const;
export type ScriptTarget = (typeof scriptTargets)[number];

const titles: Record<ScriptTarget, string> = { statsmodels: 'statsmodels', sklearn: 'scikit-learn', r: 'R' };
const mostColumns = 5000;

/** Why a target cannot reproduce a fit, and the change to the model with which it could. */
interface Obstacle {
  reason: string;
  change: string;
}

/** Refuses a fit that a script for this target would not reproduce. */
export function checkSupport(fitted: FittedModel, plan: FitPlan, target: ScriptTarget): Refusal | undefined {
  const { design, solution } = fitted;
  if (!solution.converged) {
    const advice = solution.escape
      ? 'Some of them grow without end, as under separation. Add a ridge penalty, or remove the term that separates the rows.'
      : `${solution.descent ? 'Use the auto solver' : 'Standardise the columns, or raise α'}, then export.`;
    return refuse('not-exportable', `The fit did not converge, so no script would give its coefficients. ${advice}`);
  }
  const [rows, columns] = [design.rowSet.rowCount, design.columns.length];
  if (columns > mostColumns || rows * columns > mostCells) {
    return refuse(
      'not-exportable',
      `A script holds the whole design matrix, and ${plural(rows, 'row')} by ${plural(columns, 'column')} is past the limit of ${formatCount(mostColumns)} columns or ${formatCount(mostCells)} cells. Pool rare levels, or take a sample of the rows.`,
    );
  }
  const obstacle = obstacles[target](fitted, plan);
  if (!obstacle) return undefined;
  const able = scriptTargets.filter((other) => !obstacles[other](fitted, plan)).map((other) => titles[other]);
  const wayOut = able.length
    ? `Export to ${able.join(' or ')}, or ${obstacle.change}.`
    : `No other target can fit this model either; ${obstacle.change}.`;
  return refuse('unsuitable-export', `${obstacle.reason}. ${wayOut}`);
}

const obstacles: Record<ScriptTarget, (fitted: FittedModel, plan: FitPlan) => Obstacle | undefined> = {
  statsmodels(_, { family, penalty }) {
    if (!penalty || (family === 'gaussian' && penalty.l1Ratio === 0)) return undefined;
    const model = penalty.l1Ratio > 0 ? 'lasso or elastic net' : 'penalised logistic or Poisson regression';
    return { reason: `statsmodels can stop short of the optimum of a ${model}`, change: 'remove the penalty' };
  },
  sklearn(fitted, plan) {
    const { family, penalty, hasOffset, hasFreeIntercept } = plan;
    if (family === 'binomial' && hasOffset)
      return { reason: "scikit-learn's logistic regression takes no offset", change: 'remove the offset' };
    if (penalty && hasFreeIntercept && fitted.design.columns.length === 1)
      return { reason: 'scikit-learn needs a column to penalise', change: 'remove the penalty' };
    if (!penalty?.l1Ratio || family === 'gaussian') return undefined;
    if (family === 'poisson')
      return { reason: 'scikit-learn has no lasso or elastic net for Poisson regression', change: 'use ridge' };
    if (suitsSaga(fitted, plan)) return undefined;
    return {
      reason:
        "scikit-learn's solver for a logistic lasso or elastic net does not converge on columns of such different sizes",
      change: 'standardise them and keep a free intercept',
    };
  },
  r({ design }, { penalty, hasFreeIntercept }) {
    if (!penalty?.l1Ratio) return undefined;
    if (design.columns[0].piece.term < 0 && !hasFreeIntercept)
      return { reason: "R's glmnet cannot penalise the intercept", change: 'leave the intercept unpenalised' };
    if (design.columns.length - Number(hasFreeIntercept) < 2)
      return { reason: "R's glmnet needs two columns beside the intercept", change: 'add a term or use ridge' };
    return undefined;
  },
};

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
