import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { linesOf, listOf, plural, quoted } from '../../base/wording';
import { readFix } from '../../design/column-fixes';
import type { Model, ReadOptions } from '../../model/model';
import { isNumeric } from '../../table/column';
import { spaceRuns } from '../../table/split/row-splitter';
import { columnNamed, type Table } from '../../table/table';
import type { Survey } from '../survey';
import { rowNotices } from './row-notices';

/** What the reader had to decide about the file as a whole. */
export function fileNotices(survey: Survey, model: Model): Notice[] {
  const checks = [
    firstRows,
    otherSheets,
    uncomputedFormulas,
    nestedColumns,
    secondTable,
    skippedLines,
    descriptions,
    alignedColumns,
    commentedHeader,
    noHeader,
    repeatedNames,
    rowNames,
    undecodableText,
  ];
  return [...checks.flatMap((check) => check(survey.table, model) ?? []), ...rowNotices(survey, model)];
}

/** Under another header the names change, so the formula and the choices for columns go. */
function headerFix(title: string, read: ReadOptions): Fix {
  return { title, patch: { read, formula: null, columns: null } };
}

function firstRows({ layout: { mostRows } }: Table): Notice | undefined {
  if (mostRows === undefined) return undefined;
  const message = `No more than the first ${plural(mostRows, 'row')} of the file are read. If it is sorted, they are no fair sample.`;
  const fixes = [readFix('Read all rows', { rows: null })];
  return { code: 'first-rows', message, sources: [], count: mostRows, fixes };
}

function descriptions({ layout }: Table): Notice | undefined {
  const lines = layout.descriptionLines.map((line) => line + 1);
  if (lines.length === 0) return undefined;
  const message = `Skipped ${linesOf(lines, lines.length)}, under the header, as questions or units that describe it.`;
  const fixes = [
    readFix('Read as data', { units: false }),
    headerFix(`Line ${lines[0]} is the header`, { skip: lines[0] - 1, header: true }),
  ];
  return { code: 'skipped-lines', message, sources: [], count: lines.length, lines, fixes };
}

function alignedColumns({ layout }: Table, model: Model): Notice | undefined {
  if (layout.delimiter !== spaceRuns || model.read?.delimiter) return undefined;
  const message = 'No other delimiter fits, so the cells were split at runs of spaces.';
  return { code: 'aligned-columns', message, sources: [], fixes: [readFix('It is one column', { delimiter: '\t' })] };
}

function commentedHeader({ layout }: Table): Notice | undefined {
  if (!layout.isCommented) return undefined;
  const line = layout.headerLine + 1;
  const message = `The names were taken from the comment on line ${line}.`;
  const fixes = [headerFix('It is only a comment', { skip: line, header: false })];
  return { code: 'commented-header', message, sources: [], lines: [line], fixes };
}

function skippedLines({ layout }: Table): Notice | undefined {
  const count = layout.titleLines.length;
  if (count === 0) return undefined;
  const lines = layout.titleLines.slice(0, 5).map((line) => line + 1);
  const message = `Skipped ${linesOf(lines, count)} as a title or comments: the table starts on line ${layout.headerLine + 1}. If it starts elsewhere, say how many lines to skip.`;
  const fixes = [readFix(`Start on line ${lines[0]}`, { skip: lines[0] - 1 })];
  return { code: 'skipped-lines', message, sources: [], count, lines, fixes };
}

function noHeader({ layout }: Table, model: Model): Notice | undefined {
  if (layout.hasHeader || model.read?.header === false) return undefined;
  const line = layout.headerLine + 1;
  const fixes = [headerFix('It is a header', { header: true }), readFix('It is data', { header: false })];
  const message = `Line ${line} looks like data, not names, so the columns are called ${listOf(layout.names, 2)}. Say which it is.`;
  return { code: 'no-header', message, sources: [], count: 1, lines: [line], fixes };
}

