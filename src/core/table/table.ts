import type { Checkpoint } from '../base/checkpoint';
import { byColumn } from '../base/names';
import type { Column } from './column';
import { toCategoryColumn, toNumberColumn } from './convert';
import { chooseReadings, weighEvidence } from './infer';
import type { Reading } from './reading';
import type { Layout } from './split/layout';
import type { LineTally } from './split/part-reader';
import type { RawTable } from './split/raw-table';

export interface Table {
  layout: Layout;
  rowCount: number;
  columns: Column[];
  /** The line on which each row starts, counted from 0. */
  lines: Uint32Array;
  ragged: LineTally;
  /** The columns that hold U+FFFD, with the first row that does; −1 is the header. */
  undecodable: { name: string; row: number }[];
}

/** Some columns were parsed as numbers but need their text: read the file again with this layout. */
export interface ReadAgain {
  readAgain: Layout;
}

/** Decides each column's type, from its cells and the model's choices, and converts it. */
export function typeTable(raw: RawTable, reading: Reading, checkpoint: Checkpoint): Table | ReadAgain {
  const { layout } = raw;
  const read = reading.read ?? {};
  const choices = byColumn(layout.names, reading.columns);
  const evidence = raw.columns.map((column, index) => {
    checkpoint('Reading');
    return weighEvidence(column, choices[index], read);
  });
  const readings = chooseReadings(raw, evidence, choices, reading);

  const needsText = raw.columns.map((column, index) => {
    const reading = readings[index];
    if (column.counts[0] === 0) return false;
    if (reading.type !== 'number') return true;
    // Evidence counts plain numbers for both marks, so it cannot settle a column in which both marks occur.
    const { numbers } = evidence[index];
    const other = column.mark === '.' ? ',' : '.';
    const hasMark = column.provesMark || column.ambiguous !== undefined;
    return hasMark && (reading.decimal === other || numbers[other] > numbers[reading.decimal]);
  });
  if (needsText.includes(true)) {
    return { readAgain: { ...layout, marks: layout.marks.map((mark, index) => (needsText[index] ? null : mark)) } };
  }

  const columns = raw.columns.map((column, index): Column => {
    checkpoint('Reading');
    const [name, reading, choice] = [layout.names[index], readings[index], choices[index]];
    if ('decimal' in reading) return toNumberColumn(name, column, evidence[index], reading);
    return toCategoryColumn(name, column, evidence[index].texts, choice, read);
  });
  const undecodable = layout.names.flatMap((name, index) => {
    const { texts, codes } = raw.columns[index];
    const code = texts.findIndex((text) => text.includes('\ufffd'));
    if (name.includes('\ufffd')) return [{ name, row: -1 }];
    return code < 0 || !codes ? [] : [{ name, row: codes.indexOf(code) }];
  });
  return { layout, rowCount: raw.lines.length, columns, lines: raw.lines, ragged: raw.ragged, undecodable };
}

/** The lines of some rows, counted from 1 as the user sees them. */
export function linesOfRows(table: Table, rows: Iterable<number>): number[] {
  return Array.from(rows, (row) => table.lines[row] + 1);
}

export function columnNamed(table: Table, name: string): Column {
  return table.columns[table.layout.names.indexOf(name)];
}
