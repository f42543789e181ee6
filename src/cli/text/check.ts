import { clip, formatCount, listOf, plural } from '../../core/base/wording';
import type { Dependency } from '../../core/report/dependency';
import { digestScan } from '../../core/report/digest';
import { headline } from '../../core/report/headline';
import { type ColumnReport, type Report, shownColumns } from '../../core/report/report';
import { waysOutText } from '../flags/ways-out';
import { alignColumns } from '../terminal';

// The report as lines for people.

export function checkText(report: Report): string[] {
  const rows = shownColumns(report.table).map((column) => [
    column.name,
    column.type,
    summarizeColumn(column),
    formatCount(column.missing),
  ]);
  const columns = report.design ? [] : ['', ...alignColumns([['column', 'type', 'values', 'missing'], ...rows], 3)];
  const none = report.design ? 'The design has full rank.' : 'No exact dependencies.';
  return [
    headline(report),
    ...columns,
    ...(report.dependencies.length === 0
      ? ['', none]
      : report.design
        ? dependencyText(report.dependencies)
        : scanText(report)),
  ];
}

function summarizeColumn({ levels, distinct, range }: ColumnReport): string {
  if (levels?.length === 0) return 'none';
  if (levels)
    return `${plural(levels.length, 'level')}: ${listOf(
      levels.map(({ name }) => name.slice(0, 20)),
      3,
    )}`;
  return range ? range.join(' to ') : `${formatCount(distinct ?? 0)} distinct`;
}

const explainedInFull = 10;
const mostListed = 50;

function scanText({ dependencies, table, model }: Report): string[] {
  const { findings, hidden } = digestScan(dependencies, table.rows);
  const rest = findings
    .slice(explainedInFull, mostListed)
    .map(({ title, cause }) => `  ${clip(title, 100)} (${cause})`);
  return [
    ...findings
      .slice(0, explainedInFull)
      .flatMap(({ title, cause, message, fixes }) => [
        '',
        `Dependent (${cause}): ${title}`,
        `  ${message}`,
        ...waysOutText({ fixes: fixes.slice(0, 1) }, model),
      ]),
    ...(rest.length ? ['', 'Also:', ...rest] : []),
    ...(findings.length > mostListed ? [`  and ${formatCount(findings.length - mostListed)} that matter less`] : []),
    ...(hidden
      ? [
          '',
          `Left out ${plural(hidden, 'relation')}: by chance, with a row number, or implied by others. --json lists all.`,
        ]
      : []),
  ];
}

export function dependencyText(dependencies: Dependency[]): string[] {
  return dependencies.flatMap(({ title, cause, message, fixes, severity }) => [
    '',
    `${severity === 'warning' ? 'Dependent' : 'Note'} (${cause}): ${title}`,
    `  ${message}`,
    ...(severity === 'warning' && fixes.length
      ? [`  Fixes: ${fixes.map((fix) => fix.title).join(' | ')}. --fix applies the first.`]
      : []),
  ]);
}
