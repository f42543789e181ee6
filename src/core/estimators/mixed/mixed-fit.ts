import { once } from '../../base/memoize';
import { isRefusal } from '../../base/refusal';
import type { Twins } from '../../design/apply';
import { slopeColumns } from '../../design/columns/columns';
import type { Applied } from '../../design/spec';
import type { Variable } from '../../design/variable';
import { inSentence } from '../../family/families';
import type { Fit, JointTest, Residuals } from '../../inference/fit';
import type { Scored } from '../../inference/scored';
import { chiSquaredTest, fTest } from '../../inference/wald';
import { addScaled, centredSquares, finiteOrNull, product, sparseDot, transpose } from '../../linalg/vector';
import type { FitReport } from '../../report/fit';
import { leastNorm } from '../../solve/coordinates';
import {
  byLikelihoodRatio,
  commonFit,
  type Criteria,
  informationCriteria,
  noFigures,
  testTermsOf,
} from '../common-fit';
import { predictorOf } from '../likelihood/maximum';
import { applyPredictor, newLevels } from '../new-rows';
import { fittedRows } from '../regression/statistics';
import { covarianceAt, jointDf } from './covariance';
import type { MixedSolved } from './criteria';
import { groupNotices, spreadInWords, variancesOfGroups } from './findings';
import { asFitted } from './groups';
import { levelEffects, levelFigures } from './levels';
import { effectsByRow } from './products';

export function mixedFit(solved: MixedSolved): Fit {
  const { design, rank, response, groups, free, minimum, unrestricted, separated, checkpoint } = solved;
  const { columns, roles } = design;
  const { likelihood, observations, weights } = response;
  const { result, converged } = minimum;
  const recipes = free.map((column) => rank.recipes[column]);
  const coefficientRows = transpose(recipes, columns.length);
  const basicSolution = Float64Array.from(coefficientRows, (row) => sparseDot(row, result.weights));
  const estimates = leastNorm(rank, basicSolution, checkpoint);
  const covariance = converged ? covarianceAt(solved, coefficientRows) : undefined;
  const parameterCount = rank.rank + minimum.at.length + Number(!!unrestricted);
  const ofPlain = separated?.coefficients();
  const isUnbounded = (column: number): boolean => !!ofPlain?.[column].unbounded;
  const estimated = { estimates, basicSolution, parameterCount, covariance, converged, isUnbounded };
  const common = commonFit({ ...solved, ...estimated, target: response });

  const onRows = once((): Scored => {
    const predictor = predictorOf(design, columns, estimates);
    addScaled(predictor, effectsByRow(result.products, result.effects()));
    const observed = unrestricted && response.offset ? addScaled(response.y.slice(), response.offset) : response.y;
    const deviance = likelihood.measure(observed, predictor, weights, new Float64Array(observed.length));
    return { outcomes: [{ observed, predictor }], link: likelihood.link, weights, deviance };
  });
  const residuals = (): Residuals => {
    const [{ observed, predictor }] = onRows().outcomes;
    const plain = addScaled(observed.slice(), predictor, -1);
    const weighted = product(plain, response.precisions?.map(Math.sqrt));
    return { plain, standardized: weighted.map((own) => own / Math.sqrt(result.dispersion)), areNormal: true };
  };
  // Laplace's criterion has the deviance of the rows, where the likelihood has their log chances.
  const constant = once(() =>
    unrestricted ? 0 : -2 * (likelihood.family.logLikelihood?.(fittedRows(design, response, 0)) ?? NaN),
  );
  const figuresAt = (criterion: number, count = parameterCount): Criteria & { deviance: number } => {
    const deviance = criterion + constant();
    return { deviance, ...informationCriteria(deviance, count, observations) };
  };
  const estimable = (some: number[]): number[] => some.filter((column) => rank.estimable[column]);
  const jointTest = (chiSquared: number, df: number, own = slopeColumns(columns), higher: number[] = []): JointTest =>
    (covariance?.dfOf ? fTest(jointDf(covariance, estimable(own), estimable(higher))) : chiSquaredTest)(chiSquared, df);
  return {
    ...common,
    unfinished: converged
      ? separated && { advice: 'Remove the term that separates the rows', isUnbounded: true }
      : { advice: 'Let fewer things vary among the groups', isUnbounded: false },
    otherParameters: () => ({ variances: variancesOfGroups(solved) }),
    statistics: () => ({
      ...noFigures,
      ...figuresAt(result.deviance),
      observations,
      nullDeviance: 0,
      ...(unrestricted && {
        rSquared: finiteOrNull(1 - onRows().deviance / centredSquares(onRows().outcomes[0].observed, weights)),
        residualSd: Math.sqrt(result.dispersion),
      }),
    }),
    // Least squares does not count σ.
    statisticsBeside: unrestricted && ((isOwnKind) => figuresAt(unrestricted(), parameterCount - Number(!isOwnKind))),
    testTerms: () => testTermsOf(solved, { estimates, covariance: separated ? undefined : covariance, jointTest }),
    jointTest,
    nesting(hasSameColumns) {
      const { deviance } = figuresAt(unrestricted && !hasSameColumns ? unrestricted() : result.deviance);
      const parts = groups.flatMap(({ label, varying, entries }) =>
        entries.map((entry) => [label, ...entry.map((at) => varying[at].name).sort()].join()),
      );
      return { ...byLikelihoodRatio(deviance), scale: 'mixed', parts };
    },
    describe: () => describeMixed(common.describe(), solved),
    notices: () => [
      ...(separated?.notices().filter(({ code }) => code === 'separation') ?? []),
      ...groupNotices(solved),
    ],
    levelEffects: () => levelEffects(solved),
    figures: () => levelFigures(solved, onRows()),
    onRows,
    residuals: unrestricted && residuals,
    predict(table) {
      const rows = applyPredictor(solved, estimates, table);
      if (isRefusal(rows)) return rows;
      const averaged = addOwnEffects(solved, rows.twins, rows.predictor);
      const isFixed = (level: string): boolean =>
        roles.predictors.some(({ atom }) => level.startsWith(`${atom.label}[`));
      const unseen = new Map([...rows.unseen].filter(([row, level]) => !averaged.has(row) || isFixed(level)));
      return { ...rows, unseen, averaged, means: [likelihood.means(rows.predictor)], predictors: [rows.predictor] };
    },
    averaging: {
      ...common.averaging,
      ownEffects(twinOf) {
        const { rowCount } = design.rowSet;
        const changed = groups.map((group) => ({ ...group, values: asFitted(group.varying, twinOf, rowCount) }));
        return effectsByRow({ groups: changed, starts: result.products.starts }, result.effects());
      },
    },
  };
}

