import type { FittedModel } from '../../analysis/fit';
import type { Obstacle } from '../../base/refusal';
import { formatCount } from '../../base/wording';
import type { DesignColumn } from '../../design/columns/columns';
import { inSentence } from '../../family/families';
import { columnValues } from '../../linalg/multiply';
import { extentOf } from '../../linalg/vector';
import { argumentsOf, callOf, type Paragraph } from '../literal';
import type { FitPlan } from '../plan/fit-plan';
import type { ScriptPlan } from '../plan/script-plan';
import { clockedColumns, durationColumns } from '../plan/source-plan';

export function sparkEstimator({ likelihood: { family }, isLeastSquares, penalty }: FitPlan): string {
  if (isLeastSquares) return 'LinearRegression';
  return penalty && family.target.classes ? 'LogisticRegression' : 'GeneralizedLinearRegression';
}

/** Leaves `fit`, given `rows` and `alpha`. */
export function sparkEstimate(estimator: string, { fit }: ScriptPlan): Paragraph {
  const { penalty, isLeastSquares, hasFreeIntercept, hasOffset } = fit;
  const { family, link } = fit.likelihood;
  const call = (...options: Paragraph[]): string =>
    `${callOf(`fit = ${estimator}`, [...options, argumentsOf('weightCol="weight"', hasOffset && 'offsetCol="offset"', !hasFreeIntercept && 'fitIntercept=False')], 4)}.fit(rows)`;
  const converges = (count: string, most: number): string =>
    `assert fit.summary.${count} < ${most}, "The fit did not converge"`;
  const share = penalty?.l1Ratio ?? 0;
  const total = penalty && 'total, mean = data.agg(F.sum("weight"), average(F.col("label"))).first()';
  const squared = penalty?.isPerRow ? `alpha${share > 0 ? ` * (1 - ${share})` : ''}` : 'alpha / total';
  if (estimator === 'GeneralizedLinearRegression') {
    // Under the log link a row's working weight is its mean if the variance is the mean, and 1 if it is its square.
    const isPerMean = family.variance(2) === 2;
    return [
      total,
      penalty &&
        `# Spark divides the deviance by twice the sum of the working weights, which at the optimum is total${isPerMean ? ' * mean' : ''}.`,
      link.hasUnits &&
        'size = data.agg(average(F.col("label"))).first()[0]  # The predictor has units, and so must the tolerance.',
      call(
        `family="${family.spelling.spark?.family}", link="${link.name}"`,
        penalty && `regParam=${squared}${isPerMean ? ' / mean' : ''}`,
        `tol=1e-10${link.hasUnits ? ` ${link.predictor(2) > 1 ? '*' : '/'} size` : ''}, maxIter=200`,
      ),
      converges('numIterations', 200),
      link.hasUnits && 'assert fit.transform(rows).where("prediction <= 0").isEmpty(), "Some means are impossible"',
    ];
  }
  if (!penalty) return [call('solver="normal"')];
  const most = isLeastSquares ? 100_000 : 2000;
  return [
    total,
    isLeastSquares && "# Spark divides the squared penalty by the target's SD.",
    isLeastSquares && 'spread = data.agg(average((F.col("label") - mean) ** 2)).first()[0] ** 0.5',
    `absolute, squared = ${share > 0 ? `alpha * ${share}` : '0'}, ${squared}${isLeastSquares ? ' * spread' : ''}`,
    call(
      'regParam=absolute + squared, elasticNetParam=absolute / (absolute + squared), standardization=False',
      `${isLeastSquares ? 'solver="normal"' : 'family="binomial"'}, tol=1e-15, maxIter=${most}`,
    ),
    converges('totalIterations', most),
  ];
}

/** The most columns that Spark's solvers of the normal equations take. */
const mostFeatures = 4096;

export function sparkObstacle({ design }: FittedModel, plan: FitPlan): Obstacle | undefined {
  const { isLeastSquares, penalty, hasFreeIntercept, hasOffset, dependent } = plan;
  const { family, link } = plan.likelihood;
  const { columns, model, rowSet } = design;
  const title = inSentence(family.title);
  const obstacle = (reason: string, change: string): Obstacle => ({ reason: `The Spark script ${reason}`, change });
  const [clocked] = clockedColumns(design);
  if (clocked !== undefined)
    return obstacle(`would take ${clocked} in UTC, and not by its own clock`, 'write it without offsets');
  const [timed] = durationColumns(design);
  if (timed !== undefined) return obstacle(`cannot read the durations of ${timed}`, 'write them as numbers');
  if (design.store.table.secondTable) return obstacle('would read the second table too', 'delete it');
  if (!family.spelling.spark)
    return obstacle(`fits least squares, logistic, Poisson and gamma models, and not ${title}`, 'choose one of those');
  const usual = family.links[0].link;
  if (!family.spelling.spark.links.includes(link.name) || (penalty && link !== usual))
    return obstacle(
      `cannot fit ${penalty ? 'a penalty under ' : ''}the ${link.name} link of this family`,
      `use the ${usual.name} link`,
    );
  const count = columns.length - dependent.length - Number(hasFreeIntercept);
  if (count === 0) return obstacle('needs a column beside the intercept', 'add a term');
  if (count > mostFeatures)
    return obstacle(`takes ${formatCount(mostFeatures)} columns at most, as Spark's solvers do`, 'pool rare levels');
  if (columns[0].piece.term < 0 && !hasFreeIntercept)
    return obstacle('cannot penalise the intercept', 'leave the intercept unpenalised');
  const isConstant = (column: DesignColumn): boolean => {
    const { low, high } = extentOf(columnValues(column, rowSet.rowCount));
    return low === high && low !== 0;
  };
  if (!hasFreeIntercept && columns.some(isConstant))
    return obstacle('would ignore a constant column', 'use an intercept in its place');
  if (!penalty || isLeastSquares) return undefined;
  const lacked = hasOffset ? 'offset' : !model.classes && 'shares or trials';
  if (family.target.classes)
    return lacked ? obstacle(`takes no ${lacked} in a penalised logistic fit`, 'remove the penalty') : undefined;
  if (penalty.l1Ratio > 0) return obstacle(`has no lasso or elastic net for ${title}`, 'use ridge');
  return hasFreeIntercept ? undefined : obstacle(`needs an intercept for ridge in ${title}`, 'keep the intercept');
}
