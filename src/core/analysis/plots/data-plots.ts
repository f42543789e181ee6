import type { Checkpoint } from '../../base/checkpoint';
import { isRefusal } from '../../base/refusal';
import { choiceName } from '../../design/columns/references';
import { lineOf, type Design } from '../../design/design';
import { evaluate } from '../../design/evaluate';
import { copyRows, withColumn } from '../../design/rows/made-up-rows';
import { evenCuts, quantilesOf } from '../../design/transforms/sample';
import { type Factor, isFactor, type NumberVariable, type Variable } from '../../design/variable';
import { meansOf } from '../../inference/scored';
import { gather, indicesWhere } from '../../linalg/codes';
import { addScaled, extentOf, mean, minus, range, sum } from '../../linalg/vector';
import type { Box, DataPlots, Facet, PlotChoice } from '../../report/plots';
import { isNumeric, withValues } from '../../table/column';
import { columnNamed } from '../../table/table';
import { usedValues } from '../effects/settings';
import type { FittedModel } from '../fit';
import { sampleRows } from './plot-sample';

const mostBoxes = 30;
const mostFacets = 6;
const mostOutliers = 15;
const curvePoints = 120;

export function dataPlots(fitted: FittedModel, choice: PlotChoice, checkpoint: Checkpoint): DataPlots {
  const { design, fit } = fitted;
  const { target, predictors } = design.roles;
  // A duration that has not ended is no value to draw.
  const axes = (fit.judge ? [] : predictors).flatMap((variable) => axisOf(design, variable) ?? []);
  const numbers = [...new Map(axes.map((axis) => [axis.atom.key, axis])).values()];
  const factors = fit.judge ? [] : predictors.filter(isFactor);
  const shares = new Map(fitted.importance()?.map(({ name, share }) => [name, share]));
  const shareOf = ({ atom }: Variable): number => shares.get(atom.sources[0]) ?? 0;
  const pick = <Kind extends Variable>(among: Kind[], wanted?: string): Kind | undefined =>
    among.find(({ atom }) => atom.label === wanted) ?? among.toSorted((a, b) => shareOf(b) - shareOf(a)).at(0);
  const factor = pick(factors, choice.factor);
  const number = pick(numbers, choice.number);
  const outcome = Math.max(0, fit.classes?.indexOf(choice.class ?? '') ?? 0);
  const scored = fit.onRows();
  const predictions = meansOf(scored)[outcome];
  const y = scored.outcomes[outcome].observed;
  const drawn = fit.classes?.[outcome];
  // Bands of the number itself would cut its curve into pieces.
  const splitter = factor?.atom.sources.some((name) => number?.atom.sources.includes(name)) ? undefined : factor;
  const groups = (factor: Factor | undefined, most: number): { level: string; rows: Uint32Array }[] =>
    factor
      ? commonest(factor, most).map((level) => ({
          level: factor.levels[level],
          rows: indicesWhere(y.length, (row) => factor.codes[row] === level),
        }))
      : [{ level: '', rows: indicesWhere(y.length, () => true) }];
  const facetOf = (along: NumberVariable, level: string, rows: Uint32Array): Facet => {
    const xs = gather(along.values, rows);
    const ys = gather(y, rows);
    const shown = sampleRows(rows.length, [xs, ys]);
    const points = shown.map((at) => ({ line: lineOf(design, rows[at]), x: xs[at], y: ys[at] }));
    const typical = rows[typicalRow(xs, gather(predictions, rows))];
    return { level, count: rows.length, points, curve: curveOf(fitted, along, rows, typical, outcome) };
  };
  const measured = !isFactor(target) && target.isTrials ? 'share of successes' : (fit.event ?? target.atom.label);
  return {
    target: drawn === undefined ? measured : `${target.atom.label} = ${drawn}`,
    class: drawn,
    numbers: numbers.map(({ atom }) => atom.label),
    factors: factors.map(({ atom }) => atom.label),
    number: number?.atom.label,
    factor: factor?.atom.label,
    dates: { x: !!number?.isDate, y: !isFactor(target) && !!target.isDate },
    levelCount: factor?.levels.length ?? 0,
    boxes: factor
      ? groups(factor, mostBoxes).map(({ level, rows }) => (checkpoint('Plotting'), boxOf(design, level, rows, y)))
      : [],
    facets: number ? groups(splitter, mostFacets).map(({ level, rows }) => facetOf(number, level, rows)) : [],
  };
}

