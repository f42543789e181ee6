import { posix } from 'node:path';
import * as vscode from 'vscode';
import { isRefusal, type Refusal } from '../../core/base/refusal';
import type { Model } from '../../core/model/model';
import { modelFileSuffix, parseModelFile, printModelFile } from '../../core/model/model-file';

/** NAME.fullrank.json beside a CSV. */
export class ModelFile {
  readonly uri: vscode.Uri;
  readonly name: string;
  /** Why the file on disk cannot be used. */
  problem?: Refusal['error'];

  /** `knownText` is what the file held when it was last read or written. */
  constructor(
    private readonly data: vscode.Uri,
    public knownText?: string,
  ) {
    this.name = posix.parse(data.path).name + modelFileSuffix;
    this.uri = vscode.Uri.joinPath(data, '..', this.name);
  }

  /** The file's model, if it is usable and has changed since it was last seen. */
  async readChange(): Promise<Model | undefined> {
    const text = await this.read();
    const model = text === undefined ? undefined : parseModelFile(text, this.name);
    this.problem = isRefusal(model) ? model.error : undefined;
    if (!model || isRefusal(model) || text === this.knownText || this.isForSibling(model)) return undefined;
    this.knownText = text;
    return { ...model, data: undefined };
  }

  /** Whether saving would replace something that this window has not taken in. */
  async holdsSomethingElse(): Promise<boolean> {
    const text = await this.read();
    return text !== undefined && text !== this.knownText;
  }

  /** Writes beside the file and renames, so that a reader never sees half of it. */
  async write(model: Model): Promise<void> {
    const text = printModelFile(model, posix.basename(this.data.path));
    const temporary = this.uri.with({ path: `${this.uri.path}.${process.pid}.tmp` });
    const { fs } = vscode.workspace;
    await fs.writeFile(temporary, new TextEncoder().encode(text));
    try {
      await fs.rename(temporary, this.uri, { overwrite: true });
    } catch (error) {
      await fs.delete(temporary);
      throw error;
    }
    [this.knownText, this.problem] = [text, undefined];
  }

  /** houses.csv and houses.tsv would share a model file; it belongs to the one that it names. */
  private isForSibling({ data }: Model): boolean {
    const [named, own] = [posix.parse(data ?? this.data.path), posix.parse(this.data.path)];
    return named.name === own.name && named.ext !== own.ext;
  }

  private async read(): Promise<string | undefined> {
    if (this.data.scheme === 'untitled') return undefined;
    const bytes = await vscode.workspace.fs.readFile(this.uri).then(undefined, () => undefined);
    return bytes && vscode.workspace.decode(bytes, { encoding: 'utf8' }).then(undefined, () => '');
  }
}
