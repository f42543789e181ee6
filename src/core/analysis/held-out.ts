import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal, refuse } from '../base/refusal';
import { plural } from '../base/wording';
import { classIndices } from '../design/classes';
import type { Design } from '../design/design';
import { copyRows } from '../design/rows/made-up-rows';
import { presenceIn } from '../design/rows/row-filter';
import { isPresent, type NumberVariable, trialsOf } from '../design/variable';
import { resolveModel } from '../estimators/resolve';
import { classifyFolds } from '../inference/classification';
import type { Fit, PredictedRows } from '../inference/fit';
import { meansOf, pooled, type Scored, weightOf } from '../inference/scored';
import { describeSplit, type Split, splitOf } from '../inference/split';
import { gather, indicesWhere } from '../linalg/codes';
import { addScaled, dot, finiteOrNull, mean, minus, product, sum } from '../linalg/vector';
import type { HeldOut } from '../report/fit';
import { type BareFit, fitEstimates } from './bare-fit';

/** Rows that a model was not fitted on, with what it makes of them. */
export interface HeldOutFold extends Scored {
  /** Of the table. */
  rows: Uint32Array;
  /** The mean of the rows that it was fitted on. */
  usual: number;
  /** Where levels are pooled: how many of the rows are of a group that it has not seen. */
  inNewGroups?: number;
  /** How many further rows are of a class that it has not seen. */
  inNewClasses?: number;
}

/** The rows that a model's split holds out, fold by fold, or why there are none. */
export function heldOutFolds(fitted: BareFit, checkpoint: Checkpoint): HeldOutFold[] | Refusal {
  const { design, fit } = fitted;
  const { rowSet, store, model } = design;
  const split = model.filter.heldOut ? undefined : splitOf(design);
  if (isRefusal(split)) return split;
  const inTable = (rows: Uint32Array): Uint32Array => (rowSet.rows ? gather(rowSet.rows, rows) : rows);
  const quick = split && fit.heldOut?.(split);
  // Fewer rows could suit another family, as a count does that is then only 0 and 1.
  const stored = { ...model.stored, family: model.likelihood.family.name };
  const folds = split?.map(({ train, test }, at): HeldOutFold | Refusal => {
    checkpoint('Cross-validating', at / split.length);
    if (quick) return { ...quick[at], rows: inTable(test), usual: meanOf(fit.onRows(), train) };
    const training = presenceIn(inTable(train), store.table.rowCount);
    const refit = fitEstimates(resolveModel(store, stored, [training]), checkpoint);
    if (!isRefusal(refit)) return scoreRows(refit, inTable(test), fit.classes);
    return { error: { ...refit.error, message: `Without the rows of one fold: ${refit.error.message}` } };
  }) ?? [scoreRows(fitted, model.filter.heldOut as Uint32Array)];
  const scored = folds.filter((fold): fold is HeldOutFold => !isRefusal(fold) && fold.rows.length > 0);
  return (
    folds.find(isRefusal) ??
    (scored.length ? scored : refuse('no-complete-rows', 'No held-out row has all that a score needs.'))
  );
}

function meanOf({ outcomes: [{ observed }], weights }: Scored, rows?: Uint32Array): number {
  return rows ? mean(gather(observed, rows), weights && gather(weights, rows)) : mean(observed, weights);
}

/** Some rows of the table that the fit has not seen. Those with a gap that it cannot fill have no score. */
function scoreRows({ design, fit }: BareFit, wanted: Uint32Array, classes = fit.classes): HeldOutFold | Refusal {
  const own = fit.predict(copyRows(design, wanted));
  if (isRefusal(own)) return own;
  // Earlier rows may lack a class of the whole fit, and then give it no chance.
  const means = classes?.map((name) => own.means[fit.classes?.indexOf(name) ?? -1] ?? own.means[0].map((p) => 0 * p));
  const predicted = means ? { ...own, means, predictors: means.map((chances) => chances.map(Math.log)) } : own;
  const { target, weights, frequency } = design.unrestricted;
  const choices = { ...design.model, classes: classes ?? design.model.classes };
  const observed = gather(choices.classes ? classIndices(choices, target) : (target as NumberVariable).values, wanted);
  const factors = [weights, frequency, trialsOf(target)].flatMap((each) => (each ? [gather(each.values, wanted)] : []));
  const weight = factors.length ? factors.reduce((a, b) => product(a, b)) : undefined;
  const usable = indicesWhere(
    wanted.length,
    (at) => isPresent(target, wanted[at]) && Number.isFinite(predicted.means[0][at]) && (!weight || weight[at] > 0),
  );
  const kept = usable.filter((at) => Number.isFinite(observed[at]));
  const missed = usable.filter((at) => fit.isClassifier && Number.isNaN(observed[at]));
  return {
    ...scoredFrom(fit, predicted, kept, gather(observed, kept), weight && gather(weight, kept)),
    missed: weight ? sum(gather(weight, missed)) : missed.length,
    rows: gather(wanted, kept),
    usual: meanOf(fit.onRows()),
    inNewGroups: predicted.averaged?.size,
    inNewClasses: missed.length,
  };
}