/** What a predictor is drawn against: itself if it is one number, and else the number that its curve or steps are made from. */
function axisOf({ store, rowSet }: Design, variable: Variable): NumberVariable[] | undefined {
  const { sources } = variable.atom;
  if (!isFactor(variable) && !variable.parts && !variable.isCondition) return sources.length ? [variable] : undefined;
  if (isFactor(variable) && choiceName(variable.atom) === sources[0]) return undefined;
  return sources
    .map((name) => store.column(name))
    .flatMap((own) => {
      const used = isFactor(own) ? undefined : rowSet.restrict(own);
      return used && used.extent.finiteCount === rowSet.rowCount ? used : [];
    });
}

function commonest({ counts }: Factor, most: number): number[] {
  return range(counts.length)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, most)
    .sort((a, b) => a - b);
}

function boxOf(design: Design, level: string, rows: Uint32Array, y: Float64Array): Box {
  const sorted = gather(y, rows).sort();
  const [first, median, third] = quantilesOf({ values: sorted }, evenCuts(4));
  const low = sorted.find((value) => value >= first - 1.5 * (third - first)) ?? first;
  const high = sorted.findLast((value) => value <= third + 1.5 * (third - first)) ?? third;
  const beyond = [...rows.filter((row) => y[row] < low || y[row] > high)].sort((a, b) => y[a] - y[b]);
  const extreme =
    beyond.length > 2 * mostOutliers ? [...beyond.slice(0, mostOutliers), ...beyond.slice(-mostOutliers)] : beyond;

  return {
    level,
    count: rows.length,
    mean: mean(sorted),
    quartiles: [low, first, median, third, high],
    outliers: extreme.map((row) => ({ line: lineOf(design, row), value: y[row] })),
  };
}

/**
 * The row nearest the middle in x and in its prediction, so that its curve runs through the points.
 * Unlike medians, a real row keeps the relations among columns.
 */
function typicalRow(xs: Float64Array, predictions: Float64Array): number {
  const distances = new Float64Array(xs.length);
  for (const values of [xs, predictions]) {
    const squares = minus(values, mean(values)).map((deviation) => deviation ** 2);
    addScaled(distances, squares, 1 / (sum(squares) || 1));
  }
  return distances.indexOf(distances.reduce((a, b) => Math.min(a, b)));
}

/** Predicts a made-up table in which only the number's own column varies, so that its powers and interactions follow. */
function curveOf(
  { design, fit }: FittedModel,
  { atom, lessons }: NumberVariable,
  rows: Uint32Array,
  typical: number,
  outcome: number,
): Facet['curve'] {
  const copies = copyRows(design, new Uint32Array(curvePoints).fill(design.rowSet.tableRow(typical)));
  const column = atom.sources.map((name) => columnNamed(design.store.table, name)).find(isNumeric);
  if (!column) return [];
  const { low, high } = extentOf(gather(usedValues(design, column), rows));
  const steps = Float64Array.from(range(curvePoints), (step) => low + (step / (curvePoints - 1)) * (high - low));
  const grid = withColumn(copies, withValues(column, steps));
  const x = evaluate(atom, { table: grid, stored: design.model.stored, lessons });
  const predicted = fit.predict(grid);
  if (isRefusal(x) || isFactor(x) || isRefusal(predicted)) return [];
  const isKnown = (step: number): boolean =>
    Number.isFinite(predicted.means[0][step]) &&
    !predicted.unseen.has(step) &&
    (fit.settlesUndetermined || !predicted.undetermined.has(step));
  return range(curvePoints)
    .filter(isKnown)
    .map((step) => ({ x: x.values[step], y: predicted.means[outcome][step] }));
}
