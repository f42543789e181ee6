import { formatNumber } from '../base/wording';
import { identityLink } from '../family/links';
import { type Estimate, tabulateCoefficients } from '../inference/coefficients';
import { averageMean } from '../inference/effects/averages';
import { jointTestOf } from '../inference/errors/kinds';
import type { Fit, Nesting } from '../inference/fit';
import { type TermTesting, testTerms } from '../inference/term-tests';
import { chiSquaredTest, likelihoodRatioTest } from '../inference/wald';
import { finiteOrNull, unit } from '../linalg/vector';
import type { Statistics, TermTest } from '../report/fit';
import type { Posed } from './estimator';
import { basisInLayers } from './multinomial/layers';
import { isLeastSquares, type Response } from './regression/response';

/** What a kind of model has estimated. */
export interface Estimated extends Posed, Pick<Fit, 'estimates' | 'basicSolution' | 'parameterCount' | 'covariance'> {
  target: Pick<Response, 'likelihood' | 'weights' | 'classes' | 'trials'>;
  converged: boolean;
  /** Under a penalty, which settles all other coefficients: those that it leaves tied. */
  tied?: Set<number>;
  /** Whether a coefficient grows without end. */
  isUnbounded: (column: number) => boolean;
}

/** The parts of a fit that follow from its estimates alone. Each kind adds the rest, and replaces what it has otherwise. */
export function commonFit(
  estimated: Estimated,
): Omit<Fit, 'statistics' | 'testTerms' | 'notices' | 'onRows' | 'predict'> {
  const { design, rank, checkpoint, estimates, basicSolution, parameterCount, covariance, converged } = estimated;
  const { target, tied } = estimated;
  const { likelihood, weights, classes, trials } = target;
  const { link, family, ratio, title } = likelihood;
  const { columns, roles, hidden = 0 } = design;
  const event = classes ? `${roles.target.atom.label} = ${classes[1]}` : trials && 'success';
  const jointTest = jointTestOf(design, covariance);
  const isSmallSample = jointTest !== chiSquaredTest;
  const estimateOf = (column: number): Estimate => {
    const value = estimates[column];
    if (column < hidden) return { value, estimable: true, variance: covariance ? 1 : NaN };
    const estimable = tied ? !tied.has(column) : rank.estimable[column] === 1;
    const unbounded = estimated.isUnbounded(column) || undefined;
    const own = estimable && !unbounded ? covariance : undefined;
    return { value, estimable, unbounded, variance: own?.variance(unit(column)) ?? NaN, df: own?.dfOf?.(unit(column)) };
  };
  return {
    columns,
    rank,
    estimates,
    basicSolution,
    likelihood,
    weights,
    parameterCount,
    chosen: {},
    settlesUndetermined: !!tied,
    isClassifier: !!classes && !!family.target.takesTrials,
    event,
    covariance,
    jointTest,
    areTestsSlow: false,
    coefficients: () =>
      tabulateCoefficients(columns, estimateOf, { df: covariance?.df, hasRatios: !!ratio }, checkpoint),
    lossPerRow: (value) =>
      isLeastSquares(likelihood) ? { measure: 'RMSE', value: Math.sqrt(value) } : { measure: 'deviance', value },
    describe: () => ({
      title,
      details: classes ? [`${classes[1]} against ${classes[0]}`] : [],
      method: "Newton's method",
      objective: '−2 log L',
      converged,
      isLeastSquares: false,
      selects: false,
      labels: {
        coefficientTest: family.estimatesDispersion || isSmallSample ? 't' : 'z',
        termTest: isSmallSample ? 'F' : 'χ²',
        aicNote: undefined,
        ratio: ratio && `${ratio} ratio`,
        undetermined: 'undetermined',
        deviance: 'deviance',
        residuals: 'Residuals',
      },
      notes: {},
      classes,
    }),
    predictorInWords: () => link.describe(event ?? roles.target.atom.label, event !== undefined),
    averaging: {
      isLinear: link === identityLink,
      averages: (...rows) => [averageMean(link, ...rows)],
      variance: (gradient) => covariance?.variance(gradient) ?? NaN,
      columnsFor: (whole, own) => ({ columns: whole.columns, rank: own }),
    },
  };
}

type Testing = Omit<TermTesting, 'columns' | 'terms' | 'rank' | 'basisOf'>;

/** A term among the `separated`, by its place, gets no test. */
export function testTermsOf(
  { design, rank, checkpoint }: Posed,
  testing: Testing,
  separated: number[] = [],
): TermTest[] {
  const { columns, terms } = design;
  const basisOf: TermTesting['basisOf'] = (isKept) => basisInLayers(design, isKept, checkpoint);
  return testTerms({ ...testing, columns, terms, rank, basisOf }, checkpoint).map((test, at) =>
    separated.includes(at + (testing.hiddenTerms ?? 0)) ? { ...test, statistic: null, pValue: null } : test,
  );
}

/** The figures of least squares, which other kinds lack. */
export const noFigures = {
  rSquared: null,
  centered: true,
  adjustedRSquared: null,
  residualSd: null,
  dfResidual: null,
  fStatistic: null,
};

export type Criteria = Pick<Statistics, 'logLikelihood' | 'aic' | 'bic'>;

/** From −2 log L, which is NaN where there is no likelihood. */
export function informationCriteria(loss: number, parameterCount: number, observations: number): Criteria {
  return {
    logLikelihood: finiteOrNull(-loss / 2),
    aic: finiteOrNull(loss + 2 * parameterCount),
    bic: finiteOrNull(loss + Math.log(observations) * parameterCount),
  };
}

export function byLikelihoodRatio(loss: number, name = '−2 log L'): Nesting {
  return { loss, dispersion: 1, test: likelihoodRatioTest, measure: { name, text: formatNumber(loss) } };
}
