import type { Notice, Page } from '../core/base/notice';
import type { Refusal } from '../core/base/refusal';
import type { Model } from '../core/model/model';
import type { Patch } from '../core/model/patch';
import type { DependencyOutline } from '../core/report/dependency';
import type { EffectChoice } from '../core/report/effects';
import type { Answer, DrawnPlot, Inputs, Progress, QuestionName } from './engine';

export const tabNames = ['coefficients', 'effects', 'design', 'dependencies', 'encodings', 'plots', 'compare'] as const;

export type TabName = (typeof tabNames)[number];

export type PanelCommand = 'saveModel' | 'predict' | 'exportScript' | 'copyMarkdown' | 'export';

export interface PanelState {
  uri: string;
  name: string;
  /** As the user last left it, which may be broken. */
  model: Model;
  /** Why the report is not that of `model`. */
  error?: Refusal['error'];
  isBusy: boolean;
  /** Whether the last fitted report that was sent still holds for the file. */
  hasReport: boolean;
  canUndo: boolean;
  canRedo: boolean;
  pinned: Model[];
  /** Notices about the model that do not come from fitting it. */
  notices: Notice[];
  /** What the scan found among all columns of the file. */
  scanned: DependencyOutline[];
}

/** Where the panel should take the user. */
export interface Focus {
  tab: TabName;
  /** The key of a dependency to single out. */
  dependency?: string;
  /** The column whose effect to show. */
  column?: string;
  /** The row of the design matrix to show. */
  row?: number;
}

/** No argument is optional: they travel as a JSON array, in which `undefined` arrives as `null`. */
export interface HostFunctions {
  ready(): void;
  /** Resolves when the refit has ended. Successive edits of one `gesture`, such as typing, are undone together. */
  edit(patch: Patch, options: { gesture?: string }): Promise<void>;
  step(direction: 'undo' | 'redo'): void;
  fixAll(): Promise<void>;
  refit(): void;
  cancel(): void;
  setPinned(pinned: Model[]): void;
  /** Replaces the whole model, as one step that can be undone. */
  adopt(model: Model): Promise<void>;
  /** Runs one of the extension's commands on the file. */
  run(
    ...call:
      [PanelCommand] | ['exportEffect', EffectChoice, isCopied: boolean] | ['saveSvg', title: string, svg: string]
  ): void;
  showPage(page: Page): void;
  /** Shows a line of the file, counted from 1. */
  reveal(line: number): Promise<void>;
  /** Asks about the last model that could be fitted. A new question cancels the last one of its name. */
  ask(name: QuestionName, inputs: Inputs<QuestionName>): Promise<Answer<QuestionName>>;
}

export interface ViewFunctions {
  showState(state: PanelState): void;
  /** A packed report of `length` bytes comes in pieces, in order. */
  showReport(piece: Uint8Array, start: number, length: number): void;
  showProgress(progress: Progress | undefined): void;
  focus(focus: Focus): void;
  /** For a report. */
  drawPlots(): Promise<DrawnPlot[]>;
}
