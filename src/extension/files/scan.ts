import * as vscode from 'vscode';
import { isRefusal } from '../../core/base/refusal';
import type { Model } from '../../core/model/model';
import type { Outline } from '../../core/report/outline';
import type { EngineClient } from '../model/engine-client';
import type { FileContent } from './file-content';

/** The dependencies among all of a file's columns, kept up to date in the background. */
export class FileScan {
  outline?: Outline;
  /** The user has asked for it, so it runs even if the setting has the automatic scan off. */
  isWanted = false;
  private running?: AbortController;

  constructor(
    private readonly engine: EngineClient,
    private readonly content: FileContent,
    private readonly changed: () => void,
  ) {}

  /** Scans the file as this model reads it. */
  async run(model: Model): Promise<void> {
    this.stop();
    const { signal } = (this.running = new AbortController());
    // The editor gives no document for a very large file, which is then read only when the user asks.
    const isAutomatic =
      vscode.workspace.getConfiguration('fullrank', this.content.uri).get('scan.enabled', true) &&
      (this.content.document?.lineCount ?? Infinity) <= 300_000;
    const scan =
      isAutomatic || this.isWanted
        ? await this.engine.ask(this.content, model, 'scan', [], { signal, isBackground: true })
        : undefined;
    if (signal.aborted) return;
    this.outline = isRefusal(scan) ? undefined : scan;
    this.changed();
  }

  stop(): void {
    this.running?.abort();
  }
}
