import { isRefusal, type Refusal } from '../base/refusal';
import { formatNumber, formatPValue, listOf, plural } from '../base/wording';
import { labelOf } from '../design/columns/columns';
import { dispersionOf } from '../inference/statistics';
import { slopeColumns } from '../inference/term-tests';
import { chiSquaredTail, fTail } from '../linalg/distributions';
import { gramEntry } from '../linalg/gram';
import { multiplyInto, transposeMultiply } from '../linalg/multiply';
import { norm } from '../linalg/vector';
import { parameterCount, type Rank } from '../rank/rank';
import type { ComparedModel } from '../report/comparison';
import { type Regression, singleLayer } from '../solve/regression';
import type { Estimation } from './solve';

export function nestedTest(
  solutions: (Estimation | Refusal)[],
  models: ComparedModel[],
  against: number,
  index: number,
): ComparedModel['test'] {
  const [earlier, later] = [solutions[against], solutions[index]];
  if (isRefusal(earlier) || isRefusal(later)) return undefined;
  const grows = parameterCount(later.regression.rank) > parameterCount(earlier.regression.rank);
  const [small, large] = grows ? [earlier, later] : [later, earlier];
  const df = parameterCount(large.regression.rank) - parameterCount(small.regression.rank);
  const offsetsOf = ({ regression }: Estimation): string =>
    regression.design.roles.offsets.map(({ atom }) => atom.key).join();
  if (
    df === 0 ||
    small.regression.alpha + large.regression.alpha > 0 ||
    offsetsOf(small) !== offsetsOf(large) ||
    small.regression.response.likelihood.link !== large.regression.response.likelihood.link ||
    !contains(large.regression, small.regression)
  )
    return undefined;

  const isLeastSquares = large.regression.response.likelihood.isLeastSquares;
  const dfResidual = large.regression.response.observations - parameterCount(large.regression.rank);
  // Each model has its own shape, if the family has one, and then only the likelihoods are on one scale.
  const hasShape = !!large.regression.response.likelihood.family.shape;
  const lossOf = (at: number): number =>
    hasShape ? -2 * (models[at].statistics?.logLikelihood ?? NaN) : (solutions[at] as Estimation).solution.deviance;
  const drop = Math.max(0, (grows ? 1 : -1) * (lossOf(against) - lossOf(index)));
  const statistic = isLeastSquares
    ? drop / df / (large.solution.deviance / dfResidual)
    : drop / dispersionOf(large.regression, large.solution);
  if (!Number.isFinite(statistic) || (isLeastSquares && dfResidual <= 0)) return undefined;
  const pValue = isLeastSquares ? fTail(statistic, df, dfResidual) : chiSquaredTail(statistic, df);
  const termsOf = ({ regression }: Estimation): string[] => [
    ...regression.design.terms.map(labelOf),
    ...absorbedLabels(regression),
  ];
  const added = listOf(
    termsOf(large).filter((term) => !termsOf(small).includes(term)),
    3,
  );
  const measure = (at: number): string =>
    isLeastSquares ? (models[at].statistics?.rSquared?.toFixed(3) ?? '–') : formatNumber(lossOf(at));
  const test = isLeastSquares ? `F(${df}, ${dfResidual})` : `likelihood ratio χ²(${df})`;
  const change = `${grows ? 'Adding' : 'Removing'} ${added ? `${added} (${plural(df, 'column')})` : plural(df, 'column')}`;
  const sentence = `${change} takes ${isLeastSquares ? 'R²' : hasShape ? '−2 log L' : 'the deviance'} from ${measure(against)} to ${measure(index)}: ${test} = ${formatNumber(statistic, 3)}, p ${pValue < 1e-300 ? '' : '= '}${formatPValue(pValue)}.`;
  return { against, statistic, df, pValue, sentence };
}

/** If one arbitrary combination of the smaller design's columns lies in the larger's span, all of them do. */
function spans({ matrix, cholesky }: Rank, inner: Rank): boolean {
  const weights = Float64Array.from(inner.cholesky.kept, (isKept, column) =>
    isKept ? (2 + Math.sin(column + 1)) / Math.sqrt(gramEntry(inner.cholesky.gram, column, column)) : 0,
  );
  const residual = multiplyInto(new Float64Array(matrix.rowCount), inner.matrix.columns, weights);
  const length = norm(residual);
  for (let step = 0; step < 2; step++)
    multiplyInto(residual, matrix.columns, cholesky.solve(transposeMultiply(matrix.columns, residual)), -1);
  return norm(residual) <= 1e-8 * length;
}

function absorbedLabels({ design }: Regression): string[] {
  return design.absorption?.absorbed.factors.map(({ label }) => label) ?? [];
}

/** Each fit absorbs under weights of its own, so there the names decide. A count that is only a bound makes no test. */
function contains(large: Regression, small: Regression): boolean {
  if (!large.design.absorption && !small.design.absorption)
    return spans(singleLayer(large).rank, singleLayer(small).rank);
  const namesOf = (regression: Regression): string[] => [
    ...slopeColumns(regression).map((column) => regression.design.columns[column].name),
    ...absorbedLabels(regression),
  ];
  return !!large.rank.absorbed?.isExact && namesOf(small).every((name) => namesOf(large).includes(name));
}
