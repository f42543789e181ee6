import type { Fix, Notice } from '../base/notice';
import type { Statistics } from '../inference/statistics';
import type { TermTest } from '../inference/term-tests';
import type { ColumnType, Model, Patch } from '../model/model';
import type { Cause } from '../rank/sets';
import type { CrossValidated } from '../solve/cross-validation';
import type { Descent } from '../solve/descent';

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

export interface DesignReport {
  rows: number;
  columns: number;
  rank: number;
  /** Runs of design columns that belong to one term. */
  groups: { term: string; sources: string[]; start: number; count: number; reference?: string }[];
  factors: FactorReport[];
  /** The columns of the file that `.` stands for, the target among them. */
  dot: string[];
}

export interface FactorReport {
  name: string;
  /** The `columns` entry of the model that holds its reference level. */
  column: string;
  /** In the rows used. */
  levels: Level[];
  reference: string;
}

export interface Dependency {
  cause: Cause;
  sources: string[];
  nullity: number;
  /** Under a penalty a dependency does no harm, and is only information. */
  severity: 'warning' | 'information';
  /** A few words, for a lens. */
  title: string;
  equation: string;
  message: string;
  relations: Record<string, number>[];
  /** The design columns, by position, whose coefficients it leaves undetermined. Empty in a scan. */
  columns: number[];
  crossTable?: CrossTable;
  /** The recommended one first. */
  fixes: Fix[];
}

/** Counts of rows by the first levels of two factors. */
export interface CrossTable {
  names: [string, string];
  rows: string[];
  columns: string[];
  counts: number[][];
  isCut: boolean;
}

export interface Coefficient {
  name: string;
  estimate: number;
  estimable: boolean;
  stdError: number | null;
  statistic: number | null;
  pValue: number | null;
  low: number | null;
  high: number | null;
  /** exp(estimate): the odds ratio of a logistic model, the rate ratio of a Poisson one. */
  ratio?: number | null;
  /** Set where separation drives the estimate to infinity, so that its size means nothing. */
  unbounded?: true;
}

export interface FitReport {
  title: string;
  method: string;
  objective: string;
  converged: boolean;
  /** The classes that count as 0 and as 1. */
  classes?: [string, string];
  descent?: Omit<Descent, 'working'>;
  crossValidation?: {
    curve: CrossValidated[];
    best: number;
    oneStandardError: number;
    path: { name: string; estimates: number[] }[];
  };
}

export interface Encodings {
  verdict: string;
  /** Whether the largest shift is no more than rounding. */
  samePredictions: boolean;
  maxPredictionShift: number;
  /** The first design columns with every level kept. */
  names: string[];
  variants: Variant[];
}

export interface Variant {
  title: string;
  patch: Patch;
  isCurrent: boolean;
  /** In the order of `names`; null for a dropped level. */
  estimates: (number | null)[];
  /** The most that a fitted value differs from the first variant's. */
  predictionShift: number;
}
