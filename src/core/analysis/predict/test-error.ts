import { isRefusal } from '../../base/refusal';
import { evaluate } from '../../design/evaluate';
import { isFactor, isPresent } from '../../design/variable';
import { classify, commonestClass, isClassifier } from '../../inference/classification';
import type { NewRows } from '../../inference/predict';
import { gather, indicesWhere } from '../../linalg/codes';
import { addScaled, concatenate, dot, sum } from '../../linalg/vector';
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
  const observed = new Float64Array(table.rowCount).map((_, row) => {
    if (!isPresent(actual, row)) return NaN;
    const cell = isFactor(actual) ? actual.levels[actual.codes[row]] : actual.values[row];
    if (!classes) return Number(cell);
    // A class that training lacked is one of the rest, if there is a rest.
    return places.get(String(cell)) ?? (!response.layers && classes.length > 2 ? 0 : NaN);
  });
  const rows = indicesWhere(table.rowCount, (row) => means[row] !== null && Number.isFinite(observed[row]));
  if (rows.length === 0) return undefined;
  const known = gather(observed, rows);
  if (isClassifier(response)) return { rows: rows.length, ...classifyNew(response, predicted, rows, known) };
  const errors = addScaled(known, gather(predicted.values, rows), -1);
  return {
    rows: rows.length,
    rootMeanSquaredError: Math.sqrt(dot(errors, errors) / rows.length),
    meanAbsoluteError: sum(errors.map(Math.abs)) / rows.length,
  };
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
