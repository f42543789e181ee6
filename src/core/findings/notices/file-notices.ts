import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { linesOf, listOf, plural, quoted } from '../../base/wording';
import type { Model } from '../../model/model';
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

function firstRows({ layout: { mostRows } }: Table): Notice | undefined {
  if (mostRows === undefined) return undefined;
  const message = `No more than the first ${plural(mostRows, 'row')} of the file are read. If it is sorted, they are no fair sample.`;
  return {
    code: 'first-rows',
    message,
    sources: [],
    count: mostRows,
    fixes: [{ title: 'Read all rows', patch: { read: { rows: null } } }],
  };
}

function descriptions({ layout }: Table): Notice | undefined {
  const lines = layout.descriptionLines.map((line) => line + 1);
  if (lines.length === 0) return undefined;
  const message = `Skipped ${linesOf(lines, lines.length)}, under the header, as questions or units that describe it.`;
  const fixes: Fix[] = [
    { title: 'Read as data', patch: { read: { units: false } } },
    {
      title: `Line ${lines[0]} is the header`,
      patch: { read: { skip: lines[0] - 1, header: true }, formula: null, columns: null },
    },
  ];
  return { code: 'skipped-lines', message, sources: [], count: lines.length, lines, fixes };
}

function alignedColumns({ layout }: Table, model: Model): Notice | undefined {
  if (layout.delimiter !== spaceRuns || model.read?.delimiter) return undefined;
  const fixes = [{ title: 'It is one column', patch: { read: { delimiter: '\t' } } }];
  return {
    code: 'aligned-columns',
    message: 'No other delimiter fits, so the cells were split at runs of spaces.',
    sources: [],
    fixes,
  };
}

function commentedHeader({ layout }: Table): Notice | undefined {
  if (!layout.isCommented) return undefined;
  const line = layout.headerLine + 1;
  const fixes = [
    { title: 'It is only a comment', patch: { read: { skip: line, header: false }, formula: null, columns: null } },
  ];
  return {
    code: 'commented-header',
    message: `The names were taken from the comment on line ${line}.`,
    sources: [],
    lines: [line],
    fixes,
  };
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

function rowNames({ layout, columns: [first], rowCount }: Table, model: Model): Notice | undefined {
  if (!layout.hasRowNames || model.read?.rowNames) return undefined;
  const start = isNumeric(first) ? first.values.subarray(0, 1000) : first.codes.subarray(0, 1000);
  const repeat = new Set(start).size < start.length;
  if (layout.provesRowNames && !repeat) return undefined;
  const line = layout.headerLine + 1;
  const message = `The rows have one cell more than the header on line ${line}, so their first cells were taken as row names${repeat ? ', though they repeat' : ''}. If it is the last cell that has no name, every column has its neighbour's name.`;
  const fixes = [
    { title: 'The last cell has no name', patch: { read: { rowNames: false } } },
    { title: 'They are row names', patch: { read: { rowNames: true } } },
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
  const fixes = [{ title: 'Read as Windows-1252', patch: { read: { encoding: 'windows-1252' } } }];
  return {
    code: 'undecodable-text',
    message,
    sources,
    count: sources.length,
    lines: [line],
    fixes,
    settings: ['encoding'],
    asks: model.read?.encoding
      ? []
      : table.undecodable.flatMap(({ name, row }) => (row < 0 || isNumeric(columnNamed(table, name)) ? [] : name)),
  };
}

function secondTable({ secondTable: start }: Table): Notice | undefined {
  if (start === undefined) return undefined;
  const fixes: Fix[] = [
    { title: 'Read that table instead', patch: { read: { skip: start, header: true }, formula: null, columns: null } },
    { title: 'Read it as more rows', patch: { read: { oneTable: true } } },
  ];
  const message = `Another table starts on line ${start + 1}, under a header of its own. It is not read.`;
  return { code: 'second-table', message, sources: [], lines: [start + 1], fixes };
}

function otherSheets({ layout: { stored } }: Table, model: Model): Notice | undefined {
  const others = stored?.sheets?.filter((name) => name !== stored.sheet) ?? [];
  if (others.length === 0 || model.read?.sheet !== undefined) return undefined;
  const fixes = others
    .slice(0, 3)
    .map((sheet) => ({ title: `Read ${sheet}`, patch: { read: { sheet }, formula: null, columns: null } }));
  return {
    code: 'other-sheets',
    message: `Read the sheet ${stored?.sheet}. The workbook also has ${listOf(others)}.`,
    sources: [],
    fixes,
  };
}

function nestedColumns({ layout: { stored } }: Table): Notice | undefined {
  const names = stored?.nested ?? [];
  const message = `Left out ${listOf(names)}, whose cells are lists, records or intervals.`;
  return names.length ? { code: 'nested-columns', message, sources: [], count: names.length } : undefined;
}
