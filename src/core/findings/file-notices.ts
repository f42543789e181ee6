import type { Notice } from '../base/notice';
import { linesOf, listOf, plural, quoted } from '../base/wording';
import type { Model } from '../model/model';
import { isNumeric } from '../table/column';
import { linesShown } from '../table/split/part-reader';
import { linesOfRows, type Table } from '../table/table';
import type { Survey } from './survey';

/** What the reader had to decide about the file as a whole. */
export function fileNotices(survey: Survey, model: Model): Notice[] {
  const { table } = survey;
  return [
    skippedLines(table),
    noHeader(table, model),
    repeatedNames(table),
    raggedRows(table),
    swallowedRows(survey),
    repeatedRowNames(table),
    undecodableText(table),
    totalRow(survey),
  ].filter((notice) => notice !== undefined);
}

function skippedLines({ layout }: Table): Notice | undefined {
  const count = layout.titleLines.length;
  if (count === 0) return undefined;
  const lines = layout.titleLines.slice(0, 5).map((line) => line + 1);
  const message = `Skipped ${linesOf(lines, count)} as a title or comments: the table starts on line ${layout.headerLine + 1}. If it starts elsewhere, say how many lines to skip.`;
  return {
    code: 'skipped-lines',
    message,
    sources: [],
    count,
    lines,
    fixes: [{ title: `Start on line ${lines[0]}`, patch: { read: { skip: lines[0] - 1 } } }],
  };
}

function noHeader({ layout }: Table, model: Model): Notice | undefined {
  if (layout.hasHeader || model.read?.header === false) return undefined;
  const line = layout.headerLine + 1;
  const fixes = [
    { title: 'It is a header', patch: { read: { header: true }, formula: null, columns: null } },
    { title: 'It is data', patch: { read: { header: false } } },
  ];
  const message = `Line ${line} looks like data, not names, so the columns are called ${listOf(layout.names, 2)}. Say which it is.`;
  return { code: 'no-header', message, sources: [], count: 1, lines: [line], fixes };
}

function repeatedNames({ layout: { renamed, headerLine } }: Table): Notice | undefined {
  if (renamed.length === 0) return undefined;
  const message = `The header repeats names, so ${listOf(
    renamed.map(({ from, to }) => `another ${from} is called ${to}`),
    4,
  )}.`;
  return {
    code: 'duplicate-header',
    message,
    sources: renamed.map(({ to }) => to),
    count: renamed.length,
    lines: [headerLine + 1],
  };
}

function raggedRows({ ragged: { lines: all, breaks }, layout }: Table): Notice | undefined {
  const count = all.length;
  if (count === 0) return undefined;
  const lines = all.slice(0, linesShown).map((line) => line + 1);
  const span = breaks
    ? ` With quoted line breaks, that is ${plural(count + breaks, 'line')}: a stray quote may have joined rows.`
    : '';
  const message = `Left out ${plural(count, 'row')} without the header's ${plural(layout.names.length, 'cell')} (${linesOf(lines, count)}). Look for a missing cell, or a ${JSON.stringify(layout.delimiter)} in a cell that is not quoted.${span}`;
  return { code: 'ragged-rows', message, sources: [], count, lines };
}

/** Two stray quotes make one valid cell of all the rows between them. */
function swallowedRows({ table, swallowingRows }: Survey): Notice | undefined {
  const rows = swallowingRows();
  if (rows.length === 0) return undefined;
  const lines = linesOfRows(table, rows.slice(0, 5));
  const message = `A quoted cell runs over several lines that look like rows of the table (${linesOf(lines, rows.length)}), and they are read as one row. If the quote is a stray one or a ditto mark, remove it.`;
  return { code: 'quoted-rows', message, sources: [], count: rows.length, lines };
}

/** Row names are distinct. If these are not, the extra cell may come from a delimiter that was not quoted. */
function repeatedRowNames({ layout, columns: [first], rowCount }: Table): Notice | undefined {
  if (!layout.hasRowNames) return undefined;
  const start = isNumeric(first) ? first.values.subarray(0, 1000) : first.codes.subarray(0, 1000);
  if (new Set(start).size === start.length) return undefined;
  const line = layout.headerLine + 1;
  const message = `The rows have one cell more than the header on line ${line}, so their first cells were taken as row names, though they repeat. If a name is missing from the header, or a ${JSON.stringify(layout.delimiter)} in a cell is not quoted, the columns are shifted: correct the file.`;
  return { code: 'row-names', message, sources: [first.name], count: rowCount, lines: [line] };
}

function undecodableText(table: Table): Notice | undefined {
  if (table.undecodable.length === 0) return undefined;
  const sources = table.undecodable.map(({ name }) => name);
  const line =
    Math.min(...table.undecodable.map(({ row }) => (row < 0 ? table.layout.headerLine : table.lines[row]))) + 1;
  const message = `Some characters in ${listOf(sources)} could not be decoded (first on line ${line}), so different names may have become one. Give the file's encoding.`;
  const fixes = [{ title: 'Read as Windows-1252', patch: { read: { encoding: 'windows-1252' } } }];
  return {
    code: 'undecodable-text',
    message,
    sources,
    count: sources.length,
    lines: [line],
    fixes,
    settings: ['encoding'],
  };
}

function totalRow({ table, summedInLastRow }: Survey): Notice | undefined {
  const row = table.rowCount - 1;
  for (const column of table.columns) {
    if (isNumeric(column) || column.counts[column.codes[row]] !== 1) continue;
    const text = column.levels[column.codes[row]];
    if (!/^((grand |sub)?totals?|sum|average|mean):?$/i.test(text)) continue;
    const lines = linesOfRows(table, [row]);
    const message = `The last row (line ${lines[0]}) says ${quoted(text)}, and is read as data. If it sums up the other rows, delete it.`;
    return { code: 'total-row', message, sources: [column.name], count: 1, lines };
  }
  const filled = summedInLastRow();
  if (filled.length === 0) return undefined;
  const lines = linesOfRows(table, [row]);
  const sources = filled.map(({ name }) => name);
  const message = `The last row (line ${lines[0]}) holds the sum of ${listOf(sources, 3)}, and is read as data. If it is a row of totals, delete it.`;
  return { code: 'total-row', message, sources, count: 1, lines };
}
