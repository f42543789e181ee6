import { DataSet } from '../../../src/core/analysis/data-set';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { isRefusal, type Refusal } from '../../../src/core/base/refusal';
import type { Model } from '../../../src/core/model/model';
import { defaultThreads, Loader } from '../../../src/engine/loader';

/** A table by columns. An empty text is a gap. */
export type Data = Record<string, (number | string)[]>;

export type Choices = Omit<Model, 'version'>;

export function accepted<Value>(value: Value | Refusal): Value {
  if (isRefusal(value)) throw new Error(`Refused: ${value.error.message}`);
  return value;
}

export async function dataSetOf(data: Data, choices: Choices = {}, eliminateAbove?: number): Promise<DataSet> {
  const columns = Object.values(data);
  const lines = [Object.keys(data), ...columns[0].map((_, row) => columns.map((column) => column[row]))];
  const loader = new Loader({ text: lines.map((cells) => cells.join(',')).join('\n') }, defaultThreads(1));
  const read = { delimiter: ',', decimal: '.', header: true, skip: 0 } as const;
  return new DataSet(accepted(await loader.load({ read, ...choices }, neverCancel)).table, eliminateAbove);
}
