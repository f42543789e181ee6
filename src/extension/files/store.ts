import * as v from 'valibot';
import type * as vscode from 'vscode';
import type { Notice } from '../../core/base/notice';
import { modelSchema } from '../../core/model/schema';

/** What the workspace remembers about a file. Later releases must keep reading this: see docs/architecture.md. */
const storedSchema = v.object({
  version: v.literal(1),
  model: modelSchema,
  /** The last model that could be fitted, where `model` cannot. */
  lastGood: v.optional(modelSchema),
  pinned: v.optional(v.array(modelSchema)),
  /** The text of the model file when it was last read or written. */
  fileText: v.optional(v.string()),
  /** The model in that text was forgotten, so saving over it needs a question. */
  forgotFile: v.optional(v.boolean()),
  /** The formula is a guess that the user has not touched. */
  isGuess: v.optional(v.boolean()),
});

export type StoredModel = v.InferOutput<typeof storedSchema>;

/**
 * A value that cannot be read, such as one from a newer release, stays under its key for a release that can. What
 * this one stores for that file meanwhile goes under a second key.
 */
export class Store {
  constructor(private readonly memento: vscode.Memento) {}

  get(file: string): StoredModel | undefined {
    const stored = this.memento.get(this.keyOf(file));
    return v.is(storedSchema, stored) ? stored : undefined;
  }

  set(file: string, stored: StoredModel | undefined): void {
    void this.memento.update(this.keyOf(file), stored);
  }

  /** The files that have something stored. */
  files(): string[] {
    return [...new Set(this.memento.keys().map((key) => key.slice(key.indexOf(':') + 1)))];
  }

  /** Why what is stored for a file cannot be used, if it cannot. */
  problem(file: string): Notice | undefined {
    const stored = this.memento.get(`model:${file}`);
    const [issue] = (stored !== undefined && v.safeParse(storedSchema, stored).issues) || [];
    if (!issue) return undefined;
    const message = `The model that this workspace remembers for the file cannot be read (${v.getDotPath(issue) ?? 'it'}: ${issue.message}). It may be from a newer Fullrank, and is kept as it is.`;
    return { code: 'unreadable-state', message, sources: [] };
  }

  private keyOf(file: string): string {
    return `${this.problem(file) ? 'meanwhile' : 'model'}:${file}`;
  }
}
