import type { Checkpoint } from '../../base/checkpoint';
import { isRefusal, type Refusal } from '../../base/refusal';
import { formatNumber, listOf } from '../../base/wording';
import { type AppliedDesign, applyDesign } from '../../design/apply';
import { labelOf, sourcesOfColumns } from '../../design/columns/columns';
import { removalFix } from '../../design/common-fixes';
import { type Estimate, tabulateCoefficients } from '../../inference/coefficients';
import { errorKindOf, jointTestOf } from '../../inference/errors/kinds';
import type { Fit, PredictedRows } from '../../inference/fit';
import { undeterminedRows } from '../../inference/predict';
import { type Submodel, type TermTesting, testTerms } from '../../inference/term-tests';
import { chiSquaredTest, likelihoodRatioTest } from '../../inference/wald';
import { Cholesky } from '../../linalg/cholesky';
import { addOuterProduct, copyGram, multiplyGram } from '../../linalg/gram';
import { multiplyInto } from '../../linalg/multiply';
import { range, unit } from '../../linalg/vector';
import { basisOf } from '../../rank/rank';
import type { Point } from '../../solve/loss';
import { newton } from '../../solve/newton';
import { quasiNewton } from '../../solve/quasi-newton';
import type { Table } from '../../table/table';
import { freeColumns, type Maximum, type Problem, startOn, weightsOf } from './maximum';

/** All of a fit but what its kind makes of a row's predictor. */
export type CommonFit = Omit<Fit, 'predict' | 'onRows' | 'averaging' | 'predictorInWords' | 'isClassifier'>;

export function likelihoodFit<Result extends Point>(
  maximum: Maximum<Result>,
  problem: Problem<Result>,
  checkpoint: Checkpoint,
): CommonFit {
  const { design, rank, estimates, covariance, converged, equations } = maximum;
  const { columns, model, hidden = 0 } = design;
  const { likelihood } = model;
  const { deviance } = maximum.point;
  const parameterCount = maximum.working.length;
  const jointTest = jointTestOf(design, covariance);
  const growing = range(columns.length).filter((column) => column >= hidden && maximum.isUnbounded(unit(column)));
  const estimateOf = (column: number): Estimate => {
    const estimable = rank.estimable[column] === 1 || column < hidden;
    const isUnbounded = growing.includes(column) || undefined;
    return {
      value: estimates[column],
      estimable,
      unbounded: isUnbounded,
      variance:
        covariance && estimable && !isUnbounded ? (column < hidden ? 1 : covariance.variance(unit(column))) : NaN,
    };
  };
  return {
    columns,
    rank,
    estimates,
    basicSolution: maximum.basicSolution,
    likelihood,
    weights: weightsOf(design),
    parameterCount,
    chosen: {},
    unfinished: converged
      ? undefined
      : { advice: 'Remove the term that separates the rows, or merge its levels', isUnbounded: growing.length > 0 },
    settlesUndetermined: false,
    covariance,
    equations: converged && design.rowSet.rowCount * parameterCount <= mostCheckedCells ? equations : undefined,
    coefficients: () =>
      tabulateCoefficients(columns, estimateOf, { df: covariance?.df, hasRatios: !!likelihood.ratio }, checkpoint),
    statistics: () => ({
      ...noFigures,
      observations: equations.observations,
      deviance,
      nullDeviance: maximum.nullDeviance,
      logLikelihood: -deviance / 2,
      aic: deviance + 2 * parameterCount,
      bic: deviance + Math.log(equations.observations) * parameterCount,
    }),
    testTerms() {
      const testing: TermTesting = {
        columns,
        terms: design.terms,
        hiddenTerms: columns[hidden - 1].piece.term + 1,
        estimates,
        rank,
        covariance,
        jointTest,
        basisOf: (isKept) => basisOf(design, isKept, checkpoint),
        scaledDeviance: errorKindOf(model)?.isRobust
          ? undefined
          : (submodel) => devianceWithin(maximum, problem, submodel, checkpoint),
      };
      const separated = growing.map((column) => labelOf(design.terms[columns[column].piece.term]));
      return testTerms(testing, checkpoint).map((test) =>
        separated.includes(test.name) ? { ...test, statistic: null, pValue: null } : test,
      );
    },
    areTestsSlow: design.rowSet.rowCount * design.terms.length > 50_000,
    jointTest,
    nesting: () => ({
      loss: deviance,
      dispersion: 1,
      test: likelihoodRatioTest,
      scale: columns
        .slice(0, hidden)
        .map(({ name }) => name)
        .join(),
      measure: { name: '−2 log L', text: formatNumber(deviance) },
    }),
    describe: () => ({
      title: likelihood.title,
      details: [],
      method: "Newton's method",
      objective: '−2 log L',
      converged,
      isLeastSquares: false,
      selects: false,
      labels: {
        ...(jointTest === chiSquaredTest
          ? { coefficientTest: 'z', termTest: 'χ²' }
          : { coefficientTest: 't', termTest: 'F' }),
        ratio: likelihood.ratio && `${likelihood.ratio} ratio`,
        undetermined: 'undetermined',
        deviance: 'deviance',
        residuals: 'Residuals',
      },
      notes: {},
    }),
    notices() {
      const sources = sourcesOfColumns(columns, growing);
      const names = listOf(
        growing.map((column) => columns[column].name),
        3,
      );
      const message = `The rows that ${names} set${growing.length > 1 ? '' : 's'} apart all lie at one end, or never count. So the data put no bound on the estimate, and its error is withheld. Remove the column, or merge its levels.`;
      if (growing.length > 0)
        return [
          {
            code: 'separation',
            message,
            sources,
            count: maximum.separatedCount(),
            fixes: sources.slice(0, 2).map((name) => removalFix(model, name)),
          },
        ];
      return converged
        ? []
        : [
            {
              code: 'not-converged',
              message:
                'The solver stopped short of the minimum, so these estimates are not final, and have no errors. Simplify the model.',
              sources,
            },
          ];
    },
  };
}

