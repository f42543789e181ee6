import type { Notice } from '../core/base/notice';
import type { Refusal } from '../core/base/refusal';
import type { Model } from '../core/model/model';
import type { Comparison } from '../core/report/comparison';
import type { DesignExtras, DesignWindow, WindowPlace } from '../core/report/design';
import type { EffectChoice, EffectView, WhatIf } from '../core/report/effects';
import type { Encodings } from '../core/report/encodings';
import type { LeftOutRows, RowLeftOut } from '../core/report/findings';
import type { Late, LatePart } from '../core/report/late';
import type { Offer, ScriptChoice } from '../core/report/offer';
import type { Outline } from '../core/report/outline';
import type { DataPlots, Figure, PlotChoice, ResidualPlots } from '../core/report/plots';
import type { UnseenRule } from '../core/report/prediction';
import type { Report } from '../core/report/report';

/** A file on disk, text that the editor has already decoded, or the bytes of a file that only the editor can reach. */
export type Origin = { path: string } | { text: string } | { bytes: Uint8Array };

/** An `Unpacked` as UTF-8 JSON. It can be megabytes, so it is in shared memory, and the extension host passes it on unread. */
export type Packed = Uint8Array;

export interface Unpacked {
  report: Report;
  offer: Offer;
}

/** How far a model got: to a fit, to a design, or only to the table. */
export interface Analysis {
  /** A fitted report or, beside an error, one with the table alone. */
  report?: Packed;
  outline?: Outline;
  error?: Refusal['error'];
}

/** What can be asked about one file under one model. Any answer may be a refusal instead. */
export interface Questions {
  scan(): Outline;
  firstModel(): { model: Model; notices: Notice[] };
  analyze(): Analysis;
  fixAll(): Model;
  designWindow(window: WindowPlace): DesignWindow;
  leftOutRows(start: number, count: number): LeftOutRows;
  /** Among the rows used, that of a line or the next. */
  rowOfLine(line: number): number;
  leaveOut(line: number): RowLeftOut;
  late(part: LatePart): Late;
  meaning(column: number): { text: string; effectOf?: string };
  effect(choice: EffectChoice): EffectView;
  effectTable(choice: EffectChoice, format: TableFormat, fileName: string): string;
  whatIf(changes: [name: string, text: string][]): WhatIf;
  encodings(): Encodings;
  dataPlots(choice: PlotChoice): DataPlots;
  figures(): Figure[];
  heldOutFigures(): Figure[];
  residualPlots(): ResidualPlots;
  compare(models: Model[], onCommonRows: boolean): Comparison;
  /** The predictions as CSV, unless they are written to a path, and what the user should be told about them. */
  predict(origin: Origin, unseen: UnseenRule, path?: string): { csv: string; summary?: string; warnings: string[] };
  scriptChoices(): ScriptChoice[];
  script(target: string, file: { path: string; encoding: string }, unseen?: UnseenRule): string;
  coefficientTable(format: TableFormat, fileName: string): string;
  /** One HTML file, with these plots. */
  reportPage(fileName: string, plots: DrawnPlot[]): string;
  writeDesign(path: string, extras: DesignExtras): true;
}

export interface DrawnPlot {
  title: string;
  svg: string;
}

export type TableFormat = 'markdown' | 'csv';

export type QuestionName = keyof Questions;
export type Inputs<Name extends QuestionName> = Parameters<Questions[Name]>;
export type Result<Name extends QuestionName> = ReturnType<Questions[Name]>;

/** Every request ends in a result, a refusal or a cancellation. */
export type Answer<Name extends QuestionName> = Result<Name> | Refusal | undefined;

export interface Request<Name extends QuestionName = QuestionName> {
  id: number;
  file: string;
  model: Model;
  name: Name;
  inputs: Inputs<Name>;
  /** Shared memory: a busy worker receives no messages, but sees this turn 1. */
  cancelled: Int32Array;
}

export interface Progress {
  stage: string;
  fraction?: number;
}

export interface EngineFunctions {
  /** Says where a file's content is, and that it has changed. */
  update(file: string, origin: Origin): void;
  close(file: string): void;
  ask(request: Request): Promise<Answer<QuestionName>>;
  openFiles(): string[];
}

export interface ClientFunctions {
  progress(id: number, progress: Progress): void;
}
