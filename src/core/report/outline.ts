import { formatCount, listOf, plural } from '../base/wording';
import type { DependencyOutline } from './dependency';
import { digestScan } from './digest';
import { headline } from './headline';
import type { ColumnReport, Report, TableReport } from './report';

/** A cell in the text of the file, counted from 0. */
export type CellPlace = [startLine: number, startCharacter: number, endLine: number, endCharacter: number];

/** The little of a report that the text editor shows: lenses, diagnostics and hovers. */
export interface Outline extends Omit<TableReport, 'columns'> {
  headline: string;
  columns: { name: string; facts: string[]; place?: CellPlace }[];
  dependencies: DependencyOutline[];
  /** Columns that the scan did not look at. */
  skipped: string[];
}

export function outlineOf(report: Report, places: (CellPlace | undefined)[], designNames: string[] = []): Outline {
  const designColumns = (name: string): string[] => {
    const groups = report.design?.groups.filter(({ sources }) => sources.includes(name)) ?? [];
    const total = groups.reduce((sum, { count }) => sum + count, 0);
    const names = groups.flatMap(({ start, count }) => designNames.slice(start, start + Math.min(count, 8)));
    return report.design ? [`Design columns: ${listOf(names, 8, total) || 'none'}`] : [];
  };
  const dependencies = report.dependencies.map((each) => ({ ...each, relations: undefined, columns: undefined }));
  return {
    ...report.table,
    headline: headline(report),
    columns: report.table.columns.map((column, index) => ({
      name: column.name,
      place: places[index],
      facts: [
        `Type: ${column.type}`,
        `Missing: ${formatCount(column.missing)} of ${plural(report.table.rows, 'row')}`,
        describeValues(column),
        ...designColumns(column.name),
      ],
    })),
    dependencies: report.design ? dependencies : digestScan(dependencies, report.table.rows).findings,
    skipped: report.notices.find(({ code }) => code === 'scan-skipped')?.sources ?? [],
  };
}

function describeValues({ levels, range, distinct = 0 }: ColumnReport): string {
  const first = levels?.slice(0, 8).map(({ name, count }) => `${name} (${formatCount(count)})`);
  if (first) return `Levels: ${listOf(first, 8, levels?.length) || 'none'}`;
  return range ? `Range: ${range.join(' to ')}` : `Distinct values: ${formatCount(distinct)}`;
}
