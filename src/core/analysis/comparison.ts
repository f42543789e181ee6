import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import { formatCount, formatNumber, formatPValue, listOf, plural } from '../base/wording';
import { labelOf } from '../design/columns';
import { buildDesign, type Design } from '../design/design';
import { allOf } from '../design/model-frame';
import { presenceOf } from '../design/rows/row-filter';
import type { VariableStore } from '../design/variable-store';
import { listCoefficients } from '../inference/coefficients';
import { findSeparation } from '../inference/separation';
import { aicNote, dispersionOf, summarize } from '../inference/statistics';
import { chiSquaredTail, fTail } from '../linalg/distributions';
import { gramEntry } from '../linalg/gram';
import { multiplyInto, transposeMultiply } from '../linalg/multiply';
import { norm, range } from '../linalg/vector';
import type { Model } from '../model/model';
import type { ComparedModel, Comparison, Difference, Estimate } from '../report/comparison';
import { describeFilter } from '../report/headline';
import { crossValidate } from '../solve/cross-validation';
import type { Regression } from '../solve/solution';
import type { DataSet } from './data-set';
import { modelTitle } from './fit';
import { decideAndSolve, type Estimation } from './solve';

const mostCoefficients = 400;

export function compareModels(
  entries: { data: DataSet | Refusal; model: Model }[],
  onCommonRows: boolean,
  checkpoint: Checkpoint,
): Comparison {
  const own = entries.map(({ data, model }) => (isRefusal(data) ? data : data.design(model)));
  const designs = own.filter((design): design is Design => !isRefusal(design));
  const shared = (store: VariableStore): ReturnType<typeof allOf> =>
    designs
      .filter((design) => design.store === store)
      .flatMap(({ unrestricted, model }) => [allOf(unrestricted), presenceOf(model.filter) ?? []].flat());
  const solutions = own.map((first) => {
    const design =
      isRefusal(first) || !onCommonRows ? first : buildDesign(first.store, first.model.stored, shared(first.store));
    return decideAndSolve(design, checkpoint);
  });
  const base = solutions.find((solution): solution is Estimation => !isRefusal(solution))?.regression;
  const models: ComparedModel[] = [];
  const estimates = new Map<string, Estimate[]>();
  solutions.forEach((solved, index) => {
    const formula = entries[index].model.formula ?? '';
    if (isRefusal(solved)) return void models.push({ formula, error: solved.error.message });
    const { regression, solution } = solved;
    const { design, rank, response, alpha } = regression;
    for (const { name, estimate, estimable, unbounded } of listCoefficients(
      regression,
      solution,
      undefined,
      findSeparation(regression, solution, checkpoint),
      checkpoint,
    ).slice(0, mostCoefficients)) {
      estimates.set(
        name,
        (estimates.get(name) ?? entries.map(() => null)).with(
          index,
          estimable && !unbounded ? estimate : 'undetermined',
        ),
      );
    }
    const error = design.rowSet.rowCount > 2 ? crossValidate(regression, [alpha], checkpoint)[0].error : undefined;
    models.push({
      formula,
      title: [modelTitle(design.model), alpha > 0 ? `α = ${alpha}` : [], describeFilter(design.model.stored) ?? []]
        .flat()
        .join(', '),
      aicNote: aicNote(design.model),
      rows: design.rowSet.rowCount,
      rank: rank.rank,
      statistics: summarize(regression, solution, checkpoint),
      crossValidated:
        error === undefined
          ? undefined
          : response.likelihood.isLeastSquares
            ? { measure: 'RMSE', value: Math.sqrt(error) }
            : { measure: 'deviance', value: error },
      notComparable: base && difference(base, regression),
    });
    models[index].test = range(index)
      .reverse()
      .reduce<ComparedModel['test']>(
        (found, against) => found ?? nestedTest(solutions, models, against, index),
        undefined,
      );
  });
  const intercepts = new Set(designs.flatMap(({ columns: [first] }) => (first.piece.term < 0 ? first.name : [])));
  const coefficients = [...estimates].map(([name, values]) => ({
    name,
    estimates: values,
    // The intercept means something else in each model, so its sign tells nothing.
    changesSign:
      !intercepts.has(name) && values.some((value) => Number(value) > 0) && values.some((value) => Number(value) < 0),
  }));
  return {
    models,
    coefficients,
    offersCommonRows:
      !onCommonRows && designs.some((design) => design.store === designs[0].store && !haveSameRows(design, designs[0])),
  };
}

