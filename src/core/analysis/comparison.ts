import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import { isRefusal, type Refusal } from '../base/refusal';
import { formatCount } from '../base/wording';
import type { Design } from '../design/design';
import { allOf } from '../design/roles';
import { presenceOf } from '../design/rows/row-filter';
import type { VariableStore } from '../design/variable-store';
import { resolveModel, type ModelDesign } from '../estimators/resolve';
import { classify } from '../inference/classification';
import { pooled, weightOf } from '../inference/scored';
import { range } from '../linalg/vector';
import type { Model } from '../model/model';
import { penaltyOf } from '../model/options';
import { applyPatch } from '../model/patch';
import type { ComparedEstimate, ComparedModel, Comparison, Difference } from '../report/comparison';
import { describeFilter } from '../report/headline';
import type { DataSet } from './data-set';
import { fitOnly, statisticsOf, type BareFit } from './fit';
import { heldOutFolds } from './held-out';
import { nestedTest } from './nested-test';

const mostCoefficients = 400;

export function compareModels(
  entries: { data: DataSet | Refusal; model: Model }[],
  onCommonRows: boolean,
  checkpoint: Checkpoint,
): Comparison {
  const own = entries.map(({ data, model }) => (isRefusal(data) ? data : data.design(model)));
  const designs = own.filter((design): design is ModelDesign => !isRefusal(design));
  const shared = (store: VariableStore): ReturnType<typeof allOf> =>
    designs
      .filter((design) => design.store === store)
      .flatMap(({ unrestricted, model }) => [allOf(unrestricted), presenceOf(model.filter) ?? []].flat());
  const fits = own.map((first) =>
    fitOnly(
      isRefusal(first) || !onCommonRows ? first : resolveModel(first.store, first.model.stored, shared(first.store)),
      checkpoint,
    ),
  );
  const fitted = fits.filter((each): each is BareFit => !isRefusal(each));
  const estimates = new Map<string, ComparedEstimate[]>();
  const models = fits.map((found, index): ComparedModel => {
    const formula = entries[index].model.formula ?? '';
    if (isRefusal(found)) return { formula, error: found.error.message };
    for (const { name, estimate, estimable, unbounded } of found.fit.coefficients().slice(0, mostCoefficients))
      memoize(estimates, name, () => entries.map(() => null))[index] =
        estimable && !unbounded ? estimate : 'undetermined';
    const tests = fits.slice(0, index).flatMap((earlier, against) => {
      const test =
        isRefusal(earlier) || difference(earlier, found) ? undefined : nestedTest(earlier, found, checkpoint);
      return test ? { against, ...test } : [];
    });
    return { formula, ...describeModel(found), notComparable: difference(fitted[0], found), test: tests.at(-1) };
  });
  const intercepts = new Set(
    fitted.flatMap(({ fit }) => fit.columns.filter(({ piece }) => piece.term < 0).map(({ name }) => name)),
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

function describeModel(found: BareFit): Partial<ComparedModel> {
  const { design, fit } = found;
  const { title, labels } = fit.describe();
  const { alpha } = penaltyOf(applyPatch(design.model.stored, fit.chosen));
  const folds = heldOutFolds(found);
  const heldOut = isRefusal(folds) ? undefined : pooled(folds);
  return {
    title: [title, alpha ? `α = ${alpha}` : [], describeFilter(design.model.stored) ?? []].flat().join(', '),
    aicNote: labels.aicNote,
    rows: design.rowSet.rowCount,
    rank: fit.parameterCount,
    statistics: { ...statisticsOf(fit), heldOut: heldOut && fit.isClassifier ? classify(heldOut) : undefined },
    crossValidated:
      heldOut && Number.isFinite(heldOut.deviance) ? fit.lossPerRow?.(heldOut.deviance / weightOf(heldOut)) : undefined,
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

function difference(a: BareFit, b: BareFit): Difference | undefined {
  const ours = a.design.model;
  const theirs = b.design.model;
  if (ours.formula.target.key !== theirs.formula.target.key)
    return { of: 'target', text: `another target (${theirs.formula.target.label}, not ${ours.formula.target.label})` };
  if (
    a.fit.describe().classes?.toSorted().join() !== b.fit.describe().classes?.toSorted().join() &&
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
