import { once } from 'node:events';
import type { Notice } from '../../core/base/notice';
import { isRefusal, refuse, type Refusal } from '../../core/base/refusal';
import { targetText } from '../../core/formula/edit';
import type { Model } from '../../core/model/model';
import { applyPatch, type Patch } from '../../core/model/patch';
import type { Outline } from '../../core/report/outline';
import type { Analysis, Answer, Inputs, Packed, Progress, QuestionName } from '../../protocol/engine';
import type { StoredModel } from '../files/store';
import type { Content, EngineClient } from './engine-client';
import { History, type Direction, type StepOptions } from './history';

export interface SessionListener {
  changed(): void;
  progressed(progress: Progress | undefined): void;
}

/** A file's model while the user works on it: its history, and the outcome of fitting it. */
export class Session {
  readonly history: History<{ model: Model; pinned: Model[] }>;
  lastGood?: Model;
  /** The report of `lastGood`. */
  report?: Packed;
  /** While the model has an error, a report with only the table as it is now. */
  tableReport?: Packed;
  outline?: Outline;
  error?: Refusal['error'];
  /** The formulas that Fullrank guessed, each with the notices of what it leaves out. */
  private readonly guesses = new Map<string | undefined, Notice[]>();
  /** The version of the content that `report` is about. */
  private reportVersion?: number;
  private readonly requests = new Map<string, AbortController>();

  constructor(
    private readonly engine: Pick<EngineClient, 'ask' | 'insistOnCancellation'>,
    private readonly content: Content,
    private readonly listener: SessionListener,
    stored: Omit<StoredModel, 'version'>,
  ) {
    this.history = new History({ model: stored.model, pinned: stored.pinned ?? [] });
    this.lastGood = stored.lastGood;
    if (stored.isGuess) this.guesses.set(stored.model.formula, []);
  }

  get model(): Model {
    return this.history.current.model;
  }

  get pinned(): Model[] {
    return this.history.current.pinned;
  }

  /** Whether the formula is a guess that the user has not touched. */
  get isGuess(): boolean {
    return this.guesses.has(this.model.formula);
  }

  get isBusy(): boolean {
    return this.requests.has('refit');
  }

  get notices(): Notice[] {
    return this.guesses.get(this.model.formula) ?? [];
  }

  /** Applies a patch, and lets go of the choices that it leaves behind. */
  async edit(patch: Patch, options?: StepOptions): Promise<void> {
    const hasNewTarget =
      patch.formula !== undefined && targetText(patch.formula ?? '') !== targetText(this.model.formula ?? '');
    const isAnswer = this.notices.some(({ fixes }) =>
      fixes?.some((fix) => JSON.stringify(fix.patch) === JSON.stringify(patch)),
    );
    const outdated: Patch = {
      ...(hasNewTarget && { positive: null, threshold: null, horizon: null }),
      ...((patch.read !== undefined || isAnswer) && this.isGuess && { formula: null }),
    };
    await this.adopt(applyPatch(this.model, { ...outdated, ...patch }), options, patch.omit === undefined);
  }

  /** With `mayRename`, omitted columns that the change has renamed or removed are let go instead of being an error. */
  async adopt(model: Model, options?: StepOptions, mayRename = false): Promise<void> {
    if (JSON.stringify(model) === JSON.stringify(this.model)) return;
    this.history.push({ model, pinned: this.pinned }, options);
    await this.refit(mayRename);
  }

  step(direction: Direction): void {
    this.history.step(direction);
    void this.refit();
  }

  async fixAll(options?: StepOptions): Promise<void> {
    const { model } = this;
    const fixed = await this.exclusively('fixAll', (signal) => this.send('fixAll', [], model, signal));
    if (fixed && !isRefusal(fixed) && this.model === model) await this.adopt(fixed, options);
  }

  setPinned(pinned: Model[]): void {
    this.history.push({ model: this.model, pinned });
    this.listener.changed();
  }

