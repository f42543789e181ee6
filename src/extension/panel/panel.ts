import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { createBirpc, type BirpcReturn } from 'birpc';
import * as vscode from 'vscode';
import type { Packed } from '../../protocol/engine';
import type { Focus, HostFunctions, PanelState, ViewFunctions } from '../../protocol/panel';
import type { DataFile } from '../files/data-file';
import { isStoredName } from '../files/file-content';
import { columnFor, revealLine } from '../files/tabs';
import type { Session } from '../model/session';

/** The editor copies a message several times over, so a report of many megabytes in one would hold it up. */
const bytesPerMessage = 2 ** 20;

/** One file's webview. It shows the file's session, and passes the user's edits to it. */
export class Panel {
  private readonly view: BirpcReturn<ViewFunctions, HostFunctions>;
  private isReady = false;
  private pendingFocus?: Focus;
  private sent: (Packed | undefined)[] = [];
  private readonly loaded = { resolve: (): void => undefined, promise: Promise.resolve() };
  private outgoing = Promise.resolve();

  constructor(
    readonly frame: vscode.WebviewPanel,
    readonly file: DataFile,
    dist: vscode.Uri,
  ) {
    const { webview } = frame;
    this.loaded.promise = new Promise((resolve) => (this.loaded.resolve = resolve));
    file.requireSession();
    const session = (): Session => file.requireSession();
    const functions: HostFunctions = {
      ready: () => {
        this.isReady = true;
        this.sent = [];
        this.update();
        this.loaded.resolve();
        if (this.pendingFocus) this.focus(this.pendingFocus);
      },
      edit: (patch, { gesture }) =>
        session()
          .edit(patch, { gesture })
          .then(() => this.outgoing),
      step: (direction) => file.step(direction),
      fixAll: () => session().fixAll(),
      refit: () => void session().refit(),
      cancel: () => session().cancel(),
      setPinned: (pinned) => session().setPinned(pinned),
      adopt: (model) => session().adopt(model),
      run: (command, ...inputs) => void vscode.commands.executeCommand(`fullrank.${command}`, file.uri, ...inputs),
      showPage: (page) => {
        const uri = vscode.Uri.joinPath(dist, '..', 'docs', `${page}.md`);
        const column = columnFor(uri, frame.viewColumn);
        void vscode.commands.executeCommand('vscode.openWith', uri, 'vscode.markdown.preview.editor', column);
      },
      reveal: async (line) => {
        if (!isStoredName(file.uri)) return revealLine(file.uri, line, frame.viewColumn);
        const row = await session().ask('rowOfLine', [line]);
        if (typeof row === 'number') this.focus({ tab: 'design', row });
      },
      ask: (name, inputs) => session().ask(name, inputs),
    };
    this.view = createBirpc<ViewFunctions, HostFunctions>(functions, {
      post: (message) => this.isReady && webview.postMessage(message),
      on: (listener) => webview.onDidReceiveMessage(listener),
      eventNames: ['showState', 'showReport', 'showProgress', 'focus'],
      timeout: 120_000,
    });
    const subscriptions = vscode.Disposable.from(
      // A panel shows a model, so it goes when that is forgotten, but not while another takes its place.
      file.onDidChange(() =>
        file.session ? this.update() : queueMicrotask(() => void (file.session ?? frame.dispose())),
      ),
      file.onDidProgress((progress) => void this.view.showProgress(progress)),
    );
    frame.onDidDispose(() => {
      this.isReady = false;
      subscriptions.dispose();
      file.session?.cancelQuestions();
    });
    webview.options = { enableScripts: true, localResourceRoots: [dist] };
    webview.html = panelHtml(webview, dist);
  }

  focus(focus: Focus): void {
    this.pendingFocus = this.isReady ? undefined : focus;
    if (this.isReady) this.sendInTurn(() => void this.view.focus(focus));
  }

  async drawPlots(): ReturnType<ViewFunctions['drawPlots']> {
    await this.loaded.promise;
    await this.outgoing;
    return this.view.drawPlots();
  }

  /** A state must not overtake the report that it describes. */
  private sendInTurn(send: () => Promise<void> | undefined): void {
    this.outgoing = this.outgoing.then(send);
  }

  private async sendReport(report: Packed): Promise<void> {
    for (let start = 0; start < report.length; start += bytesPerMessage) {
      if (start > 0) await setImmediate();
      void this.view.showReport(report.slice(start, start + bytesPerMessage), start, report.length);
    }
  }

  private update(): void {
    const { session, uri, content, scan, problems } = this.file;
    if (!this.isReady || !session) return;
    const reports = [session.report, session.tableReport];
    for (const report of reports)
      if (report && !this.sent.includes(report)) this.sendInTurn(() => this.sendReport(report));
    this.sent = reports;
    const { model, error, isBusy, notices, pinned } = session;
    const state: PanelState = {
      uri: uri.toString(),
      name: content.name,
      model,
      error,
      isBusy,
      hasReport: !!session.report,
      canUndo: this.file.canStep('undo'),
      canRedo: this.file.canStep('redo'),
      pinned,
      notices: [...problems, ...notices],
      scanned: scan?.dependencies ?? [],
    };
    this.sendInTurn(() => void this.view.showState(state));
  }
}

/** The page holds no data: everything from the file arrives as messages and is drawn as text. */
function panelHtml(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource} 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${asset('webview.css')}">
    <title>Fullrank</title>
  </head>
  <body><script nonce="${nonce}" src="${asset('webview.js')}"></script></body>
</html>`;
}
