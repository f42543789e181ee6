import { posix } from 'node:path';
import * as vscode from 'vscode';
import { isRefusal, refuse, type Refusal } from '../../core/base/refusal';
import type { Model } from '../../core/model/model';
import { modelFileSuffix, parseModelFile, printModelFile } from '../../core/model/model-file';

/** NAME.fullrank.json beside a CSV. */
export class ModelFile {
  readonly uri: vscode.Uri;
  readonly name: string;
  /** An untitled document has no folder, and a revision, which differs from its file by a query, no neighbours. */
  readonly isPossible: boolean;
  /** Why the file on disk cannot be used. */
  problem?: Refusal['error'];
  /** What the file held when it was last read or written. */
  knownText?: string;

  constructor(private readonly data: vscode.Uri) {
    this.name = posix.parse(data.path).name + modelFileSuffix;
    this.uri = vscode.Uri.joinPath(data, '..', this.name);
    this.isPossible = data.scheme !== 'untitled' && data.query === '';
  }

  /** The file's model, if it is usable and has changed since it was last seen. */
  async readChange(): Promise<Model | undefined> {
    const text = await this.read();
    const model = text === undefined ? undefined : this.parse(text);
    this.problem = isRefusal(model) ? model.error : undefined;
    if (!model || isRefusal(model) || text === this.knownText || this.isForSibling(model)) return undefined;
    this.knownText = text;
    return { ...model, data: undefined };
  }

  /** Whether saving would replace something that this window has not taken in or, if it `wasForgotten`, anything. */
  async holdsSomethingElse(wasForgotten: boolean): Promise<boolean> {
    const text = await this.read();
    return text !== undefined && (wasForgotten || text !== this.knownText);
  }

  /** Writes in place: replacing the file would close its tab. */
  async write(model: Model): Promise<void> {
    const text = printModelFile(model, posix.basename(this.data.path));
    const before = this.knownText;
    this.knownText = text;
    try {
      await vscode.workspace.fs.writeFile(this.uri, new TextEncoder().encode(text));
      this.problem = undefined;
    } catch (error) {
      this.knownText = before;
      const message = `${this.name} cannot be written: ${(error as Error).message} The model is kept in the workspace.`;
      throw new Error(message, { cause: error });
    }
  }

  /** A text of a model file, naming this file's data and otherwise as it was. */
  pointedAtData(text: string): string {
    const name = JSON.stringify(posix.basename(this.data.path));
    return text.replace(/("data"\s*:\s*)"(?:[^"\\]|\\.)*"/, (_, key: string) => key + name);
  }

  /** Takes over the saved model of the data's former name, unless that would replace another. */
  async takeOver(former: ModelFile): Promise<void> {
    const text = await former.read();
    const model = text === undefined ? undefined : former.parse(text);
    if (text === undefined || (model && !isRefusal(model) && former.isForSibling(model))) return;
    const { fs } = vscode.workspace;
    if (former.uri.toString() !== this.uri.toString()) await fs.rename(former.uri, this.uri);
    await fs.writeFile(this.uri, new TextEncoder().encode(this.pointedAtData(text)));
  }

  /** Options alone would be fitted with a guessed formula, which nobody saved. */
  private parse(text: string): Model | Refusal {
    const model = parseModelFile(text, this.name);
    if (isRefusal(model) || model.formula?.trim()) return model;
    return refuse('damaged-model', `${this.name} is damaged: it has no formula. Correct it, or save the model again.`);
  }

  /** houses.csv and houses.tsv would share a model file; it belongs to the one that it names. */
  private isForSibling({ data }: Model): boolean {
    const named = posix.parse(data ?? this.data.path);
    const own = posix.parse(this.data.path);
    return named.name === own.name && named.ext !== own.ext;
  }

  private async read(): Promise<string | undefined> {
    if (!this.isPossible) return undefined;
    const bytes = await vscode.workspace.fs.readFile(this.uri).then(undefined, () => undefined);
    return bytes && vscode.workspace.decode(bytes, { encoding: 'utf8' }).then(undefined, () => '');
  }
}
