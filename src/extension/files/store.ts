import type * as vscode from 'vscode';
import type { Model } from '../../core/model/model';

/** What the workspace remembers about a file. Later releases must keep reading this: see docs/architecture.md. */
export interface StoredModel {
  version: 1;
  model: Model;
  /** The last model that could be fitted, where `model` cannot. */
  lastGood?: Model;
  pinned?: Model[];
  /** The text of the model file when it was last read or written. */
  fileText?: string;
}

export class Store {
  constructor(private readonly memento: vscode.Memento) {}

  get(uri: vscode.Uri): StoredModel | undefined {
    const stored = this.memento.get<StoredModel>(keyOf(uri));
    return stored?.version === 1 ? stored : undefined;
  }

  set(uri: vscode.Uri, stored: StoredModel | undefined): void {
    void this.memento.update(keyOf(uri), stored);
  }
}

function keyOf(uri: vscode.Uri): string {
  return `model:${uri.toString()}`;
}
