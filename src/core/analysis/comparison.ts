import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import { formatCount } from '../base/wording';
import { buildDesign, type Design } from '../design/design';
import { allOf } from '../design/model-frame';
import { presenceOf } from '../design/rows/row-filter';
import type { VariableStore } from '../design/variable-store';
import { classify, isClassifier } from '../inference/classification';
import { listCoefficients } from '../inference/coefficients';
import { findSeparation } from '../inference/separation';
import { aicNote, summarize } from '../inference/statistics';
import { range } from '../linalg/vector';
import type { Model } from '../model/model';
import { parameterCount } from '../rank/rank';
import type { ComparedModel, Comparison, Difference, Estimate } from '../report/comparison';
import { describeFilter } from '../report/headline';
import { crossValidate, heldOutRows } from '../solve/cross-validation';
import { canCrossValidate } from '../solve/folds';
import type { Regression } from '../solve/regression';
import { totalWeight } from '../solve/response';
import type { DataSet } from './data-set';
import { modelTitle } from './fit';
import { nestedTest } from './nested-test';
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
    const statistics = summarize(regression, solution, checkpoint);
    const canHoldOut = canCrossValidate(regression);
    const guesses = canHoldOut && isClassifier(response) ? heldOutRows(regression, checkpoint) : undefined;
    const error = guesses
      ? guesses.deviance / totalWeight(guesses.response)
      : canHoldOut
        ? crossValidate(regression, [alpha], checkpoint)[0].error
        : NaN;
    models.push({
      formula,
      title: [modelTitle(design.model), alpha > 0 ? `α = ${alpha}` : [], describeFilter(design.model.stored) ?? []]
        .flat()
        .join(', '),
      aicNote: aicNote(design.model, statistics),
      rows: design.rowSet.rowCount,
      rank: parameterCount(rank),
      statistics: { ...statistics, heldOut: guesses && classify(guesses) },
      crossValidated: !Number.isFinite(error)
        ? undefined
        : response.likelihood.isLeastSquares
          ? { measure: 'RMSE', value: Math.sqrt(error) }
          : response.likelihood.family.shape
            ? undefined
            : { measure: 'deviance', value: error },
      notComparable: base && difference(base, regression),
    });
    models[index].test = range(index)
      .reverse()
      .reduce<ComparedModel['test']>(
        (found, against) =>
          found ??
          (isRefusal(solutions[against]) || difference(solutions[against].regression, regression)
            ? undefined
            : nestedTest(solutions, models, against, index)),
        undefined,
      );
  });
  const intercepts = new Set(
    solutions.flatMap((solved) =>
      isRefusal(solved)
        ? []
        : solved.regression.design.columns.filter(({ piece }) => piece.term < 0).map(({ name }) => name),
    ),
  );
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
  if (
    a.response.classes?.toSorted().join() !== b.response.classes?.toSorted().join() &&
    ours.likelihood.family === theirs.likelihood.family
  )
    return { of: 'target', text: 'other classes' };
  if (ours.likelihood.family !== theirs.likelihood.family) return { of: 'family', text: 'another family' };
  if (ours.weights !== theirs.weights || ours.frequency !== theirs.frequency)
    return { of: 'weights', text: 'other weights' };
  if (haveSameRows(a.design, b.design)) return undefined;
  return {
    of: 'rows',
    text: `other rows (${formatCount(b.design.rowSet.rowCount)} against ${formatCount(a.design.rowSet.rowCount)})`,
  };
}
