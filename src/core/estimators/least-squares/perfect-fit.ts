import type { Checkpoint } from '../../base/checkpoint';
import type { Notice } from '../../base/notice';
import { listOf } from '../../base/wording';
import { sourcesOfColumns } from '../../design/columns/columns';
import { removalFix, ridgeFix } from '../../design/common-fixes';
import { sourcesOf } from '../../design/variable';
import { largest, minus, toSparse } from '../../linalg/vector';
import type { Solved } from '../regression/regression';
import { isPerfect } from '../regression/statistics';
import { fitByMoments } from '../regression/submodel';

/** A column that moves the fit by less than this share of the target's spread takes no part in it. */
const leastPart = 1e-7;

export function perfectFit(
  { design, rank, response, solution, parameterCount }: Solved,
  checkpoint: Checkpoint,
): Notice | undefined {
  const { deviance, coefficients } =
    !solution.information || solution.descent
      ? fitByMoments(rank, response, checkpoint)
      : { ...solution, coefficients: solution.particular };
  if (!isPerfect(deviance, response)) return undefined;
  const { label } = design.roles.target.atom;
  if ((parameterCount || rank.rank) >= design.rowSet.rowCount) {
    // A penalised fit reproduces nothing, however many columns it has.
    if (!solution.information) return undefined;
    const message = `The design has as many independent columns as rows, so least squares would reproduce any target, and nothing is left to estimate errors from. Use fewer terms or a penalty.`;
    return { code: 'perfect-fit', message, sources: [], fixes: [ridgeFix] };
  }
  const { y } = response.whole ?? response;
  const spread = largest(minus(y, y[0]));
  const leaks = toSparse(coefficients).indices.filter((index) => {
    const { values } = design.columns[index].block;
    return Math.abs(coefficients[index]) * (values ? largest(values) : 1) > leastPart * spread;
  });
  const own = spread > 0 ? sourcesOfColumns(design.columns, leaks) : [];
  const sources = spread > 0 ? [...own, ...sourcesOf(design.roles.absorbed)] : [];
  const message = sources.length
    ? `${label} is reproduced exactly by ${listOf(sources)}, so the target leaks into the predictors and tests mean nothing. Remove what would not be known beforehand.`
    : `${label} has the same value in every row used, so there is nothing to explain. Choose another target.`;
  return {
    code: 'perfect-fit',
    message,
    sources,
    fixes: own.slice(0, 3).map((name) => removalFix(design.model, name)),
  };
}
