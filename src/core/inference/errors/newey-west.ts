import type { Checkpoint } from '../../base/checkpoint';
import { type Refusal, refuse } from '../../base/refusal';
import { plural } from '../../base/wording';
import { classicalFix } from '../../design/common-fixes';
import type { Variable } from '../../design/variable';
import { layeredRowReader, noRun } from '../../linalg/block-matrix';
import { groupByCode, groupingOf } from '../../linalg/codes';
import { mirror } from '../../linalg/dense/products';
import { emptyGram, multiplyGram } from '../../linalg/gram';
import { addSparse, dot, product, range, type Sparse, sum } from '../../linalg/vector';
import { errorsOf } from '../../model/options';
import type { WorkingCovariance } from './covariance';
import { copyCount, type Equations, residualDf } from './equations';
import { groupsInCopies, sumByGroup } from './meat';
import { withholding } from './withheld';

const mostColumns = 1000;

/**
 * Without given lags the window is 1.3 √T, and the errors and their t are those that hold for a window of that share of
 * the times (Kiefer and Vogelsang 2005; Lazarus, Lewis, Stock and Watson 2018).
 */
export function neweyWestWindow(equations: Equations): { length: number; correction: number; df: number } {
  const { roles, model } = equations.design;
  const { size } = groupingOf(roles.time as Variable);
  const { lags } = errorsOf(model.stored);
  const correction = equations.observations / residualDf(equations);
  if (lags !== undefined)
    return { length: lags + 1, correction, df: equations.dispersion ? residualDf(equations) : Infinity };
  const length = Math.min(size, Math.ceil(1.3 * Math.sqrt(size)));
  const share = length / size;
  return {
    length,
    correction: correction / (1 - share + share ** 2 / 3),
    df: Math.min(residualDf(equations), Math.round(1.5 / share)),
  };
}

/** Newey and West (1987). Bartlett's weights are what the squares of moving sums give to each pair of times. */
export function neweyWestCovariance(equations: Equations, checkpoint: Checkpoint): WorkingCovariance | Refusal {
  const { design, basis, information } = equations;
  const width = basis.matrix.columns.length;
  const fixes = [classicalFix];
  if (!design.roles.time) {
    const message = 'Newey-West errors need to know what orders the rows. Name the column of times.';
    return refuse('no-time', message, { settings: ['time'], fixes });
  }
  const limit = `Newey-West errors take up to ${plural(mostColumns, 'column')}. Absorb the largest factor.`;
  if (width > mostColumns) return refuse('too-wide', limit, { fixes });
  const { codes, size } = groupingOf(design.roles.time);
  const { length, correction, df } = neweyWestWindow(equations);
  const tooFew = `${plural(size, 'time')} are too few for Newey-West errors with ${plural(length - 1, 'lag')}.`;
  if (length > size || size < 3) return refuse('too-few-rows', tooFew, { fixes });
  const times = groupsInCopies(groupByCode(codes, size), copyCount(equations));
  const read = layeredRowReader(basis.matrix);
  const scores = equations.scores();
  const moving = new Float64Array(width);
  const meat = new Float64Array(width * width);
  const pass = (time: number, sign: number): void => {
    for (let at = times.starts[time]; at < times.starts[time + 1]; at++)
      addSparse(moving, read(times.rows[at]), sign * scores[times.rows[at]]);
  };
  for (let time = 0; time < size + length - 1; time++) {
    if (time % 1024 === 0) checkpoint('Standard errors', time / size);
    if (time < size) pass(time, 1);
    if (time >= length) pass(time - length, -1);
    for (let a = 0; a < width; a++) for (let b = 0; b <= a; b++) meat[a * width + b] += moving[a] * moving[b];
  }
  const spread = { ...emptyGram(width, noRun), dense: mirror(meat, width) };
  const among = (combinations: Sparse[]): ((a: number, b: number) => number) => {
    const solved = combinations.map((each) => information.solveSparse(each));
    const moved = solved.map((each) => multiplyGram(spread, each));
    return (a, b) => (correction / length) * dot(solved[a], moved[b]);
  };
  const ofRows = (influence: Float64Array): number => {
    const sums = sumByGroup(product(influence, scores), times);
    let window = 0;
    return (
      (correction / length) *
      sum(range(size + length - 1).map((time) => (window += (sums[time] ?? 0) - (sums[time - length] ?? 0)) ** 2))
    );
  };
  return withholding({ df, among, ofRows }, equations, { keys: codes, reach: length - 1 });
}
