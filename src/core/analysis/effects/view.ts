import type { Checkpoint } from '../../base/checkpoint';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { formatNumber } from '../../base/wording';
import { Counterfactuals } from '../../inference/effects/scenarios';
import { range } from '../../linalg/vector';
import type { Effect, EffectChoice, EffectView } from '../../report/effects';
import type { Figure, Series } from '../../report/plots';
import { isNumeric } from '../../table/column';
import { columnNamed } from '../../table/table';
import type { FittedModel } from '../fit';
import { effectScale, findEffects } from './effects';
import { EffectJudge } from './judge';
import { effectNames, scenariosOf, splitting, usedExtent, withMadeFactors } from './settings';

const curvePoints = 41;
const pointsPerBar = 5;
const mostCurves = 6;

/** One column's effect for the panel. A choice that the model no longer has gives way to the first column. */
export function viewEffect(fitted: FittedModel, choice: EffectChoice, checkpoint: Checkpoint): EffectView | Refusal {
  const { design, rank } = fitted;
  const columns = effectNames(design);
  const of = columns.find((name) => name === choice.of) ?? columns.at(0);
  if (of === undefined) return refuse('empty-design', 'The model has no column whose effect could be told.');
  const by = columns.find((name) => name === choice.by && name !== of);
  const found = findEffects(fitted, { of, by }, checkpoint);
  if (isRefusal(found)) return found;
  const { effects, notices } = found;
  const layer = Math.max(0, effects.map((effect) => effect.class).indexOf(choice.class));
  const own = [of, by ?? of].every((name) => design.store.table.names.includes(name))
    ? design
    : withMadeFactors(design);
  const column = columnNamed(own.store.table, of);
  const whole = by === undefined ? undefined : splitting(own, columnNamed(own.store.table, by));
  const levels = effects[0].means?.map(({ name }) => name) ?? [];
  const view = {
    splitCount: whole?.levels.length,
    effect: effects[layer],
    scale: effectScale(fitted),
    isDate: column.type === 'date',
    notices,
    stacked: stackedChances(effects, levels, (outcome, at) => effects[outcome].means?.[at].estimate),
  };
  if (view.effect.means || !isNumeric(column)) return view;
  const split = whole && { ...whole, levels: whole.levels.slice(0, mostCurves) };
  const { low, high } = usedExtent(design, column);
  const xs = range(curvePoints).map((step) => low + ((high - low) * step) / (curvePoints - 1));
  const fit = new Counterfactuals(own, rank, fitted.fit, checkpoint);
  const estimands = fit.means(scenariosOf(column, xs, split));
  if (isRefusal(estimands)) return estimands;
  const judge = new EffectJudge(fitted, fit, of);
  const curves = (split?.levels ?? [undefined]).map((level, group) => ({
    within: level?.name,
    points: xs.map((x, at) => ({ x, ...judge.estimate(estimands[group * curvePoints + at][layer], false) })),
  }));
  const bars = split || view.isDate ? [] : range(curvePoints).filter((at) => at % pointsPerBar === 0);
  const stacked = stackedChances(
    effects,
    bars.map((at) => formatNumber(xs[at], 3)),
    (outcome, at) => judge.estimate(estimands[bars[at]][outcome], false).estimate,
  );
  return { ...view, curves, stacked };
}

const mostBars = 12;

/** With several classes, a bar of their probabilities at each of some levels or values. */
function stackedChances(
  effects: Effect[],
  names: string[],
  chanceOf: (outcome: number, at: number) => number | null | undefined,
): Figure | undefined {
  const [{ column }] = effects;
  if (effects.length < 2 || names.length === 0 || names.length > mostBars) return undefined;
  const tops = names.map(() => 0);
  const series = effects.map((effect, colour): Series => ({
    name: effect.class,
    colour,
    mark: 'bars',
    points: names.map((name, x) => {
      const y = chanceOf(colour, x) ?? 0;
      return { x, y, low: tops[x], high: (tops[x] += y), label: `${effect.class} for ${name}` };
    }),
  }));
  return { title: `Each class by ${column}`, x: { label: column, names }, y: { label: 'probability' }, series };
}
