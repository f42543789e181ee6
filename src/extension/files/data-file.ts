import * as vscode from 'vscode';
import type { Notice } from '../../core/base/notice';
import { isRefusal } from '../../core/base/refusal';
import { typingKey, type Model } from '../../core/model/model';
import type { Outline } from '../../core/report/outline';
import type { Progress } from '../../protocol/engine';
import type { EngineClient } from '../model/engine-client';
import { Session } from '../model/session';
import { FileContent, watchFile } from './file-content';
import { ModelFile } from './model-file';
import type { Store, StoredModel } from './store';

/** How long typing must pause before the file is read again. */
const pauseMilliseconds = 300;

/** A CSV that is open in a tab or a panel: its scan and, once the user asks for one, its model. */
export class DataFile {
  readonly content: FileContent;
  readonly modelFile: ModelFile;
  /** Resolves once a stored or saved model, if there is one, has been taken up. */
  readonly opened: Promise<void>;
  session?: Session;
  scan?: Outline;
  private scanning?: AbortController;
  private wantsScan = false;
  private pause?: NodeJS.Timeout;
  private isDisposed = false;
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly progress = new vscode.EventEmitter<Progress | undefined>();
  private readonly disposables: vscode.Disposable[];
  readonly onDidChange = this.changes.event;
  readonly onDidProgress = this.progress.event;

  constructor(
    readonly uri: vscode.Uri,
    private readonly engine: EngineClient,
    private readonly store: Store,
  ) {
    const stored = store.get(uri.toString());
    this.content = new FileContent(uri);
    this.modelFile = new ModelFile(uri, stored?.fileText);
    this.disposables = [
      this.changes,
      this.progress,
      watchFile(uri, () => this.content.isReadFromDocument || this.contentChanged()),
      watchFile(this.modelFile.uri, () => void this.followModelFile()),
    ];
    if (stored) this.startSession(stored);
    this.opened = this.followModelFile().then(() => void this.rescan());
  }

  /** What the text editor should show: the model's findings or, without a model, the scan's. */
  get outline(): Outline | undefined {
    return this.session ? this.session.outline : this.scan;
  }

  /** Why what is stored about the file, beside it or in the workspace, cannot be used. */
  get problems(): Notice[] {
    const { problem } = this.modelFile;
    const unusable: Notice | undefined = problem && {
      code: 'unusable-model-file',
      message: problem.message,
      sources: [],
    };
    return [unusable, this.store.problem(this.content.key)].filter((notice) => notice !== undefined);
  }

  /** The file's model, which starts as a guess. */
  requireSession(): Session {
    return this.session ?? this.startSession({ model: { version: 1 } });
  }

  forgetModel(): void {
    this.session?.dispose();
    this.session = undefined;
    this.store.set(this.uri.toString(), undefined);
    this.changes.fire();
  }

  /** Scans now, and after each edit, even if the setting has the automatic scan off. */
  async findDependencies(): Promise<void> {
    this.wantsScan = true;
    if (!this.scan) await this.rescan();
  }

  /** Stops work on the old content at once, and starts again when typing has paused. */
  contentChanged(): void {
    this.content.invalidate();
    this.scanning?.abort();
    this.session?.dispose();
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      void this.session?.refit();
      void this.rescan();
    }, pauseMilliseconds);
  }

  async rescan(): Promise<void> {
    this.scanning?.abort();
    if (this.isDisposed) return;
    const { signal } = (this.scanning = new AbortController());
    // The editor gives no document for a very large file, which is then read only when the user asks.
    const isAutomatic =
      vscode.workspace.getConfiguration('fullrank', this.uri).get('scan.enabled', true) &&
      (this.content.document?.lineCount ?? Infinity) <= 300_000;
    const model: Model = this.session?.model ?? { version: 1 };
    const scan =
      isAutomatic || this.wantsScan
        ? await this.engine.ask(this.content, model, 'scan', [], { signal, isBackground: true })
        : undefined;
    if (signal.aborted) return;
    this.scan = isRefusal(scan) ? undefined : scan;
    this.changes.fire();
  }

  async saveModel(model: Model): Promise<void> {
    await this.modelFile.write(model);
    this.sessionChanged();
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.pause);
    this.content.invalidate();
    this.scanning?.abort();
    this.session?.dispose();
    this.session = undefined;
    this.engine.close(this.content.key);
    for (const disposable of this.disposables) disposable.dispose();
  }

  private startSession(stored: Omit<StoredModel, 'version'>): Session {
    let scannedAs = typingKey({});
    const changed = (): void => {
      this.sessionChanged();
      if (session.isBusy || scannedAs === typingKey(session.model)) return;
      scannedAs = typingKey(session.model);
      void this.rescan();
    };
    const session = new Session(
      this.engine,
      this.content,
      { changed, progressed: (progress) => this.progress.fire(progress) },
      stored,
    );
    this.session = session;
    void session.refit();
    return session;
  }

  private sessionChanged(): void {
    if (!this.session) return;
    const { model, lastGood, pinned } = this.session;
    this.store.set(this.uri.toString(), {
      version: 1,
      model,
      lastGood: lastGood === model ? undefined : lastGood,
      pinned,
      fileText: this.modelFile.knownText,
    });
    this.changes.fire();
  }

  private async followModelFile(): Promise<void> {
    const model = await this.modelFile.readChange();
    if (this.isDisposed) return;
    if (model && this.session) void this.session.adopt(model);
    else if (model) this.startSession({ model });
    this.changes.fire();
  }
}
