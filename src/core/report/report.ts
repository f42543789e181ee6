import type { Notice } from '../base/notice';
import type { ColumnType, Group, Model } from '../model/model';
import type { Dependency } from './dependency';
import type { DesignReport, Level } from './design';
import type { Effect } from './effects';
import type { Encodings } from './encodings';
import type { Coefficient, FitReport, Share, Statistics, TermTest } from './fit';

/** The one value that lens, panel and terminal all show. It is plain JSON, and a public contract. */
export interface Report {
  table: TableReport;
  /** With every `auto` resolved. */
  model: Model;
  design?: DesignReport;
  dependencies: Dependency[];
  coefficients?: Coefficient[];
  /** Of an ordinal model. */
  thresholds?: Pick<Coefficient, 'name' | 'estimate' | 'stdError'>[];
  /** Of a mixed model, with each one's correlations with those before it in its term. */
  variances?: { name: string; sd: number; correlations?: number[] }[];
  terms?: TermTest[];
  statistics?: Statistics;
  /** Largest first. */
  importance?: Share[];
  /** In a scan with a target: what each column explains of it alone, most first. */
  relations?: (Share & { missing: number })[];
  fit?: FitReport;
  encodings?: Encodings;
  effects?: Effect[];
  notices: Notice[];
}

export interface TableReport {
  rows: number;
  /** With those that could not be read as rows of the table. */
  fileRows: number;
  delimiter: string;
  /** The line of the header or, without one, of the first row, counted from 1. */
  headerLine: number;
  hasHeader: boolean;
  hasRowNames: boolean;
  /** For a file that is no text. */
  stored?: { format: 'parquet' | 'workbook'; sheet?: string; sheets?: string[] };
  /** Those of the file, then a category for each group that is collapsed. */
  columns: ColumnReport[];
  /** Columns of 0 and 1 that are the levels of one category. */
  groups: (Group & { isCollapsed: boolean })[];
}

export interface ColumnReport {
  name: string;
  type: ColumnType;
  missing: number;
  /** For a category. */
  levels?: Level[];
  /** For text. */
  distinct?: number;
  /** For numbers and dates: the range, as it would be written, and counts in equal bins across it. */
  range?: [string, string];
  histogram?: number[];
}

/** The columns as a person counts them: a collapsed group stands in the place of its members. */
export function shownColumns({ columns, groups }: Pick<TableReport, 'columns' | 'groups'>): ColumnReport[] {
  const byName = new Map(columns.map((column) => [column.name, column]));
  const groupOf = new Map(
    groups.flatMap(({ name, columns: members, isCollapsed }) =>
      isCollapsed ? members.map((member) => [member, byName.get(name)]) : [],
    ),
  );
  return [...new Set(columns.map((column) => groupOf.get(column.name) ?? column))];
}
