import type { Fix } from '../base/refusal';

export type Cause =
  'constant' | 'empty-cell' | 'dummy-trap' | 'one-hot-group' | 'equivalent' | 'nested' | 'too-few-rows' | 'combination';

export interface Dependency {
  cause: Cause;
  sources: string[];
  nullity: number;
  /** Under a penalty a dependency does no harm, and is only information. */
  severity: 'warning' | 'information';
  /** Every level is kept under a penalty, as Fullrank recommends. Views then offer no fix. */
  isExpected?: true;
  /** A few words, for a lens. */
  title: string;
  equation: string;
  message: string;
  relations: Record<string, number>[];
  /** The design columns, by position, whose coefficients it leaves undetermined. Empty in a scan. */
  columns: number[];
  crossTable?: CrossTable;
  /** In a scan: the rows on which it holds, and why it may not be worth a look. */
  rows?: number;
  minor?: 'coincidence' | 'implied';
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

/** Equal for findings about the same columns of the file, whether from a scan or a model. */
export function sourcesKey({ sources }: Pick<Dependency, 'sources'>): string {
  return JSON.stringify(sources.toSorted());
}

/** Tells a report's dependencies apart. */
export function dependencyKey(dependency: Pick<Dependency, 'cause' | 'sources'>): string {
  return `${dependency.cause} ${sourcesKey(dependency)}`;
}

export type DependencyOutline = Omit<Dependency, 'relations' | 'columns'>;
