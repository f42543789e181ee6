import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Origin } from '../../protocol/engine';
import type { Content } from '../model/engine-client';
import { encodingLabel, isSameEncoding } from './encoding';

const languages = ['csv', 'tsv', 'csv (semicolon)', 'csv (pipe)', 'dynamic csv'];

export const tableDocuments: vscode.DocumentSelector = [
  ...languages.map((language) => ({ language })),
  { pattern: '**/*.{csv,tsv,CSV,TSV}' },
];

export function isTable(document: vscode.TextDocument): boolean {
  return vscode.languages.match(tableDocuments, document) > 0;
}

/** Copying more characters at once would hold up the editor, so a longer document is read from disk if it is saved. */
const mostCopied = 2 ** 21;

let lastVersion = 0;

/** The content of a URI as the user sees it: the open document, saved or not, or else the file. */
export class FileContent implements Content {
  readonly key: string;
  version = ++lastVersion;
  /** The file has changed, and the editor has not noticed. */
  isDocumentStale = false;

  /** `encoding` says how the file is to be decoded. A saved document that was decoded another way is not used. */
  constructor(
    readonly uri: vscode.Uri,
    private readonly encoding = (document: vscode.TextDocument): string | undefined => encodingLabel(document.encoding),
  ) {
    this.key = uri.toString();
  }

  get name(): string {
    return posix.basename(this.uri.path);
  }

  get document(): vscode.TextDocument | undefined {
    if (isStoredName(this.uri)) return undefined;
    return vscode.workspace.textDocuments.find(({ isClosed, uri }) => !isClosed && uri.toString() === this.key);
  }

  get isReadFromDocument(): boolean {
    const { document } = this;
    if (!document || document.isDirty || document.isUntitled) return !!document;
    if (this.isDocumentStale || !isSameEncoding(encodingLabel(document.encoding), this.encoding(document)))
      return false;
    return this.uri.scheme !== 'file' || lengthOf(document) <= mostCopied || !document.encoding.startsWith('utf8');
  }

  /** Makes every request about the content so far stale. */
  invalidate(): void {
    this.version = ++lastVersion;
  }

  async origin(): Promise<Origin> {
    const { document } = this;
    if (document && this.isReadFromDocument)
      return lengthOf(document) > mostCopied ? { bytes: await copyInSteps(document) } : { text: document.getText() };
    if (this.uri.scheme === 'file') return { path: this.uri.fsPath };
    return { bytes: await vscode.workspace.fs.readFile(this.uri) };
  }
}

function lengthOf(document: vscode.TextDocument): number {
  return document.offsetAt(new vscode.Position(document.lineCount, 0));
}

/**
 * A long document as UTF-8, copied with pauses for the editor into memory that the engine shares. The byte-order mark
 * overrides any encoding in the model.
 */
async function copyInSteps(document: vscode.TextDocument): Promise<Uint8Array> {
  const { version } = document;
  // A character takes three bytes at most, and those that stay unused take no memory.
  const bytes = Buffer.from(new SharedArrayBuffer(3 * (lengthOf(document) + 1)));
  let used = bytes.write('\ufeff');
  for (let line = 0; line < document.lineCount && document.version === version;) {
    const start = new vscode.Position(line, 0);
    line = document.positionAt(document.offsetAt(start) + mostCopied).line + 1;
    used += bytes.write(document.getText(new vscode.Range(start, new vscode.Position(line, 0))), used);
    await setImmediate();
  }
  return document.version === version ? bytes.subarray(0, used) : copyInSteps(document);
}

export function isTableName({ path }: vscode.Uri): boolean {
  return /\.((csv|tsv|tab|txt|dat)(\.gz)?|parquet|xlsx)$/i.test(path);
}

/** Such a file is no text, and is modelled without a text editor. */
export function isStoredName({ path }: vscode.Uri): boolean {
  return /\.(parquet|xlsx)$/i.test(path);
}