/** A class that the model all but rules out costs no more than this probability does. */
const leastChance = 1e-15;

/** Some predicted rows beside their target, which for classes is each row's place among them. */
export function scoredFrom(
  fit: Fit,
  { means, predictors }: PredictedRows,
  rows: Uint32Array,
  known: Float64Array,
  weights?: Float64Array,
): Scored {
  const isSeveral = means.length > 1;
  const outcomes = predictors.map((predictor, index) => ({
    observed: isSeveral ? known.map((label) => Number(label === index)) : known,
    predictor: gather(predictor, rows),
  }));
  const deviances = known.map((value, at) => {
    const own = means[isSeveral ? value : 0][rows[at]];
    return fit.isClassifier
      ? -2 * Math.log(Math.max(isSeveral || value ? own : 1 - own, leastChance))
      : fit.likelihood.family.deviance(value, own);
  });
  return { outcomes, link: fit.onRows().link, weights, deviance: sum(product(deviances, weights)) };
}

export function errorsOfMeans(scored: Scored): Required<Pick<HeldOut, 'rootMeanSquaredError' | 'meanAbsoluteError'>> {
  const errors = addScaled(meansOf(scored)[0], scored.outcomes[0].observed, -1);
  return {
    rootMeanSquaredError: Math.sqrt(dot(errors, errors, scored.weights) / weightOf(scored)),
    meanAbsoluteError: mean(errors.map(Math.abs), scored.weights),
  };
}

/** A group with all the rows of a class stays in training, so the score says nothing of it. */
function neverHeldOut(design: Design, scoredRows: number): string {
  const { model, rowSet } = design;
  if (model.foldsBy === null || model.filter.heldOut || scoredRows === rowSet.rowCount) return '';
  const kept = rowSet.rowCount - sum((splitOf(design) as Split).map(({ test }) => test.length));
  return kept ? `, except ${plural(kept, 'row')} whose ${model.foldsBy} has all of a class` : '';
}

/** So small a share of known or of new groups does not name the score. */
const fewRows = 0.1;

export function heldOutScore({ design, fit }: BareFit, folds: HeldOutFold[]): HeldOut {
  const all = pooled(folds);
  const rows = sum(folds.map((fold) => fold.rows.length));
  const newShare = sum(folds.map(({ inNewGroups = NaN }) => inNewGroups)) / rows;
  const groups = newShare < fewRows ? 'known' : newShare > 1 - fewRows ? 'new' : 'known and new';
  const whom = Number.isNaN(newShare) ? '' : `, for ${groups} groups`;
  const missed = sum(folds.map(({ inNewClasses = 0 }) => inNewClasses));
  const misses = missed ? `, with ${plural(missed, 'row')} of a class that training lacked counted as wrong` : '';
  const about = { rows: rows + missed, split: describeSplit(design) + whom + neverHeldOut(design, rows) + misses };
  const predicted = folds.map((fold) => ({ rows: fold.rows, predictor: fold.outcomes[0].predictor }));
  if (fit.judge) return { ...about, ...fit.judge(predicted) };
  if (fit.isClassifier) return { ...about, ...classifyFolds(folds, design.model.stored.threshold) };
  const errors = errorsOfMeans(all);
  const guessed = folds.map(({ outcomes: [{ observed }], usual, weights }) =>
    dot(minus(observed, usual), minus(observed, usual), weights),
  );
  const rSquared = finiteOrNull(1 - (errors.rootMeanSquaredError ** 2 * weightOf(all)) / sum(guessed));
  return { ...about, ...errors, rSquared };
}
