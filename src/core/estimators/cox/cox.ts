import { once } from '../../base/memoize';
import type { Notice } from '../../base/notice';
import { isRefusal, refuse } from '../../base/refusal';
import { formatNumber, listOf, pIs } from '../../base/wording';
import { factsOf } from '../../design/classes';
import { labelOf } from '../../design/columns/columns';
import { formulaPatch } from '../../design/common-fixes';
import { quantilesOf } from '../../design/transforms/sample';
import { type Factor, isFactor, sourcesOf } from '../../design/variable';
import { coxFamily } from '../../family/durations';
import { type Atom, keyOf, parseAtom } from '../../formula/atom';
import { childrenOf } from '../../formula/syntax';
import { termKey } from '../../formula/terms';
import { indicesWhere, oneGroup } from '../../linalg/codes';
import { gramColumn } from '../../linalg/gram';
import { addScaled, countBelow, extentOf, mean, product, sum } from '../../linalg/vector';
import { whyNotLikelihood } from '../common-obstacles';
import type { Estimator } from '../estimator';
import { type Drift, driftingTerm, likelihoodFit } from '../likelihood/likelihood-fit';
import { maximize, type Maximum, predictorOf, withBaseline } from '../likelihood/maximum';
import { applyPredictor } from '../new-rows';
import { Baseline, followUps, survivalCurves } from './baseline';
import { CoxPoint } from './partial-likelihood';
import { concordanceOf, RiskSets } from './risk-sets';
import { checkSpells, eventOf, isStrata, spellsOf } from './spells';

/** Effects are withheld where the chance of lasting, on average, is in doubt by more. */
const mostAtStake = 0.01;

/** Proportional hazards (Cox 1972). Its outcome is the chance of lasting past the horizon. */
export const cox: Estimator = {
  name: 'cox',
  applies: ({ likelihood }) => likelihood.family === coxFamily,
  whyNot: whyNotLikelihood,
  design: (store, resolved) => withBaseline(store, resolved, isStrata),
  fit(posed) {
    const { design, checkpoint } = posed;
    const event = eventOf(design);
    if (isRefusal(event)) return event;
    const spells = spellsOf(design, event.value);
    const refusal = checkSpells(design, spells, event.name);
    if (refusal) return refusal;
    const sets = new RiskSets(spells);
    const maximum = maximize(posed, {
      ownStart: new Float64Array(),
      pointAt: (matrix, working) =>
        new CoxPoint(sets, matrix, predictorOf(design, matrix.columns, working), checkpoint),
      scoresAt: (point) => ({ columns: point.rowScores(), scores: new Float64Array(spells.stops.length).fill(1) }),
      isUncorrected: true,
    });
    if (isRefusal(maximum)) return maximum;
    const common = likelihoodFit(maximum);
    const { model, roles } = design;
    const { link } = model.likelihood;
    const horizon =
      model.stored.horizon ?? quantilesOf({ values: spells.stops, frequencies: spells.frequencies }, [0.5])[0];
    const ends = followUps(spells);
    const longest = extentOf(ends).high;
    // A fit without errors serves a fold, which may lack the longest rows. Its concordance needs no horizon.
    if (horizon > longest && model.errors) {
      const message = `No row is followed past ${formatNumber(longest)}, so the data say nothing of ${horizon}.`;
      return refuse('outside-data', message, {
        fixes: [{ title: 'Use the median duration', patch: { horizon: null } }],
      });
    }
    const predictor = once(() => predictorOf(design, design.columns, maximum.estimates));
    const baseline = new Baseline(sets, maximum, horizon);
    const ownEffects = (): Float64Array => baseline.logsOf(spells.strata.codes);
    // Past its last row a stratum's curve may fall to 0, which would take so much off an average.
    const hasEffects = once(() => {
      const isShort = (row: number): boolean => ends[spells.strata.codes[row]] < horizon;
      const atStake = ownEffects().map((own, row) => (isShort(row) ? link.mean(own + predictor()[row]) : 0));
      return mean(atStake, spells.frequencies) <= mostAtStake;
    });
    const events = sum(sets.counts);
    const strata = roles.predictors.find((each): each is Factor => isStrata([each.atom]));
    return {
      ...common,
      lossPerRow: undefined,
      event: `lasting past ${formatNumber(horizon)}`,
      statistics: once(() => ({
        ...common.statistics(),
        bic: maximum.point.deviance + Math.log(events) * common.parameterCount,
        events,
        concordance: concordanceOf([{ sets, risks: predictor() }]),
      })),
      judge(folds) {
        const setsOf = (rows: Uint32Array): RiskSets => new RiskSets(spellsOf(design, event.value, rows));
        return {
          concordance: concordanceOf(folds.map((fold) => ({ sets: setsOf(fold.rows), risks: fold.predictor }))),
        };
      },
      describe: () => ({
        ...common.describe(),
        details: event.name === '1' ? [] : [`ended if ${event.name}`],
        objective: "−2 log of the partial likelihood, with Efron's ties",
        horizon,
        event: event.name,
      }),
      predictorInWords: () => 'the log hazard',
      notices: () => [
        ...common.notices(),
        ...(strata ? shortStrata(strata, ends, horizon, hasEffects()) : []),
        ...driftingHazards(maximum, sets),
      ],
      figures: () => survivalCurves(design, spells, baseline, predictor()),
      onRows: once(() => ({
        outcomes: [{ observed: spells.stops.map(() => NaN), predictor: addScaled(ownEffects(), predictor()) }],
        link,
        weights: spells.weights,
        deviance: maximum.point.deviance,
      })),
      predict(table) {
        const rows = applyPredictor(posed, maximum.estimates, table);
        if (isRefusal(rows)) return rows;
        const { codes } = strata ? (rows.twins.get(strata.atom.key)?.variable as Factor) : oneGroup(table.rowCount);
        const unfollowed = indicesWhere(codes.length, (row) => ends[codes[row]] < horizon);
        const whole = addScaled(baseline.logsOf(codes), rows.predictor);
        return {
          ...rows,
          undetermined: new Set([...rows.undetermined, ...unfollowed]),
          whyUndetermined: unfollowed.length
            ? `none of that stratum is followed to ${formatNumber(horizon)}`
            : rows.whyUndetermined,
          means: [whole.map((each) => link.mean(each))],
          predictors: [whole],
          medians: () => rows.predictor.map((each, row) => baseline.medianOf(codes[row], each)),
        };
      },
      averaging: {
        ...common.averaging,
        ownEffects: () => (hasEffects() ? ownEffects() : ownEffects().fill(NaN)),
        variance: (gradient, byRow) => baseline.varianceOf(gradient, byRow),
      },
    };
  },
};

