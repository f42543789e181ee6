import type { Notice } from '../../base/notice';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { formatNumber, listOf } from '../../base/wording';
import { type AppliedDesign, applyDesign } from '../../design/apply';
import type { Design } from '../../design/design';
import { missingLevel } from '../../design/variable';
import { logitLink } from '../../family/links';
import { layerCount } from '../../linalg/block-matrix';
import { criticalValue } from '../../linalg/distributions';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { finiteOrNull, toSparse } from '../../linalg/vector';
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
export function predictCells(fitted: FittedModel, cells: TypedCells, rule: UnseenRule): Prediction | Refusal {
  const { design } = fitted;
  const given = new Map(cells);
  const lacking = typicalCells(design).filter(([name]) => !given.has(name));
  if (lacking.length > 0) {
    const typical = listOf(lacking.map((cell) => cell.join('=')));
    const message = `The row lacks ${listOf(lacking.map(([name]) => name))}, which the model needs. A typical row has ${typical}.`;
    return refuse('unknown-column', message);
  }
  const columns = design.spec.sources.map((name) => readCell(design, name, given.get(name) ?? ''));
  const refusal = columns.find(isRefusal);
  const prediction = refusal ?? predictKnown(fitted, tableOfCells(design, columns as Column[]), rule, true);
  if (isRefusal(prediction)) return prediction;
  const outside = (columns as Column[]).flatMap((cell): Notice[] => {
    const message = outsideData(design, cell);
    return message ? [{ code: 'outside-data', message, sources: [cell.name] }] : [];
  });
  const notes = [prediction.notes[0] || (outside.length ? 'outside the data' : '')];
  return { ...prediction, notes, notices: [...outside, ...prediction.notices] };
}

/** A typical row with some cells changed, and its prediction. */
export function whatIf(fitted: FittedModel, changes: TypedCells): WhatIf | Refusal {
  const { design } = fitted;
  const changed = new Map(changes);
  const cells: TypedCells = typicalCells(design).map(([name, text]) => [name, changed.get(name) ?? text]);
  const columns = cells.map(([name, text]) => readCell(design, name, text));
  const fields = cells.map(([name, value], at) => {
    const cell = columns[at];
    const levels = levelSettings(design, name)?.levels.map((level) => level.name);
    const isListed = levels && levels.length <= mostLevels && levels.includes(value) && !levels.includes(missingLevel);
    const problem = isRefusal(cell) ? cell.error.message : outsideData(design, cell);
    return { name, value, levels: isListed ? levels : undefined, problem };
  });
  const { isProbability, outcome } = effectScale(fitted);
  if (columns.some(isRefusal)) return { fields, results: [], isProbability, remarks: [] };
  const table = tableOfCells(design, columns as Column[]);
  const prediction = predictKnown(fitted, table, 'missing', true);
  if (isRefusal(prediction)) return prediction;
  const lasting = (prediction.medians ?? []).map((median) =>
    median === null
      ? 'Over half of such rows outlast the data.'
      : `Half of such rows last past ${formatNumber(median)}.`,
  );
  const remarks = [...lasting, ...prediction.notices.map(({ message }) => message)];
  if (prediction.predictions[0] === null) return { fields, results: [], isProbability, remarks };
  const results = prediction.probabilities ? classResults(fitted, table) : meanResults(design, prediction, outcome);
  return { fields, isProbability, remarks, results };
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
  const results = [result(logged ? `typical ${logged.label}` : outcome, predictions as Bounds, meanLow, meanHigh)];
  if (low) results.push(result('a single new row', predictions as Bounds, low, high));
  if (logged && originalMeans)
    results.push({ label: `mean ${logged.label}`, estimate: originalMeans[0], low: null, high: null });
  return results;
}

/** Each class's probability, with an interval that is made for its log odds. */
function classResults({ design, fit }: FittedModel, table: Table): WhatIf['results'] {
  const { columns } = applyDesign({ ...design, columns: fit.columns }, table) as AppliedDesign;
  const predictor = multiplyInto(new Float64Array(layerCount(columns)), columns, fit.estimates);
  const critical = fit.covariance && !fit.unfinished ? criticalValue(fit.covariance.df) : NaN;
  return fit.averaging.averages(predictor, Float64Array.of(1)).map(({ value, byPredictor, byOthers }, outcome) => {
    const variance = fit.averaging.variance(toSparse(transposeMultiply(columns, byPredictor)), byOthers, true);
    const reach = (critical * Math.sqrt(variance)) / (value * (1 - value));
    const [low, high] = [-1, 1].map((sign) => finiteOrNull(logitLink.mean(logitLink.predictor(value) + sign * reach)));
    return { label: fit.classes?.[outcome] ?? '', estimate: value, low, high };
  });
}
