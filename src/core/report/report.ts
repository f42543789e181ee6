import type { Notice } from '../base/notice';
import type { ColumnType, Model } from '../model/model';
import type { Dependency } from './dependency';
import type { DesignReport } from './design';
import type { Encodings } from './encodings';
import type { Coefficient, FitReport, Statistics, TermTest } from './fit';

/** The one value that lens, panel and terminal all show. It is plain JSON, and a public contract. */
export interface Report {
  table: TableReport;
  /** With every `auto` resolved. */
  model: Model;
  design?: DesignReport;
  dependencies: Dependency[];
  coefficients?: Coefficient[];
  terms?: TermTest[];
  statistics?: Statistics;
  fit?: FitReport;
  encodings?: Encodings;
  notices: Notice[];
}

export interface Level {
  name: string;
  count: number;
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
  columns: ColumnReport[];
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