function shortStrata({ atom, levels }: Factor, ends: Float64Array, horizon: number, hasEffects: boolean): Notice[] {
  const short = levels.filter((_, stratum) => ends[stratum] < horizon);
  if (short.length === 0) return [];
  const shortest = extentOf(ends).low;
  const effects = hasEffects ? 'effects take them to have no later event' : 'effects get no number';
  const message = `Where ${atom.label} is ${listOf(short, 3)}, no row is followed to the horizon of ${formatNumber(horizon)}. Such rows get no prediction, and ${effects}. The coefficients hold.`;
  const fixes =
    shortest > 0 ? [{ title: `Use a horizon of ${formatNumber(shortest)}`, patch: { horizon: shortest } }] : [];
  return [{ code: 'outside-data', message, sources: atom.sources, fixes }];
}

/** As R's cox.zph: each coefficient may drift along the Kaplan-Meier curve of all rows. */
function driftingHazards(maximum: Maximum<CoxPoint>, sets: RiskSets): Notice[] {
  const { point, design } = maximum;
  const find = (): Drift => {
    const { spells } = sets;
    const all = spells.strata.size > 1 ? new RiskSets({ ...spells, strata: oneGroup(spells.stops.length) }) : sets;
    const lasting = all.lasting();
    const emphasis = sets.times.map((time) => 1 - (lasting[countBelow(all.times, time) - 1] ?? 1));
    const across = point.curvatureUnder(emphasis);
    return {
      score: point.scoreUnder(emphasis),
      own: point.curvatureUnder(product(emphasis, emphasis)),
      across: (column) => gramColumn(across, column),
    };
  };
  const found = driftingTerm(maximum, find);
  if (!found) return [];
  const [variable, other] = found.variables;
  const { key, label } = variable.atom;
  const levels = isFactor(variable) || factsOf(variable).distinct <= 10 ? key : `qcut(${key}, 4)`;
  const patch = formulaPatch(design.model, (all) => {
    const earlier = all.terms.filter(isStrata).flatMap(([atom]) => childrenOf(atom.expression).map(keyOf));
    const rest = all.terms.filter((term) => !isStrata(term) && termKey(term) !== key);
    const atom = parseAtom(`strata(${[...earlier, levels].join(', ')})`, design.model.scope) as Atom;
    return { ...all, terms: [...rest, [atom]] };
  });
  const isMendable =
    !other &&
    !variable.atom.marksFill &&
    !(!isFactor(variable) && variable.parts) &&
    design.terms.some((term) => !term.includes(variable) && !isStrata([term[0].atom]));
  const message = `The hazard ratio of ${labelOf(found.variables)} changes over time (${pIs(found.pValue)}), so its one figure is only an average. Plots shows how. As strata it is still adjusted for, and needs no ratio.`;
  const fixes = isMendable ? [{ title: `Stratify by ${label}`, patch }] : [];
  return [{ code: 'hazards-not-proportional', message, sources: sourcesOf(found.variables), fixes }];
}