  /** Asks about the report. A new question cancels the last one of its name. */
  ask<Name extends QuestionName>(name: Name, inputs: Inputs<Name>): Promise<Answer<Name>> {
    return this.exclusively(name, async (signal) => {
      // An answer about newer content would not fit the report. The refit that is due ends the wait.
      if (this.report && this.reportVersion !== this.content.version) return void (await once(signal, 'abort'));
      return this.send(name, inputs, this.lastGood ?? this.model, signal);
    });
  }

  async refit(mayRename = false): Promise<void> {
    for (const request of this.requests.values()) request.abort();
    await this.exclusively('refit', async (signal) => {
      this.listener.changed();
      const analysis = await this.analyzeCurrent(signal, mayRename);
      if (!analysis) return;
      const { version } = this.content;
      if (analysis.error && this.lastGood && this.reportVersion !== version) {
        const restored = await this.analyze(this.lastGood, signal);
        if (!restored) return;
        if (!restored.error) this.report = restored.report;
      }
      this.outline = analysis.outline;
      this.error = analysis.error;
      this.reportVersion = version;
      this.tableReport = analysis.error ? analysis.report : undefined;
      if (!analysis.error) {
        this.report = analysis.report;
        this.lastGood = this.model;
      }
    });
    this.listener.changed();
  }

  cancel(): void {
    if (this.isBusy) {
      this.outline = undefined;
      this.error = refuse('cancelled', 'The fit was cancelled.', { isTransient: true }).error;
    }
    this.dispose();
    this.engine.insistOnCancellation();
    this.listener.progressed(undefined);
    this.listener.changed();
  }

  /** Stops all but the refit, which the lenses still need. */
  cancelQuestions(): void {
    for (const [name, request] of this.requests) if (name !== 'refit') request.abort();
  }

  dispose(): void {
    for (const request of this.requests.values()) request.abort();
    this.requests.clear();
  }

  private async analyzeCurrent(signal: AbortSignal, mayRename: boolean): Promise<Analysis | undefined> {
    if (this.model.formula === undefined) {
      const first = await this.send('firstModel', [], this.model, signal);
      if (!first) return undefined;
      if (isRefusal(first)) {
        const table =
          first.error.code === 'no-target' || first.error.fixes ? await this.analyze(this.model, signal) : {};
        return table && { ...table, ...first };
      }
      this.history.current.model = first.model;
      this.guesses.set(first.model.formula, first.notices);
    }
    const analysis = await this.analyze(this.model, signal);
    const { code, span, isInWhere, fixes } = analysis?.error ?? {};
    if (this.isGuess && code === 'unknown-column' && span && !isInWhere) {
      this.history.current.model = applyPatch(this.model, { formula: null });
      return this.analyzeCurrent(signal, mayRename);
    }
    if (!mayRename || code !== 'unknown-design-column') return analysis;
    this.history.current.model = applyPatch(this.model, fixes?.[0].patch ?? {});
    return this.analyze(this.model, signal);
  }

  private analyze(model: Model, signal: AbortSignal): Promise<Analysis | undefined> {
    return this.send('analyze', [], model, signal);
  }

  private send<Name extends QuestionName>(
    name: Name,
    inputs: Inputs<Name>,
    model: Model,
    signal: AbortSignal,
  ): Promise<Answer<Name>> {
    const isBackground = name === 'late';
    return this.engine.ask(this.content, model, name, inputs, {
      signal,
      isBackground,
      onProgress: (progress) => signal.aborted || isBackground || this.listener.progressed(progress),
    });
  }

  private async exclusively<Result>(name: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const request = new AbortController();
    this.requests.get(name)?.abort();
    this.requests.set(name, request);
    const result = await work(request.signal);
    if (this.requests.get(name) === request) this.requests.delete(name);
    if ([...this.requests.keys()].every((other) => other === 'late')) this.listener.progressed(undefined);
    return result;
  }
}
