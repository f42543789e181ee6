import type { Scope } from '../formula/scope';
import type { Terms } from '../formula/terms';
import type { Model } from '../model/model';
import type { RowFilter } from './rows/row-filter';

/** The choices of a model that decide its variables and its rows. */
export interface FrameChoices {
  /** As the user left it. Fixes are patches to this. */
  stored: Model;
  scope: Scope;
  formulaText: string;
  formula: Terms;
  filter: RowFilter;
  gapsAreLevel: boolean;
  /** Columns of the file. */
  weights: string | null;
  frequency: string | null;
  cluster: string | null;
  secondCluster: string | null;
  time: string | null;
  unit: string | null;
  /** The column whose levels cross-validation keeps whole. Unlike `cluster`, it holds for a fit without errors too. */
  foldsBy: string | null;
}
