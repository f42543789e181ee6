import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import { isRefusal, type Refusal } from '../base/refusal';
import { formatCount } from '../base/wording';
import { lineOf, type Design } from '../design/design';
import { allOf } from '../design/roles';
import { presenceOf } from '../design/rows/row-filter';
import { isFactor, type Variable } from '../design/variable';
import type { VariableStore } from '../design/variable-store';
import { type ModelDesign, resolveModel } from '../estimators/resolve';
import { pooled, weightOf } from '../inference/scored';
import { range } from '../linalg/vector';
import type { Model } from '../model/model';
import { penaltyOf } from '../model/options';
import { applyPatch } from '../model/patch';
import type { ComparedEstimate, ComparedModel, Comparison, Difference } from '../report/comparison';
import { describeFilter } from '../report/headline';
import { type BareFit, fitOnly } from './bare-fit';
import type { DataSet } from './data-set';
import { isQuickToHoldOut, statisticsOf } from './fit';
import { heldOutFolds, heldOutScore } from './held-out';
import { haveSameColumns, nestedTest } from './nested-test';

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
  const fits = own
    .map((each) =>
      isRefusal(each) || !onCommonRows ? each : resolveModel(each.store, each.model.stored, shared(each.store)),
    )
    .map((design) => fitOnly(design, checkpoint));
  const fitted = fits.filter((each): each is BareFit => !isRefusal(each));
  const estimates = new Map<string, ComparedEstimate[]>();
  const errors = new Map<string, (number | null)[]>();
  const models = fits.map((found, index): ComparedModel => {
    const formula = entries[index].model.formula ?? '';
    if (isRefusal(found)) return { formula, error: found.error.message };
    const listed = found.fit.coefficients().slice(found.design.hidden);
    for (const { name, estimate, estimable, unbounded, stdError } of listed.slice(0, mostCoefficients)) {
      memoize(estimates, name, () => entries.map(() => null))[index] =
        estimable && !unbounded ? estimate : 'undetermined';
      memoize(errors, name, () => entries.map(() => null))[index] = stdError;
    }
    const tests = fits.slice(0, index).flatMap((earlier, against) => {
      const test =
        isRefusal(earlier) || difference(earlier, found) ? undefined : nestedTest(earlier, found, checkpoint);
      return test ? { against, ...test } : [];
    });
    const notComparable = difference(fitted[0], found);
    return { formula, ...describeModel(found, fitted, checkpoint), notComparable, test: tests.at(-1) };
  });
  const meanings = fits.map((found) => (isRefusal(found) ? undefined : meaningsOf(found)));
  const coefficients = [...estimates].map(([name, values]) => {
    const signed = values.map((value, at) => ({ value: Number(value), meaning: meanings[at]?.get(name) }));
    const changesSign = signed.some(
      (a) => a.meaning !== undefined && signed.some((b) => a.meaning === b.meaning && a.value * b.value < 0),
    );
    return { name, estimates: values, stdErrors: errors.get(name) ?? [], changesSign };
  });
  const differInRows = designs.some((each) => each.store === designs[0].store && !haveSameRows(each, designs[0]));
  return { models, coefficients, offersCommonRows: !onCommonRows && differInRows };
}

function describeModel(found: BareFit, all: BareFit[], checkpoint: Checkpoint): Partial<ComparedModel> {
  const isAlike = all.every((other) => other.fit.statisticsBeside);
  const differs = !isAlike || all.some((other) => !haveSameColumns(other, found));
  const { design, fit } = found;
  const { title, labels } = fit.describe();
  const { alpha } = penaltyOf(applyPatch(design.model.stored, fit.chosen));
  const folds = (fit.heldOut ?? isQuickToHoldOut(found)) ? heldOutFolds(found, checkpoint) : undefined;
  const heldOut = Array.isArray(folds) ? pooled(folds) : undefined;
  return {
    title: [title, alpha ? `α = ${alpha}` : [], describeFilter(design.model.stored) ?? []].flat().join(', '),
    aicNote: labels.aicNote,
    rows: design.rowSet.rowCount,
    rank: fit.parameterCount,
    statistics: {
      ...statisticsOf(found),
      ...(differs && fit.statisticsBeside?.(isAlike)),
      heldOut: Array.isArray(folds) ? heldOutScore(found, folds) : undefined,
    },
    crossValidated:
      heldOut && Number.isFinite(heldOut.deviance) ? fit.lossPerRow?.(heldOut.deviance / weightOf(heldOut)) : undefined,
  };
}

function haveSameRows(a: Design, b: Design): boolean {
  const { rowCount } = a.rowSet;
  if (a.rowSet === b.rowSet) return true;
  return rowCount === b.rowSet.rowCount && range(rowCount).every((row) => lineOf(a, row) === lineOf(b, row));
}

function difference(a: BareFit, b: BareFit): Difference | undefined {
  const ours = a.design.model;
  const theirs = b.design.model;
  if (ours.formula.target.key !== theirs.formula.target.key)
    return { of: 'target', text: `another target (${theirs.formula.target.label}, not ${ours.formula.target.label})` };
  if (ours.likelihood.family !== theirs.likelihood.family) return { of: 'family', text: 'another family' };
  const classesOf = ({ fit }: BareFit): string | undefined => fit.describe().classes?.toSorted().join();
  if (classesOf(a) !== classesOf(b)) return { of: 'target', text: 'other classes' };
  if (ours.weights !== theirs.weights || ours.frequency !== theirs.frequency)
    return { of: 'weights', text: 'other weights' };
  const strataOf = ({ design: { columns, hidden = 0 } }: BareFit): string[] =>
    columns.slice(1, hidden).map(({ name }) => name);
  if (strataOf(a).join() !== strataOf(b).join()) return { of: 'strata', text: 'other strata' };
  const [first, second] = [a, b].map(({ design }) => formatCount(design.rowSet.rowCount));
  return haveSameRows(a.design, b.design) ? undefined : { of: 'rows', text: `other rows (${second} against ${first})` };
}

/** What each slope is measured against. Under another reference or partner, another sign is no change of mind. */
function meaningsOf({ design: { terms, model }, fit }: BareFit): Map<string, string> {
  const baseline = (variable: Variable): string =>
    isFactor(variable) ? variable.levels[model.droppedLevels.get(variable) ?? 0] : variable.atom.key;
  const meaningOf = (term: Variable[]): string => {
    const holders = terms.filter((other) => term.every((variable) => other.includes(variable)));
    return JSON.stringify([[...new Set(holders.flat().map(baseline))].sort(), fit.event, model.referenceClass]);
  };
  const slopes = fit.columns.slice(0, mostCoefficients).filter(({ piece }) => piece.term >= 0);
  return new Map(slopes.map(({ name, piece }) => [name, meaningOf(terms[piece.term])]));
}
