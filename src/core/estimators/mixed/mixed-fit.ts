import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { isRefusal } from '../../base/refusal';
import { formatNumber } from '../../base/wording';
import type { Twins } from '../../design/apply';
import { slopeColumns } from '../../design/columns/columns';
import type { Applied } from '../../design/spec';
import { type Factor, type Variable } from '../../design/variable';
import { inSentence } from '../../family/families';
import { type Estimate, tabulateCoefficients } from '../../inference/coefficients';
import { averageMean } from '../../inference/effects/averages';
import type { Fit, JointTest } from '../../inference/fit';
import type { Scored } from '../../inference/scored';
import { testTerms } from '../../inference/term-tests';
import { chiSquaredTest, fTest, likelihoodRatioTest } from '../../inference/wald';
import { addScaled, centredSquares, finiteOrNull, product, sparseDot, transpose, unit } from '../../linalg/vector';
import { basisOf } from '../../rank/rank';
import type { Statistics } from '../../report/fit';
import { leastNorm } from '../../solve/coordinates';
import { applyPredictor, noFigures } from '../likelihood/likelihood-fit';
import { predictorOf } from '../likelihood/maximum';
import { fittedRows } from '../regression/statistics';
import { covarianceAt, jointDf } from './covariance';
import { groupNotices, spreadInWords, variancesOfGroups } from './findings';
import { asFitted } from './groups';
import { levelEffects, levelFigures } from './levels';
import { effectsByRow } from './products';
import type { MixedSolved } from './solved';

