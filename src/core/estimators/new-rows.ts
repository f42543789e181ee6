import { isRefusal, type Refusal } from '../base/refusal';
import { type AppliedDesign, applyDesign, type Twins } from '../design/apply';
import type { CrossedFactor } from '../design/columns/crossed';
import type { Applied } from '../design/spec';
import type { Factor } from '../design/variable';
import type { PredictedRows } from '../inference/fit';
import { undeterminedRows } from '../inference/predict';
import { byLayer, layerCount } from '../linalg/block-matrix';
import { multiplyInto } from '../linalg/multiply';
import { repeat } from '../linalg/vector';
import type { Table } from '../table/table';
import type { Posed } from './estimator';

export interface NewRows extends AppliedDesign, Pick<PredictedRows, 'undetermined' | 'whyUndetermined'> {
  predictor: Float64Array;
}

/** New rows with their predictors in every layer, which are NaN where a column is missing. `single` is the rank decision on one layer. */
export function applyPredictor(
  { design, rank, checkpoint }: Posed,
  estimates: Float64Array,
  table: Table,
  single = rank,
): NewRows | Refusal {
  const applied = applyDesign(design, table);
  if (isRefusal(applied)) return applied;
  const predictor = multiplyInto(repeat(applied.offset, layerCount(design.columns)), applied.columns, estimates);
  for (const row of applied.missing.keys()) predictor[row] = NaN;
  const [{ columns }] = byLayer(applied.columns);
  // A relation among projected columns holds only up to what was projected out.
  const broken = design.projection
    ? []
    : undeterminedRows(single, columns, predictor.subarray(0, table.rowCount), checkpoint);
  return { ...applied, predictor, undetermined: new Set(broken), whyUndetermined: 'indicators sum to 1' };
}

/** For new rows: their level of a crossed factor, or undefined if training lacked it. */
export function newLevels(
  { variables, levelOf }: Pick<CrossedFactor, 'variables' | 'levelOf'>,
  twins: Twins,
): (row: number) => number | undefined {
  const applied = variables.map(({ atom }) => twins.get(atom.key) as Applied);
  const strangers = new Set(applied.flatMap(({ unseen }) => [...unseen]));
  const codes = applied.map(({ variable }) => (variable as Factor).codes);
  return (row) => (strangers.has(row) ? undefined : levelOf(codes.map((each) => each[row])));
}
