import { clip, formatCount, listOf, plural } from '../../base/wording';
import type { DependencyOutline } from '../dependency';
import { digestScan } from '../digest';
import { formatShare, headline } from '../headline';
import { type ColumnReport, type Report, shownColumns } from '../report';
import { tabulate } from '../tabulate';
import { shortened, type WriteUp, type WriteUpOptions } from './document';

const mostColumns = 25;
const explainedInFull = 5;
const mostListed = 15;

export function checkWriteUp(report: Report, options: WriteUpOptions): WriteUp {
  const { design, dependencies, table } = report;
  const { findings, hidden } = design ? { findings: dependencies, hidden: 0 } : digestScan(dependencies, table.rows);
  const left = `Left out ${plural(hidden, 'relation')}: by chance, with a row number, or implied by others. --json lists all.`;
  return [
    { lines: [`${options.fileName}: ${headline(report)}`] },
    ...(design ? [] : columnTable(report, options)),
    ...(dependencies.length
      ? dependencyList(findings, options, !design)
      : [{ lines: [design ? 'The design has full rank.' : 'No exact dependencies.'] }]),
    ...(hidden ? [{ lines: [left] }] : []),
  ];
}

/** With a target, the columns that explain most of it come first. */
function columnTable({ table, relations }: Report, options: WriteUpOptions): WriteUp {
  const shares = new Map(relations?.map(({ name, share }) => [name, share]));
  const columns = shownColumns(table).sort((a, b) => (shares.get(b.name) ?? -1) - (shares.get(a.name) ?? -1));
  const [shown, more] = shortened(columns, mostColumns, 'column', options);
  const rows = tabulate(shown, [
    ['column', true, ({ name }) => name],
    ['type', true, ({ type }) => type],
    ['values', true, summarizeColumn],
    ['missing', true, ({ missing }) => formatCount(missing)],
    ['explains alone', !!relations, ({ name }) => formatShare(shares.get(name))],
  ]);
  return [{ rows, textColumns: 3 }, ...more];
}

function summarizeColumn({ levels, distinct, range }: ColumnReport): string {
  const names = levels?.map(({ name }) => name.slice(0, 20));
  if (names) return names.length ? `${plural(names.length, 'level')}: ${listOf(names, 3)}` : 'none';
  return range ? range.join(' to ') : `${formatCount(distinct ?? 0)} distinct`;
}

export function dependencyList(dependencies: DependencyOutline[], options: WriteUpOptions, isScan = false): WriteUp {
  const [shown, more] = shortened(dependencies, mostListed, 'dependent set', options);
  const items = shown.map(({ title, cause, message, fixes, severity }, at) => {
    const text = `${severity === 'warning' ? 'Dependent' : 'Note'} (${cause}): ${title}`;
    if (at >= explainedInFull && !options.isWhole) return { text: clip(text, 120), details: [] };
    const titles = fixes.map((fix) => fix.title).join(' | ');
    const own = severity === 'warning' && titles ? [`Fixes: ${titles}. --fix applies the first.`] : [];
    return { text, details: [message, ...(isScan ? (options.spellFixes?.(fixes.slice(0, 1)) ?? []) : own)] };
  });
  return items.length ? [{ items }, ...more] : [];
}
