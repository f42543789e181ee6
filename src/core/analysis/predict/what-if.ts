import type { Checkpoint } from '../../base/checkpoint';
import type { Notice } from '../../base/notice';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { listOf } from '../../base/wording';
import { type AppliedDesign, applyDesign } from '../../design/apply';
import type { Design } from '../../design/design';
import { missingLevel } from '../../design/variable';
import { logitLink } from '../../family/links';
import { averageMeans } from '../../inference/effects/averages';
import { inWorkingBasis } from '../../inference/estimable';
import { finiteOrNull } from '../../inference/statistics';
import { layerCount } from '../../linalg/block-matrix';
import { criticalValue } from '../../linalg/distributions';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { toSparse } from '../../linalg/vector';
import type { WhatIf } from '../../report/effects';
import type { Bounds, Prediction, UnseenRule } from '../../report/prediction';
import type { Column } from '../../table/column';
import type { Table } from '../../table/table';
import { effectScale } from '../effects/effects';
import { levelSettings } from '../effects/settings';
import type { FittedModel } from '../fit';
import { predictKnown } from './prediction';
import { outsideData, readCell, tableOfCells, type TypedCells, typicalCells } from './typed-row';

const mostLevels = 200;

/** Predicts one row, which must have a cell for every column that the model needs. */
export function predictCells(
  fitted: FittedModel,
  cells: TypedCells,
  rule: UnseenRule,
  checkpoint: Checkpoint,
): Prediction | Refusal {
  const { design } = fitted;
  const given = new Map(cells);
  const lacking = typicalCells(design).filter(([name]) => !given.has(name));
  if (lacking.length > 0) {
    const typical = listOf(lacking.map((cell) => cell.join('=')));
    return refuse(
      'unknown-column',
      `The row lacks ${listOf(lacking.map(([name]) => name))}, which the model needs. A typical row has ${typical}.`,
    );
  }
  const columns = design.spec.sources.map((name) => readCell(design, name, given.get(name) ?? ''));
  const refusal = columns.find(isRefusal);
  const prediction = refusal ?? predictKnown(fitted, tableOfCells(design, columns as Column[]), rule, checkpoint, true);
  if (isRefusal(prediction)) return prediction;
  const outside = (columns as Column[]).flatMap((cell): Notice[] => {
    const message = outsideData(design, cell);
    return message ? [{ code: 'outside-data', message, sources: [cell.name] }] : [];
  });
  const notes = [prediction.notes[0] || (outside.length ? 'outside the data' : '')];
  return { ...prediction, notes, notices: [...outside, ...prediction.notices] };
}

/** A typical row with some cells changed, and its prediction. */
export function whatIf(fitted: FittedModel, changes: TypedCells, checkpoint: Checkpoint): WhatIf | Refusal {
  const { design } = fitted;
  const changed = new Map(changes);
  const cells: TypedCells = typicalCells(design).map(([name, text]) => [name, changed.get(name) ?? text]);
  const columns = cells.map(([name, text]) => readCell(design, name, text));
  const fields = cells.map(([name, value], at) => {
    const [cell, levels] = [columns[at], levelSettings(design, name)?.levels.map((level) => level.name)];
    const isListed = levels && levels.length <= mostLevels && levels.includes(value) && !levels.includes(missingLevel);
    return {
      name,
      value,
      levels: isListed ? levels : undefined,
      problem: isRefusal(cell) ? cell.error.message : outsideData(design, cell),
    };
  });
  const { isProbability, outcome } = effectScale(fitted);
  if (columns.some(isRefusal)) return { fields, results: [], isProbability, remarks: [] };
  const table = tableOfCells(design, columns as Column[]);
  const prediction = predictKnown(fitted, table, 'missing', checkpoint, true);
  if (isRefusal(prediction)) return prediction;
  const remarks = prediction.notices.map(({ message }) => message);
  if (prediction.predictions[0] === null) return { fields, results: [], isProbability, remarks };
  return {
    fields,
    isProbability,
    remarks,
    results: prediction.probabilities ? classResults(fitted, table) : meanResults(design, prediction, outcome),
  };
}

function meanResults(
  { model: { logged } }: Design,
  { predictions, intervals, originalMeans }: Prediction,
  outcome: string,
): WhatIf['results'] {
  const { meanLow, meanHigh, low, high } = intervals ?? {};
  const result = (label: string, ...figures: (Bounds | undefined)[]): WhatIf['results'][number] => {
    const [estimate, ...ends] = figures
      .map((bounds) => bounds?.[0] ?? null)
      .map((value) => (value !== null && logged ? logged.base ** value - logged.shift : value));
    return { label, estimate, low: ends[0] ?? null, high: ends[1] ?? null };
  };
  return [
    result(logged ? `typical ${logged.label}` : outcome, predictions as Bounds, meanLow, meanHigh),
    ...(low ? [result('a single new row', predictions as Bounds, low, high)] : []),
    ...(logged && originalMeans
      ? [{ label: `mean ${logged.label}`, estimate: originalMeans[0], low: null, high: null }]
      : []),
  ];
}

/** Each class's probability, with an interval that is made for its log odds. */
function classResults({ regression, solution, covariance }: FittedModel, table: Table): WhatIf['results'] {
  const { columns } = applyDesign(regression.design, table) as AppliedDesign;
  const { response, rank } = regression;
  const predictor = multiplyInto(new Float64Array(layerCount(columns)), columns, solution.coefficients);
  return averageMeans(response, predictor, Float64Array.of(1)).map(({ value, byPredictor }, layer) => {
    const gradient = inWorkingBasis(rank)(toSparse(transposeMultiply(columns, byPredictor)));
    const reach =
      covariance && solution.converged
        ? (criticalValue(covariance.df) * Math.sqrt(covariance.variance(gradient))) / (value * (1 - value))
        : NaN;
    const [low, high] = [-1, 1].map((sign) => finiteOrNull(logitLink.mean(logitLink.predictor(value) + sign * reach)));
    return { label: response.layers?.[layer] ?? '', estimate: value, low, high };
  });
}
