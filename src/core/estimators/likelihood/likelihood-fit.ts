import { indicesBy } from '../../base/memoize';
import type { Notice } from '../../base/notice';
import { listOf } from '../../base/wording';
import { sourcesOfColumns } from '../../design/columns/columns';
import { removalFix } from '../../design/common-fixes';
import { hasSamplingWeights } from '../../design/resolve';
import type { Variable } from '../../design/variable';
import { errorKindOf } from '../../inference/errors/kinds';
import type { Fit } from '../../inference/fit';
import type { BlockMatrix } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { chiSquaredTail } from '../../linalg/distributions';
import { denseGram, type Gram, gramEntry } from '../../linalg/gram';
import { dot, range } from '../../linalg/vector';
import type { Point } from '../../solve/loss';
import { newton } from '../../solve/newton';
import { byLikelihoodRatio, commonFit, informationCriteria, noFigures, testTermsOf } from '../common-fit';
import { submodelDeviances } from '../restriction';
import { freeColumns, lossOn, type Maximum, separatedCount } from './maximum';

/** The checks of the errors write out every row's gradient. */
const mostCheckedCells = 2e6;

/** All of a fit but what its kind makes of a row's predictor. */
export function likelihoodFit(maximum: Maximum<Point>): Omit<Fit, 'predict' | 'onRows'> {
  const { design, problem, matrix, estimates, covariance, converged, equations, parameterCount, checkpoint } = maximum;
  const { columns, terms, rowSet, roles, model, hidden = 0 } = design;
  const { deviance } = maximum.point;
  const { observations } = equations;
  const common = commonFit(maximum);
  const growing = range(columns.length).filter(maximum.isUnbounded);
  const leastOn = (some: BlockMatrix): number => newton(...lossOn(problem, some), {}, checkpoint).point.deviance;
  // Without an offset, the start is the maximum of the model with no terms.
  const hasOwnFit = roles.offsets.length > 0 && problem.ownStart.length > 0;
  const nullDeviance = hasOwnFit ? leastOn({ ...matrix, columns: [] }) : maximum.startDeviance;
  const baseline = columns.slice(0, hidden).map(({ name }) => name);
  const advice = 'Remove the term that separates the rows, or merge its levels';
  return {
    ...common,
    unfinished: converged ? undefined : { advice, isUnbounded: growing.length > 0 },
    equations: converged && rowSet.rowCount * parameterCount <= mostCheckedCells ? equations : undefined,
    statistics: () => ({
      ...noFigures,
      observations,
      deviance,
      nullDeviance,
      ...informationCriteria(deviance, parameterCount, observations),
    }),
    testTerms() {
      const whole = { optimum: converged ? maximum : undefined, deviance, dispersion: 1 };
      const devianceOf = submodelDeviances(maximum, whole, (basis) => leastOn(freeColumns(basis, hidden).matrix));
      const scaledDeviance = errorKindOf(model)?.isRobust ? undefined : devianceOf;
      const hiddenTerms = columns[hidden - 1].piece.term + 1;
      const testing = { estimates, covariance, jointTest: common.jointTest, scaledDeviance, hiddenTerms };
      const separated = growing.map((column) => columns[column].piece.term);
      return testTermsOf(maximum, testing, separated);
    },
    areTestsSlow: rowSet.rowCount * terms.length > 50_000,
    nesting: () => ({ ...byLikelihoodRatio(deviance), scale: baseline.join() }),
    notices: () => (converged ? [] : [unfinishedNotice(maximum, growing)]),
  };
}

function unfinishedNotice(maximum: Maximum<Point>, growing: number[]): Notice {
  const { columns, model } = maximum.design;
  const sources = sourcesOfColumns(columns, growing);
  if (growing.length === 0) {
    const message =
      'The solver stopped short of the minimum, so these estimates are not final, and have no errors. Simplify the model.';
    return { code: 'not-converged', message, sources };
  }
  const names = growing.map((column) => columns[column].name);
  const message = `The rows that ${listOf(names, 3)} set${growing.length > 1 ? '' : 's'} apart all lie at one end, or never count. So the data put no bound on the estimate, and its error is withheld. Remove the column, or merge its levels.`;
  const fixes = sources.slice(0, 2).map((name) => removalFix(model, name));
  return { code: 'separation', message, sources, count: separatedCount(maximum), fixes };
}

/** A second coefficient for each working column, by which its first drifts along something, such as time. */
export interface Drift {
  score: Float64Array;
  /** The information among them, and between one of them and all working weights. */
  own: Gram;
  across: (column: number) => Float64Array;
}

interface Drifting {
  variables: Variable[];
  pValue: number;
}

const mostColumns = 200;
const falseAlarms = 0.01;
/** A drift with less than this share of its information left is one that the model has already. */
const leastLeft = 1e-9;

/** The term whose effect drifts most clearly, by Rao's score test, unless chance would do that among so many. */
export function driftingTerm(maximum: Maximum<Point>, find: () => Drift): Drifting | undefined {
  const { design, free, cholesky: information, converged, checkpoint } = maximum;
  if (!converged || hasSamplingWeights(design) || free.length > mostColumns) return undefined;
  const { score, own, across } = find();
  const crosses = free.map((_, column) => across(column));
  const solved = crosses.map((cross) => information.solve(cross));
  const tests = [...indicesBy(free, (column) => design.columns[column].piece.term)].map(([term, members]) => {
    const ownOf = (a: number, b: number): number => gramEntry(own, members[a], members[b]);
    const left = denseGram(members.length, (a, b) => ownOf(a, b) - dot(crosses[members[a]], solved[members[b]]));
    const cholesky = new Cholesky(left, checkpoint, (at, pivot) => pivot > leastLeft * ownOf(at, at));
    const scores = Float64Array.from(members, (column) => score[column]);
    const pValue = cholesky.rank ? chiSquaredTail(dot(scores, cholesky.solve(scores)), cholesky.rank) : 1;
    return { variables: design.terms[term], pValue };
  });
  return tests.sort((a, b) => a.pValue - b.pValue).find(({ pValue }) => pValue * tests.length < falseAlarms);
}
