import type { Model } from '../model/model';
import type { Notice } from '../model/notice';
import { linesOf, listOf, plural, quoted } from '../model/wording';
import { isNumeric } from '../table/column';
import { linesOfRows, type Table } from '../table/table';

/** What the reader had to decide about the file as a whole. */
export function fileNotices(table: Table, model: Model): Notice[] {
  return [skippedLines, noHeader, repeatedNames, raggedRows, undecodableText, totalRow].flatMap(
    (check) => check(table, model) ?? [],
  );
}

function skippedLines({ layout }: Table): Notice | undefined {
  const count = layout.titleLines.length;
  if (count === 0) return undefined;
  const lines = layout.titleLines.slice(0, 5).map((line) => line + 1);
  const message = `Skipped ${linesOf(lines, count)} as a title or comments: the table starts on line ${layout.headerLine + 1}. If it starts elsewhere, say how many lines to skip (--skip).`;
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
  const message = `Line ${line} looks like data, not names, so the columns are called ${listOf(layout.names, 2)}. Say so with --no-header, or overrule it with --header.`;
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

function raggedRows({ ragged: { count, lines: first }, layout }: Table): Notice | undefined {
  if (count === 0) return undefined;
  const lines = first.map((line) => line + 1);
  const message = `Left out ${plural(count, 'row')} without the header's ${plural(layout.names.length, 'cell')} (${linesOf(lines, count)}). Look for a missing cell, or a ${JSON.stringify(layout.delimiter)} in a cell that is not quoted.`;
  return { code: 'ragged-rows', message, sources: [], count, lines };
}

function undecodableText(table: Table): Notice | undefined {
  if (table.undecodable.length === 0) return undefined;
  const sources = table.undecodable.map(({ name }) => name);
  const line =
    Math.min(...table.undecodable.map(({ row }) => (row < 0 ? table.layout.headerLine : table.lines[row]))) + 1;
  const message = `Some characters in ${listOf(sources)} could not be decoded (first on line ${line}), so different names may have become one. Give the file's encoding: --encoding windows-1252 in a terminal, or Reopen with Encoding in the editor.`;
  return { code: 'undecodable-text', message, sources, count: sources.length, lines: [line] };
}

function totalRow(table: Table): Notice | undefined {
  const row = table.rowCount - 1;
  for (const column of table.columns) {
    if (isNumeric(column) || column.counts[column.codes[row]] !== 1) continue;
    const text = column.levels[column.codes[row]];
    if (!/^((grand )?totals?|sum|average|mean):?$/i.test(text)) continue;
    const lines = linesOfRows(table, [row]);
    const message = `The last row (line ${lines[0]}) says ${quoted(text)}, and is read as data. If it sums up the other rows, delete it.`;
    return { code: 'total-row', message, sources: [column.name], count: 1, lines };
  }
  return undefined;
}
