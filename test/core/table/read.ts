import { neverCancel } from '../../../src/core/base/checkpoint';
import type { Notice } from '../../../src/core/base/notice';
import { isRefusal, type Refusal } from '../../../src/core/base/refusal';
import { cellNotices } from '../../../src/core/findings/notices/cell-notices';
import { fileNotices } from '../../../src/core/findings/notices/file-notices';
import { Survey } from '../../../src/core/findings/survey';
import type { Model } from '../../../src/core/model/model';
import { type Column, isNumeric } from '../../../src/core/table/column';
import type { Table } from '../../../src/core/table/table';
import { defaultThreads, Loader } from '../../../src/engine/loader';
import type { Origin } from '../../../src/protocol/engine';
import { accepted, type Choices } from '../oracle/data';

export type Cell = string | number | null;

export async function tryRead(
  input: string | Origin,
  choices: Choices = {},
  threads = defaultThreads(1),
): Promise<Table | Refusal> {
  const loader = new Loader(typeof input === 'string' ? { text: input } : input, threads);
  const data = await loader.load({ ...choices }, neverCancel);
  return isRefusal(data) ? data : data.table;
}

export async function read(...input: Parameters<typeof tryRead>): Promise<Table> {
  return accepted(await tryRead(...input));
}

export function cellsOf(column: Column): Cell[] {
  return isNumeric(column)
    ? Array.from(column.values, (value) => (Number.isNaN(value) ? null : value))
    : Array.from(column.codes, (code) => column.levels[code] ?? null);
}

/** The names, then the rows. */
export function gridOf({ columns, rowCount }: Table): Cell[][] {
  const cells = columns.map(cellsOf);
  const rows = Array.from({ length: rowCount }, (_, row) => cells.map((column) => column[row]));
  return [columns.map(({ name }) => name), ...rows];
}

export function noticesOf(table: Table, choices: Choices = {}): Notice[] {
  const model: Model = { version: 1, ...choices };
  return [...fileNotices(new Survey(table), model), ...cellNotices(new Survey(table), table.columns, model)];
}
