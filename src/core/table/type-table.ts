import type { Checkpoint } from '../base/checkpoint';
import { byColumn } from '../base/names';
import { countBelow } from '../linalg/vector';
import type { ColumnChoice } from '../model/model';
import type { Column } from './column';
import { chooseReadings, weighEvidence } from './infer';
import { collapseGroups } from './one-hot/collapse';
import { mentions, type Reading } from './reading';
import { withTime } from './shifts';
import type { Layout } from './split/layout';
import { tallyRow } from './split/part-reader';
import { rawRow, type RawTable, withoutRows } from './split/raw-table';
import type { Table } from './table';
import { toCategoryColumn } from './to-categories';
import { toNumberColumn } from './to-numbers';
import { findLabelledTotals } from './totals';

/** Some columns were parsed as numbers but need their text: read the file again with this layout. */
export interface ReadAgain {
  readAgain: Layout;
}

/** Types the columns, and leaves out the rows of totals, which takes numbers to find. */
export function typeTable(raw: RawTable, reading: Reading, checkpoint: Checkpoint): Table | ReadAgain {
  const whole = typeColumns(raw, reading, checkpoint);
  if ('readAgain' in whole) return whole;
  const labelled = findLabelledTotals(raw, whole);
  const rows = reading.read?.totals === 'keep' ? [] : labelled.filter(({ isSum }) => isSum).map(({ row }) => row);
  if (rows.length === 0) return completed({ ...whole, labelledTotals: labelled }, reading);
  const rest = typeColumns(withoutRows(raw, rows), reading, checkpoint);
  if ('readAgain' in rest) return rest;
  const labelledTotals = labelled
    .filter(({ isSum }) => !isSum)
    .map((each) => ({ ...each, row: each.row - countBelow(rows, each.row) }));
  for (const row of rows) tallyRow(rest.totals, rawRow(raw, row));
  return completed({ ...rest, labelledTotals }, reading);
}

function completed(table: Table, reading: Reading): Table {
  return withTime(collapseGroups(table, reading), reading);
}

/** Decides each column's type, from its cells and the model's choices, and converts it. */
function typeColumns(raw: RawTable, reading: Reading, checkpoint: Checkpoint): Table | ReadAgain {
  const { layout } = raw;
  const read = reading.read ?? {};
  const choices = byColumn(layout.names, reading.columns).map((choice, index): ColumnChoice | undefined =>
    layout.stored?.isText?.[index] && !read.na
      ? { name: '', na: choice?.type === 'number' ? undefined : [], ...choice }
      : choice,
  );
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
  if (needsText.includes(true))
    return { readAgain: { ...layout, marks: layout.marks.map((mark, index) => (needsText[index] ? null : mark)) } };

  const columns = raw.columns.map((column, index): Column => {
    checkpoint('Reading');
    const name = layout.names[index];
    const reading = readings[index];
    const choice = choices[index];
    if ('decimal' in reading) return toNumberColumn(name, column, evidence[index], reading, choice);
    return toCategoryColumn(name, column, evidence[index], choice, read);
  });
  const wanted = columns.map(
    (column, index) => !!raw.columns[index].fingerprints && (column.type !== 'text' || mentions(reading, column.name)),
  );
  if (wanted.includes(true))
    return { readAgain: { ...layout, spare: layout.spare.map((isSpare, index) => isSpare && !wanted[index]) } };
  const undecodable = layout.names.flatMap((name, index) => {
    const { texts, codes } = raw.columns[index];
    const code = texts.findIndex((text) => text.includes('\ufffd'));
    if (name.includes('\ufffd')) return [{ name, row: -1 }];
    return code < 0 || !codes ? [] : [{ name, row: codes.indexOf(code) }];
  });
  const { names } = layout;
  const totals = { lines: [], innerLines: [] };
  return { ...raw, rowCount: raw.lines.length, columns, names, groups: [], totals, labelledTotals: [], undecodable };
}
