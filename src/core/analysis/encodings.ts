import type { Checkpoint } from '../base/checkpoint';
import { type Fix, isRefusal, type Refusal } from '../base/refusal';
import { formatCount, formatNumber, listOf } from '../base/wording';
import { nameWithAllLevels } from '../design/columns/columns';
import { reducedFactors, splitTerms } from '../design/columns/pieces';
import { choiceName, isSumCoded } from '../design/columns/references';
import { formulaPatch, isPoolable, ownTerm, poolFix } from '../design/common-fixes';
import type { Design } from '../design/design';
import { type Factor, isFactor, type Variable } from '../design/variable';
import { resolveModel } from '../estimators/resolve';
import { withRandom } from '../formula/edit';
import { meansOf } from '../inference/scored';
import { addScaled, concatenate, largest, mean, minus, range } from '../linalg/vector';
import { applyPatch, columnsPatch, type Patch } from '../model/patch';
import type { Encodings, Variant } from '../report/encodings';
import { type BareFit, fitEstimates } from './bare-fit';
import type { FittedModel } from './fit';

const mostCombinations = 64;
const mostVariants = 500;
const namesShown = 100;
/** Predictions that differ by less than this share of the target's spread differ by the solver's tolerance alone. */
const sameWithin = 1e-7;

/** Fits the model with all levels kept and with each choice of dropped levels, at the same α. */
export function compareEncodings({ design, fit, report }: FittedModel, checkpoint: Checkpoint): Encodings | Refusal {
  const factors = droppableFactors(design);
  const current = factors.map((factor) => design.model.droppedLevels.get(factor) ?? 0);
  const choices = droppedChoices(factors, current);
  const keys = factors.map((_, at) => referenceKey(factors, at));
  const base = { ...report.model, solver: undefined };
  // Each variant is fitted at one α, so adopting it keeps that α.
  const shared: Patch = { omit: null, ...fit.chosen };
  const fitPatched = (patch: Patch, progress: Checkpoint): BareFit | Refusal =>
    fitEstimates(resolveModel(design.store, applyPatch(base, patch)), progress);
  const allLevels: Patch = { coding: 'one-hot', ...shared };
  const whole = fitPatched(allLevels, checkpoint);
  if (isRefusal(whole)) return whole;
  const first = encodedOf(whole);
  const names = first.names.slice(0, namesShown);
  const ownNames = design.model.coding === 'sum' ? [] : encodedOf({ design, fit }).names;
  const low = first.fitted.slice();
  const high = first.fitted.slice();
  const [{ observed }] = fit.onRows().outcomes;
  const noise = sameWithin * largest(minus(observed, mean(observed)));
  const shiftOf = (a: Float64Array, b: Float64Array): number => {
    const shift = largest(addScaled(a.slice(), b, -1));
    return shift > noise ? shift : 0;
  };
  const variantOf = (title: string, patch: Patch, { names: own, estimates, fitted }: Encoded): Variant => {
    const byName = new Map(own.slice(0, 2 * namesShown).map((name, at) => [name, estimates[at]]));
    return {
      title,
      patch,
      isCurrent: own.length === ownNames.length && own.every((name, at) => name === ownNames[at]),
      estimates: names.map((name) => byName.get(name) ?? null),
      predictionShift: shiftOf(fitted, first.fitted),
    };
  };

  const describe = (title: string, patch: Patch, encoded: Encoded): Variant => {
    encoded.fitted.forEach((value, row) => {
      low[row] = Math.min(low[row], value);
      high[row] = Math.max(high[row], value);
    });
    return variantOf(title, patch, encoded);
  };

  const variants = [describe('All levels', allLevels, first)];
  const alternatives = whole.fit.alternatives?.() ?? [];
  for (const { title, model, patch, isCurrent, isOffered } of alternatives) {
    const found = fitEstimates({ ...whole.design, model }, checkpoint);
    if (isRefusal(found)) return found;
    const variant = describe(`All levels, ${title}`, { ...allLevels, ...patch }, encodedOf(found));
    if (!isCurrent) variants.push({ ...variant, isOffered });
  }
  const withinWhole = holdingAtZero(whole, first.names);
  for (const dropped of choices.slice(0, mostVariants)) {
    const progress: Checkpoint = () =>
      checkpoint('Comparing encodings', variants.length / (1 + Math.min(choices.length, mostVariants)));
    progress('');
    const references = columnsPatch(
      design.model.stored,
      factors.map(({ levels }, at) => [keys[at], { reference: levels[dropped[at]] }]),
    );
    const patch: Patch = { coding: 'treatment', ...shared, ...references };
    const found = withinWhole?.(dropped) ?? fitPatched(patch, progress);
    if (isRefusal(found)) return found;
    const changed = range(factors.length).filter((at) => factors.length <= 3 || dropped[at] !== current[at]);
    const levels = changed.map((at) => `${factors[at].atom.label}[${factors[at].levels[dropped[at]]}]`);
    variants.push(
      describe(`Drop ${levels.join(', ') || 'the reference levels'}`, patch, 'fit' in found ? encodedOf(found) : found),
    );
  }

  const shift = shiftOf(high, low);
  const { title } = fit.describe();
  const count = `${choices.length > mostVariants ? 'the first' : 'all'} ${formatCount(variants.length)} encodings`;
  let verdict = `${title}: one prediction moves by up to ${formatNumber(shift, 3)} across ${count}; keep all levels${alternatives.length ? ' and all classes' : ''}.`;
  const samePredictions = shift === 0;
  if (samePredictions) verdict = `${title}: predictions are the same under ${count}.`;
  if (variants.length === 1) verdict = 'The model has no level to drop.';
  const omitted = design.omitted.map(({ name }) => name);
  const ownShift = omitted.length ? shiftOf(concatenate(meansOf(fit.onRows())), first.fitted) : 0;
  if (ownShift > 0)
    verdict += ` This model is none of them: it omits ${listOf(omitted, 3)}, and its predictions differ by up to ${formatNumber(ownShift, 3)}.`;
  const other = otherPooling(design);
  const pooled = other && fitPatched({ ...allLevels, ...other.patch }, checkpoint);
  const pooling =
    pooled && !isRefusal(pooled)
      ? { ...variantOf(other.title, other.patch, encodedOf(pooled)), isCurrent: false }
      : undefined;
  const hasIntercept = !design.hidden && design.columns[0].piece.term < 0;
  return { verdict, pooling, samePredictions, maxPredictionShift: shift, names, hasIntercept, variants };
}

