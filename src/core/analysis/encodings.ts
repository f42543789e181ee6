import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import { formatCount, formatNumber } from '../base/wording';
import type { DesignColumn } from '../design/columns';
import { buildDesign, type Design } from '../design/design';
import { reducedFactors, splitTerms } from '../design/pieces';
import { choiceName } from '../design/references';
import { isFactor, type Factor } from '../design/variable';
import { addScaled, largest, minus, range } from '../linalg/vector';
import { applyPatch, columnsPatch, type Patch } from '../model/patch';
import type { Encodings, Variant } from '../report/encodings';
import { fittedValues } from '../solve/solution';
import { modelTitle, type FittedModel } from './fit';
import { decideAndSolve } from './solve';

const mostCombinations = 64;
const mostVariants = 500;
const namesShown = 100;

/** Fits the model with all levels kept and with each choice of dropped levels, at the same α. */
export function compareEncodings(
  { design, regression, search, report }: FittedModel,
  checkpoint: Checkpoint,
): Encodings | Refusal {
  const factors = droppableFactors(design);
  const current = factors.map((factor) => design.model.droppedLevels.get(factor) ?? 0);
  const choices = droppedChoices(factors, current);
  const base = { ...report.model, solver: undefined };
  // Each variant is fitted at one α, so adopting it keeps that α.
  const shared: Patch = { omit: null, ...(search && { penalty: { alpha: regression.alpha } }) };
  const plans: Pick<Variant, 'title' | 'patch'>[] = [
    { title: 'All levels', patch: { coding: 'one-hot', ...shared } },
    ...choices.slice(0, mostVariants).map((dropped) => {
      const changed =
        factors.length > 3 ? range(factors.length).filter((at) => dropped[at] !== current[at]) : range(factors.length);
      const references = columnsPatch(
        design.model.stored,
        factors.map(({ levels }, at) => [referenceKey(factors, at), { reference: levels[dropped[at]] }]),
      );
      return {
        title: `Drop ${changed.map((at) => `${factors[at].atom.label}[${factors[at].levels[dropped[at]]}]`).join(', ') || 'the reference levels'}`,
        patch: { coding: 'treatment', ...shared, ...references } satisfies Patch,
      };
    }),
  ];

  const variants: Variant[] = [];
  let names: string[] = [];
  let bounds: { first: Float64Array; low: Float64Array; high: Float64Array } | undefined;
  for (const [index, plan] of plans.entries()) {
    const progress: Checkpoint = () => checkpoint('Comparing encodings', index / plans.length);
    const variant = decideAndSolve(buildDesign(design.store, applyPatch(base, plan.patch)), progress);
    if (isRefusal(variant)) return variant;
    const { columns } = variant.regression.design;
    const fitted = fittedValues(variant.regression, variant.solution);
    if (!bounds) names = columns.slice(0, namesShown).map(nameWithAllLevels);
    const { first, low, high } = (bounds ??= { first: fitted, low: fitted.slice(), high: fitted.slice() });
    for (let row = 0; row < fitted.length; row++) {
      low[row] = Math.min(low[row], fitted[row]);
      high[row] = Math.max(high[row], fitted[row]);
    }
    const estimates = new Map(
      columns
        .slice(0, 2 * namesShown)
        .map((column, at) => [nameWithAllLevels(column), variant.solution.coefficients[at]]),
    );
    variants.push({
      ...plan,
      isCurrent: design.model.coding !== 'sum' && haveSameColumns(columns, design.columns),
      estimates: names.map((name) => estimates.get(name) ?? null),
      predictionShift: largest(addScaled(fitted.slice(), first, -1)),
    });
  }

  const shift = bounds ? largest(addScaled(bounds.high, bounds.low, -1)) : 0;
  const title = modelTitle(design.model);
  const count = `${choices.length > mostVariants ? 'the first' : 'all'} ${formatCount(variants.length)} encodings`;
  let verdict = `${title}: one prediction moves by up to ${formatNumber(shift, 3)} across ${count}; keep all levels.`;
  const samePredictions =
    shift <= 1e-7 * largest(minus(regression.response.y, regression.response.blocks.centred.shift));
  if (samePredictions) verdict = `${title}: predictions are the same under ${count}.`;
  if (factors.length === 0) verdict = 'The model has no level to drop, so there is only one encoding.';
  return {
    verdict,
    samePredictions,
    maxPredictionShift: shift,
    names,
    hasIntercept: design.model.formula.intercept,
    variants,
  };
}

/** Without an intercept, the first factor keeps all its levels under any coding. */
function droppableFactors({ terms, roles, model }: Design): Factor[] {
  const pieces = splitTerms(terms, model.formula.intercept, 'treatment');
  return reducedFactors(pieces, roles.predictors.filter(isFactor)).filter(({ levels }) => levels.length > 1);
}

function haveSameColumns(a: DesignColumn[], b: DesignColumn[]): boolean {
  return a.length === b.length && a.every((column, at) => nameWithAllLevels(column) === nameWithAllLevels(b[at]));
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

function nameWithAllLevels({ piece, levels }: DesignColumn): string {
  const parts = piece.variables.map(
    (variable) =>
      variable.atom.label + (isFactor(variable) ? `[${variable.levels[levels[piece.factors.indexOf(variable)]]}]` : ''),
  );
  return parts.join(':') || 'Intercept';
}
