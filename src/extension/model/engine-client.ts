import { Worker, type ResourceLimits } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { refuse } from '../../core/base/refusal';
import type { Model } from '../../core/model/model';
import type { ClientFunctions, EngineFunctions } from '../../protocol/engine';
import type { Answer, Inputs, Origin, Progress, QuestionName } from '../../protocol/engine';

/** A file whose content the engine can be given. */
export interface Content {
  readonly key: string;
  /** Changes whenever the content does. */
  readonly version: number;
  origin(): Promise<Origin>;
}

export interface AskOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Gives way to any other request, and starts again after it. */
  isBackground?: boolean;
  /** The answer is wanted for the content as it was when asked, even if that changes meanwhile. */
  outlivesEdits?: boolean;
}

interface Running {
  worker: Worker;
  remote: BirpcReturn<EngineFunctions, ClientFunctions>;
  /** The version of each file that this worker has. */
  versions: Map<string, number>;
  wasEnded?: boolean;
}

const graceMilliseconds = 300;
/** On the desktop all threads of the extension host share one heap of 4 GB (microsoft/vscode#175792), so the worker takes half. */
const heapMegabytes = process.versions.electron ? 2048 : 4096;

/** The worker thread, started by the first request and again by the first after it dies. */
export class EngineClient {
  private running?: Running;
  private lastId = 0;
  private readonly pending = new Map<number, AskOptions & { cancel: () => void }>();

  constructor(
    private readonly script: string,
    private readonly resourceLimits: ResourceLimits = { maxOldGenerationSizeMb: heapMegabytes },
  ) {}

  get worker(): Worker | undefined {
    return this.running?.worker;
  }

  /** Resolves to undefined if the request is cancelled or the content changes meanwhile. Never rejects. */
  async ask<Name extends QuestionName>(
    content: Content,
    model: Model,
    name: Name,
    inputs: Inputs<Name>,
    options: AskOptions = {},
  ): Promise<Answer<Name>> {
    const { signal, isBackground, outlivesEdits } = options;
    const { key, version } = content;
    const isStale = (): boolean => !!signal?.aborted || (!outlivesEdits && content.version !== version);
    const id = ++this.lastId;
    const cancelled = new Int32Array(new SharedArrayBuffer(4));
    const cancel = (): void => void Atomics.store(cancelled, 0, 1);
    if (!isBackground) for (const other of this.pending.values()) if (other.isBackground) other.cancel();
    this.pending.set(id, { ...options, cancel });
    signal?.addEventListener('abort', cancel);
    let running: Running | undefined;
    try {
      const origin = this.running?.versions.get(key) === version ? undefined : await content.origin();
      if (isStale()) return undefined;
      running = this.running ??= this.start();
      const { remote, versions } = running;
      if (origin && versions.get(key) !== version) void remote.update(key, origin);
      versions.set(key, version);
      const answer = (await remote.ask({ id, file: key, model, name, inputs, cancelled })) as Answer<Name>;
      if (isStale()) return undefined;
      return answer === undefined && isBackground && cancelled[0]
        ? await this.ask(content, model, name, inputs, options)
        : answer;
    } catch (error) {
      if (isStale()) return undefined;
      if (running?.wasEnded) return await this.ask(content, model, name, inputs, options);
      return refuse('engine-failed', error instanceof Error ? error.message : String(error), { isTransient: true });
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /**
   * Ends the worker if it does not soon notice the requests that have been cancelled, as in one long pass over
   * millions of rows. Its tables are lost, so this is only for the user's own Cancel. Other requests start again.
   */
  insistOnCancellation(): void {
    const cancelled = [...this.pending].filter(([, { signal }]) => signal?.aborted).map(([id]) => id);
    setTimeout(() => cancelled.some((id) => this.pending.has(id)) && this.dispose(), graceMilliseconds);
  }

  /** Frees a file's table, and with the last file the worker. */
  close(key: string): void {
    const { running } = this;
    if (!running?.versions.delete(key)) return;
    if (running.versions.size === 0) this.dispose();
    else void running.remote.close(key);
  }

  async openFiles(): Promise<string[]> {
    return (await this.running?.remote.openFiles()) ?? [];
  }

  dispose(): void {
    if (this.running) this.running.wasEnded = true;
    void this.running?.worker.terminate();
    this.running = undefined;
  }

  private start(): Running {
    const worker = new Worker(this.script, { resourceLimits: this.resourceLimits });
    const remote = createBirpc<EngineFunctions, ClientFunctions>(
      { progress: (id, progress) => this.pending.get(id)?.onProgress?.(progress) },
      {
        post: (message) => worker.postMessage(message),
        on: (listener) => worker.on('message', listener),
        eventNames: ['update', 'close'],
        timeout: -1,
      },
    );
    let cause = 'stopped unexpectedly';
    worker.on('error', (error: NodeJS.ErrnoException) => {
      cause = error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? 'ran out of memory' : `failed (${error.message})`;
    });
    worker.on('exit', () => {
      if (this.running?.worker === worker) this.running = undefined;
      const message = `Fullrank's worker ${cause}. The model is kept, and the next request starts a new worker.`;
      remote.$close(new Error(message));
    });
    return { worker, remote, versions: new Map() };
  }
}