function describeMixed(plain: FitReport, solved: MixedSolved): FitReport {
  const report: FitReport = {
    ...plain,
    title: `Mixed ${inSentence(plain.title)}`,
    details: [solved.unrestricted ? 'REML' : "Laplace's approximation", ...plain.details],
    method: "Newton's method on the variances",
    labels: { ...plain.labels, deviance: '−2 log L' },
    notes: { coefficients: plain.converged ? spreadInWords(solved) : undefined },
  };
  if (!solved.unrestricted) return report;
  const aicNote = "R² counts the groups' own effects. Beside other fixed terms, AIC and BIC are by maximum likelihood.";
  const labels: FitReport['labels'] = { ...report.labels, termTest: 'F', aicNote };
  return { ...report, title: 'Mixed model', objective: '−2 log of the restricted likelihood', labels };
}

/** Adds each known level's effects to some new rows' predictors, and names the new levels. */
function addOwnEffects({ groups, minimum }: MixedSolved, twins: Twins, predictor: Float64Array): Map<number, string> {
  const averaged = new Map<number, string>();
  const twinOf = ({ atom }: Variable): Applied => twins.get(atom.key) as Applied;
  groups.forEach((group, place) => {
    const levelAt = newLevels(group, twins);
    const values = asFitted(group.varying, (own) => twinOf(own).variable, predictor.length);
    const effects = minimum.result.effects().subarray(minimum.result.products.starts[place]);
    const nameAt = (row: number): string => group.variables.map((each) => twinOf(each).levelAt(row)).join(':');
    for (let row = 0; row < predictor.length; row++) {
      const level = levelAt(row);
      if (level === undefined) averaged.set(row, `${group.label}[${nameAt(row)}]`);
      else values.forEach((own, at) => (predictor[row] += own[row] * effects[level * values.length + at]));
    }
  });
  return averaged;
}
