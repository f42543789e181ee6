import type { Design } from '../design/design';
import { columnNamed, evaluate, isFactor, type Factor, type NumberVariable } from '../design/variable';
import { predictRows } from '../fit/predict';
import { gather, indicesWhere } from '../linalg/codes';
import { range } from '../linalg/vector';
import type { Checkpoint } from '../model/checkpoint';
import { isRefusal } from '../model/notice';
import { isNumeric, type Column } from '../table/column';
import { linesOfRows } from '../table/table';
import type { Fitted } from './analyze';
import { quantile, sampleRows } from './plot-sample';

/** The target against the predictors, for a number and a factor that the user can choose. */
export interface DataPlots {
  target: string;
  /** The predictors to choose from, and those chosen. */
  numbers: string[];
  factors: string[];
  number?: string;
  factor?: string;
  levelCount: number;
  boxes: Box[];
  facets: Facet[];
}

export interface Box {
  level: string;
  count: number;
  mean: number;
  /** The whiskers reach the last values within 1.5 times the box's length. */
  quartiles: [low: number, first: number, median: number, third: number, high: number];
  /** The most extreme of the values beyond them. */
  outliers: { line: number; value: number }[];
}

export interface Facet {
  level: string;
  count: number;
  points: { line: number; x: number; y: number }[];
  /** The model's prediction, with the other columns at their median or commonest value in this facet. */
  curve: { x: number; y: number }[];
}

const [mostBoxes, mostFacets, mostOutliers, curvePoints] = [30, 6, 15, 40];

export function dataPlots(
  fitted: Fitted,
  choice: { number?: string; factor?: string },
  checkpoint: Checkpoint,
): DataPlots {
  const { design, problem } = fitted;
  const { target, predictors } = design.roles;
  const factors = predictors.filter(isFactor);
  const numbers = predictors.filter(
    (variable): variable is NumberVariable => !isFactor(variable) && variable.atom.sources.length > 0,
  );
  const factor = factors.find(({ atom }) => atom.label === choice.factor) ?? factors.at(0);
  const number = numbers.find(({ atom }) => atom.label === choice.number) ?? numbers.at(0);
  const { classes } = problem.target;
  const y = isFactor(target) || classes ? problem.target.y : target.values;
  const groups = (most: number): { level: string; rows: Uint32Array }[] =>
    factor
      ? commonest(factor, most).map((level) => ({
          level: factor.levels[level],
          rows: indicesWhere(y.length, (row) => factor.codes[row] === level),
        }))
      : [{ level: '', rows: indicesWhere(y.length, () => true) }];
  return {
    target: classes ? `${target.atom.label} = ${classes[1]}` : target.atom.label,
    numbers: numbers.map(({ atom }) => atom.label),
    factors: factors.map(({ atom }) => atom.label),
    number: number?.atom.label,
    factor: factor?.atom.label,
    levelCount: factor?.levels.length ?? 0,
    boxes: factor
      ? groups(mostBoxes).map(({ level, rows }) => (checkpoint('Plotting'), boxOf(design, level, rows, y)))
      : [],
    facets: (number ? groups(mostFacets) : []).map(({ level, rows }) => {
      const [xs, ys] = [gather((number as NumberVariable).values, rows), gather(y, rows)];
      const points = sampleRows(rows.length, [xs, ys]).map((at) => ({
        line: lineOf(design, rows[at]),
        x: xs[at],
        y: ys[at],
      }));
      return { level, count: rows.length, points, curve: curveOf(fitted, number as NumberVariable, rows, checkpoint) };
    }),
  };
}

function commonest({ counts }: Factor, most: number): number[] {
  return range(counts.length)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, most)
    .sort((a, b) => a - b);
}

function lineOf({ study, frame }: Design, row: number): number {
  return linesOfRows(study.table, [frame.tableRow(row)])[0];
}

function boxOf(design: Design, level: string, rows: Uint32Array, y: Float64Array): Box {
  const sorted = gather(y, rows).sort();
  const [first, median, third] = [0.25, 0.5, 0.75].map((probability) => quantile(sorted, probability));
  const low = sorted.find((value) => value >= first - 1.5 * (third - first)) ?? first;
  const high = sorted.findLast((value) => value <= third + 1.5 * (third - first)) ?? third;
  const beyond = [...rows.filter((row) => y[row] < low || y[row] > high)].sort((a, b) => y[a] - y[b]);
  const extreme =
    beyond.length > 2 * mostOutliers ? [...beyond.slice(0, mostOutliers), ...beyond.slice(-mostOutliers)] : beyond;
  const mean = sorted.reduce((sum, value) => sum + value, 0) / rows.length;
  return {
    level,
    count: rows.length,
    mean,
    quartiles: [low, first, median, third, high],
    outliers: extreme.map((row) => ({ line: lineOf(design, row), value: y[row] })),
  };
}

/** Predicts a made-up table in which only the number's own column varies, so that its powers and interactions follow. */
function curveOf(
  { design, problem, fit }: Fitted,
  { atom }: NumberVariable,
  rows: Uint32Array,
  checkpoint: Checkpoint,
): Facet['curve'] {
  const { table } = design.study;
  const tableRows = rows.map((row) => design.frame.tableRow(row));
  const names = [
    ...new Set([...design.roles.predictors, ...design.roles.offsets].flatMap((variable) => variable.atom.sources)),
  ];
  const columns = names.map((name): Column => {
    const column = columnNamed(table, name);
    if (!isNumeric(column)) {
      const counts = new Uint32Array(column.levels.length + 1);
      for (const row of tableRows) counts[column.codes[row]]++;
      return {
        ...column,
        codes: new Uint32Array(curvePoints).fill(counts.indexOf(counts.reduce((a, b) => Math.max(a, b)))),
      };
    }
    const sorted = gather(column.values, tableRows).sort();
    const observed = (share: number): number => sorted[Math.round(share * (sorted.length - 1))];
    const sweep = (step: number): number => observed(0) + (step / (curvePoints - 1)) * (observed(1) - observed(0));
    return {
      ...column,
      values: Float64Array.from(range(curvePoints), (step) => (name === atom.sources[0] ? sweep(step) : observed(0.5))),
    };
  });
  const grid = { ...table, rowCount: curvePoints, columns, layout: { ...table.layout, names } };
  const [x, predicted] = [evaluate(atom, grid, design.model), predictRows(problem, fit, grid, undefined, checkpoint)];
  if (isRefusal(x) || isFactor(x) || isRefusal(predicted)) return [];
  const isKnown = (step: number): boolean =>
    Number.isFinite(predicted.values[step]) &&
    !predicted.unseen.has(step) &&
    (problem.alpha > 0 || !predicted.undetermined.has(step));
  return range(curvePoints)
    .filter(isKnown)
    .map((step) => ({ x: x.values[step], y: predicted.values[step] }));
}