function haveSameRows(a: Design, b: Design): boolean {
  const lineOf = ({ store, rowSet }: Design, row: number): number => store.table.lines[rowSet.tableRow(row)];
  return (
    a.rowSet === b.rowSet ||
    (a.rowSet.rowCount === b.rowSet.rowCount &&
      range(a.rowSet.rowCount).every((row) => lineOf(a, row) === lineOf(b, row)))
  );
}

function difference(a: Regression, b: Regression): Difference | undefined {
  const [ours, theirs] = [a.design.model, b.design.model];
  if (ours.formula.target.key !== theirs.formula.target.key)
    return { of: 'target', text: `another target (${theirs.formula.target.label}, not ${ours.formula.target.label})` };
  if (ours.likelihood.family !== theirs.likelihood.family) return { of: 'family', text: 'another family' };
  if (ours.weights !== theirs.weights || ours.frequency !== theirs.frequency)
    return { of: 'weights', text: 'other weights' };
  if (haveSameRows(a.design, b.design)) return undefined;
  return {
    of: 'rows',
    text: `other rows (${formatCount(b.design.rowSet.rowCount)} against ${formatCount(a.design.rowSet.rowCount)})`,
  };
}

/** If one arbitrary combination of the smaller design's columns lies in the larger's span, all of them do. */
function spans({ rank: { matrix, cholesky } }: Regression, { rank: inner }: Regression): boolean {
  const weights = Float64Array.from(inner.cholesky.kept, (isKept, column) =>
    isKept ? (2 + Math.sin(column + 1)) / Math.sqrt(gramEntry(inner.cholesky.gram, column, column)) : 0,
  );
  const residual = multiplyInto(new Float64Array(matrix.rowCount), inner.matrix.columns, weights);
  const length = norm(residual);
  for (let step = 0; step < 2; step++)
    multiplyInto(residual, matrix.columns, cholesky.solve(transposeMultiply(matrix.columns, residual)), -1);
  return norm(residual) <= 1e-8 * length;
}

function nestedTest(
  solutions: (Estimation | Refusal)[],
  models: ComparedModel[],
  against: number,
  index: number,
): ComparedModel['test'] {
  const [earlier, later] = [solutions[against], solutions[index]];
  if (isRefusal(earlier) || isRefusal(later) || difference(earlier.regression, later.regression)) return undefined;
  const grows = later.regression.rank.rank > earlier.regression.rank.rank;
  const [small, large] = grows ? [earlier, later] : [later, earlier];
  const df = large.regression.rank.rank - small.regression.rank.rank;
  const offsetsOf = ({ regression }: Estimation): string =>
    regression.design.roles.offsets.map(({ atom }) => atom.key).join();
  if (
    df === 0 ||
    small.regression.alpha + large.regression.alpha > 0 ||
    offsetsOf(small) !== offsetsOf(large) ||
    !spans(large.regression, small.regression)
  )
    return undefined;

  const isLeastSquares = large.regression.response.likelihood.isLeastSquares;
  const dfResidual = large.regression.response.observations - large.regression.rank.rank;
  const drop = Math.max(0, small.solution.deviance - large.solution.deviance);
  const statistic = isLeastSquares
    ? drop / df / (large.solution.deviance / dfResidual)
    : drop / dispersionOf(large.regression, large.solution);
  if (!Number.isFinite(statistic) || (isLeastSquares && dfResidual <= 0)) return undefined;
  const pValue = isLeastSquares ? fTail(statistic, df, dfResidual) : chiSquaredTail(statistic, df);
  const termsOf = ({ regression }: Estimation): string[] => regression.design.terms.map(labelOf);
  const added = listOf(
    termsOf(large).filter((term) => !termsOf(small).includes(term)),
    3,
  );
  const measure = (at: number): string =>
    isLeastSquares
      ? (models[at].statistics?.rSquared?.toFixed(3) ?? '–')
      : formatNumber(models[at].statistics?.deviance);
  const test = isLeastSquares ? `F(${df}, ${dfResidual})` : `likelihood ratio χ²(${df})`;
  const change = `${grows ? 'Adding' : 'Removing'} ${added ? `${added} (${plural(df, 'column')})` : plural(df, 'column')}`;
  const sentence = `${change} takes ${isLeastSquares ? 'R²' : 'the deviance'} from ${measure(against)} to ${measure(index)}: ${test} = ${formatNumber(statistic, 3)}, p ${pValue < 1e-300 ? '' : '= '}${formatPValue(pValue)}.`;
  return { against, statistic, df, pValue, sentence };
}