function repeatedNames({ layout: { renamed, headerLine } }: Table): Notice | undefined {
  if (renamed.length === 0) return undefined;
  const changes = renamed.map(({ from, to }) => `another ${from} is called ${to}`);
  const message = `The header repeats names, so ${listOf(changes, 4)}.`;
  const sources = renamed.map(({ to }) => to);
  return { code: 'duplicate-header', message, sources, count: renamed.length, lines: [headerLine + 1] };
}

function rowNames({ layout, columns: [first], rowCount }: Table, model: Model): Notice | undefined {
  if (!layout.hasRowNames || model.read?.rowNames) return undefined;
  const start = isNumeric(first) ? first.values.subarray(0, 1000) : first.codes.subarray(0, 1000);
  const repeat = new Set(start).size < start.length;
  if (layout.provesRowNames && !repeat) return undefined;
  const line = layout.headerLine + 1;
  const message = `The rows have one cell more than the header on line ${line}, so their first cells were taken as row names${repeat ? ', though they repeat' : ''}. If it is the last cell that has no name, every column has its neighbour's name.`;
  const fixes = [
    readFix('The last cell has no name', { rowNames: false }),
    readFix('They are row names', { rowNames: true }),
  ];
  return { code: 'row-names', message, sources: [first.name], count: rowCount, lines: [line], fixes };
}

function undecodableText(table: Table, model: Model): Notice | undefined {
  if (table.undecodable.length === 0) return undefined;
  const sources = table.undecodable.map(({ name }) => name);
  const line =
    Math.min(...table.undecodable.map(({ row }) => (row < 0 ? table.layout.headerLine : table.lines[row]))) + 1;
  const cell = table.columns
    .flatMap((column) => (isNumeric(column) ? [] : (column.levels.find((level) => level.includes('\ufffd')) ?? [])))
    .at(0);
  const message = `Some characters in ${listOf(sources)} could not be decoded (first on line ${line}${cell ? `, in ${quoted(cell)}` : ''}), so different names may have become one. Give the file's encoding.`;
  const fixes = [readFix('Read as Windows-1252', { encoding: 'windows-1252' })];
  const inLevels = table.undecodable.filter(({ name, row }) => row >= 0 && !isNumeric(columnNamed(table, name)));
  const asks = model.read?.encoding ? [] : inLevels.map(({ name }) => name);
  const count = sources.length;
  return { code: 'undecodable-text', message, sources, count, lines: [line], fixes, settings: ['encoding'], asks };
}

function secondTable({ secondTable: start }: Table): Notice | undefined {
  if (start === undefined) return undefined;
  const fixes = [
    headerFix('Read that table instead', { skip: start, header: true }),
    readFix('Read it as more rows', { oneTable: true }),
  ];
  const message = `Another table starts on line ${start + 1}, under a header of its own. It is not read.`;
  return { code: 'second-table', message, sources: [], lines: [start + 1], fixes };
}

function otherSheets({ layout: { stored } }: Table, model: Model): Notice | undefined {
  const others = stored?.sheets?.filter((name) => name !== stored.sheet) ?? [];
  if (others.length === 0 || model.read?.sheet !== undefined) return undefined;
  const message = `Read the sheet ${stored?.sheet}. The workbook also has ${listOf(others)}.`;
  const fixes = others.slice(0, 3).map((sheet) => headerFix(`Read ${sheet}`, { sheet }));
  return { code: 'other-sheets', message, sources: [], fixes };
}

function uncomputedFormulas({ layout: { stored } }: Table): Notice | undefined {
  const cells = stored?.uncomputed ?? [];
  const message = `A formula that was never computed is a gap: ${listOf(cells, 5)}. Open the workbook in a spreadsheet, and save it.`;
  return cells.length ? { code: 'uncomputed-formulas', message, sources: [], count: cells.length } : undefined;
}

function nestedColumns({ layout: { stored } }: Table): Notice | undefined {
  const names = stored?.nested ?? [];
  const message = `Left out ${listOf(names)}, whose cells are lists, records or intervals.`;
  return names.length ? { code: 'nested-columns', message, sources: [], count: names.length } : undefined;
}