/** One encoding's fit. Its columns are named as they are with all levels. */
interface Encoded {
  names: string[];
  estimates: ArrayLike<number>;
  fitted: Float64Array;
}

function encodedOf({ fit, design: { hidden } }: { design: Design; fit: BareFit['fit'] }): Encoded {
  const pooled = fit.levelEffects?.() ?? [];
  return {
    names: [...fit.columns.slice(hidden).map(nameWithAllLevels), ...pooled.map(([name]) => name)],
    estimates: [...fit.estimates.subarray(hidden), ...pooled.map(([, estimate]) => estimate)],
    fitted: concatenate(meansOf(fit.onRows())),
  };
}

/** Pooling the category of most levels or, where one is pooled, giving each of its levels a coefficient. */
function otherPooling(design: Design): Fix | undefined {
  const { model, roles, store } = design;
  const [first, ...others] = model.formula.random ?? [];
  if (first) {
    if (first.group.length > 1 || first.slopes.length > 0) return undefined;
    const [name] = first.group[0].sources;
    const patch = formulaPatch(model, (all) => ({
      ...withRandom(all, others),
      terms: [...all.terms, [ownTerm(store, name)]],
    }));
    return { title: `Do not pool ${name}`, patch };
  }
  const most = roles.predictors
    .filter(isFactor)
    .filter((factor) => isPoolable(design, factor))
    .sort((a, b) => b.levels.length - a.levels.length)
    .at(0);
  return most && poolFix(model, most.atom.sources[0]);
}

/** Under ridge, to drop a level is to hold its coefficients at zero, unless the coding brings columns of its own. */
function holdingAtZero(
  { design, fit }: BareFit,
  names: string[],
): ((dropped: number[]) => Encoded | undefined) | undefined {
  const { terms, columns, model } = design;
  const pieces = splitTerms(terms, model.formula.intercept, 'treatment').filter(({ term }) => term >= 0);
  const isSubset =
    pieces.length === terms.length && pieces.every(({ variables }, term) => variables.length === terms[term].length);
  const restricted = isSubset && !design.roles.predictors.some(hasOwnSumCoding) && fit.restricted?.();
  if (!restricted) return undefined;
  const factors = droppableFactors(design);
  return (dropped) => {
    const levelOf = new Map(factors.map((factor, at) => [factor, dropped[at]]));
    const isHeld = columns.map(({ piece, levels }) =>
      piece.factors.some(
        (factor, at) =>
          !pieces[piece.term].full.includes(factor) &&
          levels[at] === (levelOf.get(factor) ?? model.droppedLevels.get(factor)),
      ),
    );
    const held = range(columns.length).filter((column) => isHeld[column]);
    const found = restricted(held);
    const isFree = (_: unknown, column: number): boolean => !isHeld[column];
    if (!found) return undefined;
    return { names: names.filter(isFree), estimates: found.estimates.filter(isFree), fitted: concatenate(found.means) };
  };
}

/** Without an intercept, the first factor keeps all its levels under any coding. */
function droppableFactors({ terms, roles, model }: Design): Factor[] {
  const pieces = splitTerms(terms, model.formula.intercept, 'treatment');
  return reducedFactors(pieces, roles.predictors.filter(isFactor)).filter(
    (factor) => factor.levels.length > 1 && !hasOwnSumCoding(factor),
  );
}

function hasOwnSumCoding(variable: Variable): boolean {
  return isFactor(variable) && isSumCoded(variable, 'treatment');
}

/** Two factors made from one column each need a reference under their own name. */
function referenceKey(factors: Factor[], at: number): string {
  const name = choiceName(factors[at].atom);
  return factors.filter(({ atom }) => choiceName(atom) === name).length > 1 ? factors[at].atom.label : name;
}

/** Every combination of levels or, when those are too many, one factor at a time. */
function droppedChoices(factors: Factor[], current: number[]): number[][] {
  if (factors.length === 0) return [];
  if (factors.reduce((count, { levels }) => count * levels.length, 1) <= mostCombinations) {
    return factors.reduce<number[][]>(
      (choices, { levels }) => choices.flatMap((choice) => range(levels.length).map((level) => [...choice, level])),
      [[]],
    );
  }
  const others = factors.flatMap(({ levels }, at) =>
    range(Math.min(levels.length, mostVariants + 1))
      .filter((level) => level !== current[at])
      .map((level) => current.with(at, level)),
  );
  return [current, ...others];
}
