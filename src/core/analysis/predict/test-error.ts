import { isRefusal } from '../../base/refusal';
import { evaluate } from '../../design/evaluate';
import { isFactor, isPresent } from '../../design/variable';
import { classify, commonestClass, isClassifier } from '../../inference/classification';
import type { NewRows } from '../../inference/predict';
import { gather, indicesWhere } from '../../linalg/codes';
import { concatenate, dot, sum } from '../../linalg/vector';
import type { Classification } from '../../report/classifier';
import type { Bounds, TestError } from '../../report/prediction';
import { inAllLayers, type Response } from '../../solve/response';
import type { Table } from '../../table/table';
import type { FittedModel } from '../fit';

/** A class that the model all but rules out costs no more than this probability does. */
const leastChance = 1e-15;

/** How well the predictions match the target, if the new rows have it. */
export function testError(
  { design, regression }: FittedModel,
  table: Table,
  predicted: NewRows,
  means: Bounds,
): TestError | undefined {
  const { atom, lessons } = design.spec.target;
  const actual = atom.sources.every((name) => table.names.includes(name))
    ? evaluate(atom, { table, stored: design.model.stored, lessons })
    : undefined;
  if (!actual || isRefusal(actual)) return undefined;
  const { response } = regression;
  const { classes, positive } = design.model;
  const places = new Map(classes?.map((name, at) => [name, response.layers ? at : Number(at === positive)]));
  const observe = (row: number): number => {
    if (means[row] === null || !isPresent(actual, row)) return NaN;
    const cell = isFactor(actual) ? actual.levels[actual.codes[row]] : actual.values[row];
    if (!classes) return Number(cell);
    // A class that training lacked is one of the rest, if there is a rest.
    return places.get(String(cell)) ?? (!response.layers && classes.length > 2 ? 0 : NaN);
  };
  if (!isClassifier(response)) return meanErrors(predicted.values, observe);
  const rows = indicesWhere(table.rowCount, (row) => Number.isFinite(observe(row)));
  if (rows.length === 0) return undefined;
  return { rows: rows.length, ...classifyNew(response, predicted, rows, Float64Array.from(rows, observe)) };
}

function meanErrors(predicted: Float64Array, observe: (row: number) => number): TestError | undefined {
  const sizes = new Float64Array(predicted.length);
  let rows = 0;
  for (let row = 0; row < predicted.length; row++) {
    const observed = observe(row);
    if (Number.isFinite(observed)) sizes[rows++] = Math.abs(observed - predicted[row]);
  }
  if (rows === 0) return undefined;
  return { rows, rootMeanSquaredError: Math.sqrt(dot(sizes, sizes) / rows), meanAbsoluteError: sum(sizes) / rows };
}

function classifyNew(
  training: Response,
  { values, predictor }: NewRows,
  rows: Uint32Array,
  labels: Float64Array,
): Classification {
  const { layers, likelihood } = training;
  const places = inAllLayers({ y: values, layers }, rows);
  const chances = gather(values, places);
  const y = layers ? concatenate(layers.map((_, index) => labels.map((label) => Number(label === index)))) : labels;
  const own = labels.map((label, row) =>
    layers ? chances[label * rows.length + row] : label ? chances[row] : 1 - chances[row],
  );
  const deviance = -2 * sum(own.map((chance) => Math.log(Math.max(chance, leastChance))));
  const scores = layers ? chances.map(Math.log) : gather(predictor, places);
  return classify({ response: { y, layers, likelihood }, predictor: scores, deviance }, commonestClass(training));
}