/** The checks of the errors write out every row's gradient. */
const mostCheckedCells = 2e6;
/** A coefficient is held at zero by so many times its information. */
const stiffness = 1e9;

/** The whole fit's curvature, stiffened in the columns that go, gives the start and the steps. */
function devianceWithin<Result extends Point>(
  maximum: Maximum<Result>,
  problem: Problem<Result>,
  { lacks, basis }: Submodel,
  checkpoint: Checkpoint,
): number {
  const { design, rank, information, working, point, converged } = maximum;
  if (lacks.length === 0) return point.deviance;
  if (converged && lacks.every((column) => rank.estimable[column])) {
    const gram = copyGram(information.gram);
    for (const row of lacks.map((column) => maximum.basis.coefficientRows()[column]))
      addOuterProduct(gram, row, stiffness / information.inverseForm(row));
    const stiff = new Cholesky(gram, checkpoint);
    const enough = (deviance: number): number => 1e-6 * Math.max(deviance - point.deviance, 1e-3);
    const found = quasiNewton(
      problem.lossOn(maximum.matrix),
      stiff.solve(multiplyGram(information.gram, working)),
      (slope) => stiff.solve(slope),
      1,
      enough,
    );
    if (found) return found.point.deviance - found.gain;
  }
  const { matrix } = freeColumns(basis(), design.hidden);
  return newton(problem.lossOn(matrix), startOn(problem, matrix), {}, checkpoint).point.deviance;
}

/** New rows with their predictors, which are NaN where a column is missing. */
export function applyPredictor(
  { design, rank, estimates }: Pick<Maximum<Point>, 'design' | 'rank' | 'estimates'>,
  table: Table,
  checkpoint: Checkpoint,
): (AppliedDesign & Pick<PredictedRows, 'undetermined' | 'whyUndetermined'> & { predictor: Float64Array }) | Refusal {
  const applied = applyDesign(design, table);
  if (isRefusal(applied)) return applied;
  const predictor = multiplyInto(applied.offset, applied.columns, estimates);
  for (const row of applied.missing.keys()) predictor[row] = NaN;
  return {
    ...applied,
    predictor,
    undetermined: new Set(undeterminedRows(rank, applied.columns, predictor, checkpoint)),
    whyUndetermined: 'indicators sum to 1',
  };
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