export function mixedFit(solved: MixedSolved, checkpoint: Checkpoint): Fit {
  const { design, rank, response, groups, free, minimum, unrestricted, separated } = solved;
  const { columns, roles } = design;
  const { likelihood, observations, weights } = response;
  const { link } = likelihood;
  const { result, converged } = minimum;
  const basicSolution = Float64Array.from(
    transpose(
      free.map((column) => rank.recipes[column]),
      columns.length,
    ),
    (row) => sparseDot(row, result.weights),
  );
  const estimates = leastNorm(rank, basicSolution, new Float64Array(columns.length).fill(1), checkpoint);
  const covariance = converged ? covarianceAt(solved) : undefined;
  const pooled = once(() => effectsByRow(result.products, result.effects()));
  const onRows = once((): Scored => {
    const predictor = addScaled(predictorOf(design, columns, estimates), pooled());
    const observed = unrestricted && response.offset ? addScaled(response.y.slice(), response.offset) : response.y;
    return {
      outcomes: [{ observed, predictor }],
      link,
      weights,
      deviance: likelihood.measure(observed, predictor, weights, new Float64Array(observed.length)),
    };
  });
  const parameterCount = rank.rank + minimum.at.length + Number(!!unrestricted);
  // Laplace's criterion has the deviance of the rows, where the likelihood has their log chances.
  const constant = once(() =>
    unrestricted ? 0 : -2 * (likelihood.family.logLikelihood?.(fittedRows(design, response, 0)) ?? NaN),
  );
  const figuresAt = (
    deviance: number,
    count = parameterCount,
  ): Pick<Statistics, 'deviance' | 'logLikelihood' | 'aic' | 'bic'> => {
    const loss = deviance + constant();
    return {
      deviance: loss,
      logLikelihood: finiteOrNull(-loss / 2),
      aic: finiteOrNull(loss + 2 * count),
      bic: finiteOrNull(loss + Math.log(observations) * count),
    };
  };
  const event = response.classes ? `${roles.target.atom.label} = ${response.classes[1]}` : response.trials && 'success';
  const ofPlain = separated?.coefficients();
  const estimateOf = (column: number): Estimate => {
    const estimable = rank.estimable[column] === 1;
    const unbounded = ofPlain?.[column].unbounded;
    const own = estimable && !unbounded ? covariance : undefined;
    return {
      value: estimates[column],
      estimable,
      unbounded,
      variance: own?.variance(unit(column)) ?? NaN,
      df: own?.dfOf?.(unit(column)),
    };
  };
  const estimable = (some: number[]): number[] => some.filter((column) => rank.estimable[column]);
  const jointTest = (chiSquared: number, df: number, own = slopeColumns(columns), higher: number[] = []): JointTest =>
    (covariance?.dfOf ? fTest(jointDf(covariance, estimable(own), estimable(higher))) : chiSquaredTest)(chiSquared, df);
  return {
    columns,
    rank,
    estimates,
    basicSolution,
    likelihood,
    weights,
    parameterCount,
    chosen: {},
    unfinished: converged
      ? separated && { advice: 'Remove the term that separates the rows', isUnbounded: true }
      : { advice: 'Let fewer things vary among the groups', isUnbounded: false },
    settlesUndetermined: false,
    isClassifier: !!response.classes && !unrestricted,
    event,
    covariance,
    coefficients: () =>
      tabulateCoefficients(columns, estimateOf, { df: covariance?.df, hasRatios: !!likelihood.ratio }, checkpoint),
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
    testTerms: () =>
      testTerms(
        {
          columns,
          terms: design.terms,
          estimates,
          rank,
          covariance: separated ? undefined : covariance,
          jointTest,
          basisOf: (isKept) => basisOf(design, isKept, checkpoint),
        },
        checkpoint,
      ),
    areTestsSlow: false,
    jointTest,
    lossPerRow: (deviance) =>
      unrestricted ? { measure: 'RMSE', value: Math.sqrt(deviance) } : { measure: 'deviance', value: deviance },
    nesting(hasSameColumns) {
      const { deviance } = figuresAt(unrestricted && !hasSameColumns ? unrestricted() : result.deviance);
      const parts = groups.flatMap(({ label, varying, entries }) =>
        entries.map((entry) => [label, ...entry.map((at) => varying[at].name).sort()].join()),
      );
      return {
        loss: deviance,
        dispersion: 1,
        test: likelihoodRatioTest,
        scale: 'mixed',
        parts,
        measure: { name: '−2 log L', text: formatNumber(deviance) },
      };
    },
    describe: () => ({
      title: unrestricted ? 'Mixed model' : `Mixed ${inSentence(likelihood.title)}`,
      details: [
        unrestricted ? 'REML' : "Laplace's approximation",
        ...(response.classes ? [`${response.classes[1]} against ${response.classes[0]}`] : []),
      ],
      method: "Newton's method on the variances",
      objective: unrestricted ? '−2 log of the restricted likelihood' : '−2 log L',
      converged,
      isLeastSquares: false,
      selects: false,
      labels: {
        ...(unrestricted ? { coefficientTest: 't', termTest: 'F' } : { coefficientTest: 'z', termTest: 'χ²' }),
        ratio: likelihood.ratio && `${likelihood.ratio} ratio`,
        aicNote:
          unrestricted &&
          "R² counts the groups' own effects. Beside other fixed terms, AIC and BIC are by maximum likelihood.",
        undetermined: 'undetermined',
        deviance: '−2 log L',
        residuals: 'Residuals',
      },
      notes: { coefficients: converged ? spreadInWords(solved) : undefined },
      classes: response.classes,
    }),
    notices: () => [
      ...(separated?.notices().filter(({ code }) => code === 'separation') ?? []),
      ...groupNotices(solved),
    ],
    levelEffects: () => levelEffects(solved),
    figures: () => levelFigures(solved, onRows()),
    predictorInWords: () => link.describe(event ?? roles.target.atom.label, event !== undefined),
    onRows,
    residuals:
      unrestricted &&
      (() => {
        const [{ observed, predictor }] = onRows().outcomes;
        const plain = addScaled(observed.slice(), predictor, -1);
        return {
          plain,
          standardized: product(plain, response.precisions?.map(Math.sqrt)).map(
            (residual) => residual / Math.sqrt(result.dispersion),
          ),
          areNormal: true,
        };
      }),
    predict(table) {
      const rows = applyPredictor({ design, rank, estimates }, table, checkpoint);
      if (isRefusal(rows)) return rows;
      const averaged = addOwnEffects(solved, rows.twins, rows.predictor);
      const isFixed = (level: string): boolean =>
        roles.predictors.some(({ atom }) => level.startsWith(`${atom.label}[`));
      const unseen = new Map([...rows.unseen].filter(([row, level]) => !averaged.has(row) || isFixed(level)));
      return { ...rows, unseen, averaged, means: [likelihood.means(rows.predictor)], predictors: [rows.predictor] };
    },
    averaging: {
      isLinear: !!unrestricted,
      ownEffects(twinOf) {
        const { rowCount } = design.rowSet;
        const changed = groups.map((group) => ({
          ...group,
          values: group.varying.map((each) => asFitted(each, twinOf, rowCount)),
        }));
        return effectsByRow({ groups: changed, starts: result.products.starts }, result.effects());
      },
      averages: (...rows) => [averageMean(link, ...rows)],
      variance: (gradient) => covariance?.variance(gradient) ?? NaN,
      columnsFor: (whole, own) => ({ columns: whole.columns, rank: own }),
    },
  };
}

/** Adds each known level's effects to some new rows' predictors, and names the new levels. */
function addOwnEffects(
  { groups, minimum: { result } }: MixedSolved,
  twins: Twins,
  predictor: Float64Array,
): Map<number, string> {
  const averaged = new Map<number, string>();
  const twinOf = ({ atom }: Variable): Applied => twins.get(atom.key) as Applied;
  groups.forEach(({ variables, varying, label, levelOf }, group) => {
    const applied = variables.map(twinOf);
    const strangers = new Set(applied.flatMap(({ unseen }) => [...unseen]));
    const values = varying.map((each) => asFitted(each, (own) => twinOf(own).variable, predictor.length));
    for (let row = 0; row < predictor.length; row++) {
      const level = strangers.has(row)
        ? undefined
        : levelOf(applied.map(({ variable }) => (variable as Factor).codes[row]));
      if (level === undefined) averaged.set(row, `${label}[${applied.map((each) => each.levelAt(row)).join(':')}]`);
      else
        values.forEach(
          (own, at) =>
            (predictor[row] += own[row] * result.effects()[result.products.starts[group] + level * values.length + at]),
        );
    }
  });
  return averaged;
}
