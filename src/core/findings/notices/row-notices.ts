import type { Notice } from '../../base/notice';
import { linesOf, listOf, plural, quoted } from '../../base/wording';
import { readFix } from '../../design/column-fixes';
import { exclusionPatch } from '../../design/rows/exclusions';
import type { Model } from '../../model/model';
import { linesShown } from '../../table/split/part-reader';
import { characterOf } from '../../table/split/row-splitter';
import { linesOfRows } from '../../table/table';
import type { Survey } from '../survey';

/** What the reader had to decide about some of the file's rows. */
export function rowNotices(survey: Survey, model: Model): Notice[] {
  const checks = [raggedRows, shortRows, swallowedRows, droppedTotals, keptTotals];
  return checks.flatMap((check) => check(survey, model) ?? []);
}

function raggedRows({ table: { ragged, layout } }: Survey): Notice | undefined {
  const count = ragged.lines.length;
  const breaks = ragged.innerLines.length;
  if (count === 0) return undefined;
  const lines = ragged.lines.slice(0, linesShown).map((line) => line + 1);
  const span = breaks
    ? ` With quoted line breaks, that is ${plural(count + breaks, 'line')}: a stray quote may have joined rows.`
    : '';
  const message = `Left out ${plural(count, 'row')} without the header's ${plural(layout.names.length, 'cell')} (${linesOf(lines, count)}). Look for a missing cell, or a ${JSON.stringify(characterOf(layout.delimiter))} in a cell that is not quoted.${span}`;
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

function shortRows({ table: { padded, layout } }: Survey): Notice | undefined {
  const { count } = padded;
  if (count === 0) return undefined;
  const lines = padded.lines.map((line) => line + 1);
  const message = `${plural(count, 'row has', 'rows have')} fewer than the header's ${plural(layout.names.length, 'cell')} (${linesOf(lines, count)}), and the last were taken to be gaps. If an earlier cell is lost, the rest are shifted.`;
  const fixes = [readFix('Leave them out', { pad: false })];
  return { code: 'short-rows', message, sources: [], count, lines, fixes };
}

function droppedTotals({ table: { totals } }: Survey): Notice | undefined {
  const count = totals.lines.length;
  if (count === 0) return undefined;
  const lines = totals.lines.slice(0, linesShown).map((line) => line + 1);
  const message = `Left out ${plural(count, 'row of totals', 'rows of totals')} (${linesOf(lines, count)}): the label says so, and the numbers are the sums of other rows.`;
  const fixes = [readFix('Read as data', { totals: 'keep' })];
  return { code: 'total-row', message, sources: [], count, lines, fixes };
}

/** Rows with only one of the two signs of a total. */
function keptTotals({ table, unlabelledTotal }: Survey, model: Model): Notice | undefined {
  const isKept = ({ row }: { row: number }): boolean =>
    !model.excluded?.some(({ line }) => line === table.lines[row] + 1);
  const labelled = table.labelledTotals.filter(isKept);
  const [first] = labelled;
  const summed = first ? undefined : unlabelledTotal();
  if (!first && !(summed && isKept(summed))) return undefined;
  const count = labelled.length || 1;
  const lines = linesOfRows(table, summed ? [summed.row] : labelled.slice(0, linesShown).map(({ row }) => row));
  const sources = summed?.sources ?? [...new Set(labelled.map(({ name }) => name))];
  const sign = summed ? `holds the sum of ${listOf(sources, 3)}` : `says ${quoted(first.label)}`;
  const message = `The row on ${linesOf(lines, count)} ${sign}, and is read as data. If it sums up other rows, leave it out.`;
  const fixes =
    model.read?.totals === 'keep' && labelled.some(({ isSum }) => isSum)
      ? [readFix('Leave totals out', { totals: null })]
      : [{ title: `Leave out ${linesOf(lines, lines.length)}`, patch: exclusionPatch(table, model, lines) }];
  return { code: 'total-row', message, sources, count, lines, fixes };
}
