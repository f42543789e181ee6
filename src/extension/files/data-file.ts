import * as vscode from 'vscode';
import type { Notice } from '../../core/base/notice';
import { typingKey, type Model } from '../../core/model/model';
import { applyPatch } from '../../core/model/patch';
import type { Outline } from '../../core/report/outline';
import type { Progress } from '../../protocol/engine';
import type { EngineClient } from '../model/engine-client';
import { History, type Direction } from '../model/history';
import { Session } from '../model/session';
import { encodingLabel, isSameEncoding } from './encoding';
import { FileContent } from './file-content';
import { ModelFile } from './model-file';
import { FileScan } from './scan';
import type { Store, StoredModel } from './store';
import { watchFile, watchLinkTarget } from './watch';

/** How long typing must pause before the file is read again. */
const pauseMilliseconds = 300;

/** A CSV that is open in a tab or a panel: its scan and, once the user asks for one, its model. */
export class DataFile {
  readonly content: FileContent;
  readonly modelFile: ModelFile;
  /** Resolves once a stored or saved model, if there is one, has been taken up. */
  readonly opened: Promise<void>;
  /** The sources of the finding that was clicked last, whose lens keeps its place on the line. */
  singled?: string;
  /** Forgetting a model is a step in this, so that it can be undone with its history and its pinned models. */
  private readonly sessions = new History<Session | undefined>(undefined);
  private readonly scanner: FileScan;
  /** The session whose model the model file holds or held. */
  private fileOwner?: Session;
  private documentEncoding?: string;
  private readAs: Model = { version: 1 };
  private pause?: NodeJS.Timeout;
  private isDisposed = false;
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly progress = new vscode.EventEmitter<Progress | undefined>();
  private readonly disposables: vscode.Disposable[];
  readonly onDidChange = this.changes.event;
  readonly onDidProgress = this.progress.event;

  constructor(
    readonly uri: vscode.Uri,
    readonly engine: EngineClient,
    private readonly store: Store,
  ) {
    const stored = store.get(uri.toString());
    this.content = new FileContent(uri, ({ encoding }) =>
      this.session ? this.session.model.read?.encoding : encodingLabel(encoding),
    );
    this.modelFile = new ModelFile(uri);
    this.scanner = new FileScan(engine, this.content, () => this.changes.fire());
    this.documentEncoding = this.content.document?.encoding;
    this.disposables = [
      this.changes,
      this.progress,
      watchFile(uri, () => this.content.isReadFromDocument || this.contentChanged()),
      watchLinkTarget(uri, () => this.contentChanged(true)),
      watchFile(this.modelFile.uri, () => void this.followModelFile()),
    ];
    if (stored) this.takeUp(stored);
    this.opened = this.followModelFile().then(() => void this.rescan());
  }

  get session(): Session | undefined {
    return this.sessions.current;
  }

  get scan(): Outline | undefined {
    return this.scanner.outline;
  }

  /** What the text editor should show: the model's findings or, without any, the scan's. */
  get outline(): Outline | undefined {
    return this.session?.outline ?? this.scan;
  }

  /** Why what is stored about the file, beside it or in the workspace, cannot be used. */
  get problems(): Notice[] {
    const { problem } = this.modelFile;
    const unusable = problem && { code: 'unusable-model-file' as const, message: problem.message, sources: [] };
    return [unusable ?? [], this.store.problem(this.content.key) ?? []].flat();
  }

  /** The file's model, which starts as a guess. */
  requireSession(): Session {
    return this.session ?? this.startSession({ model: { version: 1 } });
  }

  /** Takes up a stored model. One that is there already can be had back by an undo. */
  takeUp(stored: Omit<StoredModel, 'version'>): void {
    this.modelFile.knownText = stored.fileText;
    if (this.session) this.forgetModel();
    this.startSession(stored, stored.fileText !== undefined && !stored.forgotFile);
  }

  forgetModel(): void {
    this.switchSession(() => this.sessions.push(undefined));
  }

  canStep(direction: Direction): boolean {
    return !!this.session?.history.can(direction) || this.sessions.can(direction);
  }

  step(direction: Direction): void {
    if (this.session?.history.can(direction)) this.session.step(direction);
    else if (this.canStep(direction)) this.switchSession(() => this.sessions.step(direction));
  }

  /** Scans now, and after each edit, even if the setting has the automatic scan off. */
  async findDependencies(): Promise<void> {
    this.scanner.isWanted = true;
    if (!this.scan) await this.rescan();
  }

  /** Stops work on the old content at once, and starts again when typing has paused. */
  contentChanged(isDocumentStale = false): void {
    this.content.isDocumentStale = isDocumentStale;
    this.content.invalidate();
    this.scanner.stop();
    this.session?.dispose();
    this.session?.history.forgetFixes();
    this.changes.fire();
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      void this.session?.refit();
      void this.rescan();
    }, pauseMilliseconds);
  }

  /** The model takes the document's encoding when the user changes that, or saves the document in it. */
  followEncoding({ encoding }: vscode.TextDocument, isSaved = false): void {
    const hasChanged = this.documentEncoding !== undefined && encoding !== this.documentEncoding;
    this.documentEncoding = encoding;
    const label = encodingLabel(encoding);
    if ((hasChanged || isSaved) && !isSameEncoding(label, this.session?.model.read?.encoding))
      void this.session?.edit({ read: { encoding: label ?? null } });
  }

  async rescan(): Promise<void> {
    if (!this.isDisposed) await this.scanner.run(this.session?.model ?? { version: 1 });
  }

  /** Whether saving needs a question first. */
  wouldReplaceAnother(): Promise<boolean> {
    return this.modelFile.holdsSomethingElse(this.fileOwner !== this.session);
  }

  async saveModel(model: Model): Promise<void> {
    await this.modelFile.write(model);
    this.fileOwner = this.session;
    this.sessionChanged();
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.pause);
    this.content.invalidate();
    this.scanner.stop();
    this.session?.dispose();
    this.sessions.current = undefined;
    this.engine.close(this.content.key);
    for (const disposable of this.disposables) disposable.dispose();
  }

  private startSession(stored: Omit<StoredModel, 'version'>, ownsFile = false): Session {
    const { document } = this.content;
    const encoding = stored.model.read?.encoding ?? (document && encodingLabel(document.encoding));
    const model = encoding ? applyPatch(stored.model, { read: { encoding } }) : stored.model;
    const listener = { changed: () => this.sessionChanged(), progressed: this.progress.fire.bind(this.progress) };
    const session = new Session(this.engine, this.content, listener, { ...stored, model });
    if (ownsFile) this.fileOwner = session;
    this.switchSession(() => (this.sessions.current = session));
    return session;
  }

  private switchSession(change: () => void): void {
    this.session?.dispose();
    change();
    if (this.session) void this.session.refit();
    else this.sessionChanged();
  }

  private sessionChanged(): void {
    if (this.isDisposed) return;
    const { session } = this;
    const stored = session && {
      version: 1 as const,
      model: session.model,
      lastGood: session.lastGood === session.model ? undefined : session.lastGood,
      pinned: session.pinned,
      isGuess: session.isGuess || undefined,
      fileText: this.modelFile.knownText,
      forgotFile: (this.modelFile.knownText !== undefined && this.fileOwner !== session) || undefined,
    };
    this.store.set(this.content.key, stored);
    this.followReading(session?.model ?? { version: 1 });
    this.changes.fire();
  }

  /** The encoding decides whether the document or the file is read, and any change of reading outdates the scan. */
  private followReading(model: Model): void {
    const before = this.readAs;
    this.readAs = model;
    if (model.read?.encoding !== before.read?.encoding) this.content.invalidate();
    if (typingKey(model) !== typingKey(before)) queueMicrotask(() => void this.rescan());
  }

  private async followModelFile(): Promise<void> {
    const model = await this.modelFile.readChange();
    if (this.isDisposed) return;
    if (model && this.session) {
      this.fileOwner = this.session;
      void this.session.adopt(model);
    } else if (model) this.startSession({ model }, true);
    this.changes.fire();
  }
}
