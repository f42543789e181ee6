import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Checkpoint } from '../core/base/checkpoint';

export interface Threads {
  count: number;
  /** The script that parses one part. */
  script: string;
  /** A thread is worth starting for this many bytes. */
  leastBytes: number;
}

/** A thread that reads a share of a file. It is cancelled by being ended. */
export class Helper<Result extends object> extends Worker {
  private readonly answer = new Promise<Result>((resolve, reject) => {
    this.once('message', resolve)
      .once('error', reject)
      .once('exit', () => reject(new Error('A reading thread stopped early.')));
  });

  constructor(script: string, task: object) {
    super(script, { workerData: task });
    // A helper whose part is never needed is ended, and nobody awaits it.
    this.answer.catch(() => undefined);
  }

  async result(checkpoint: Checkpoint): Promise<Result> {
    for (;;) {
      const result = await Promise.race([this.answer, setTimeout(100, undefined, { ref: false })]);
      if (result) return result;
      checkpoint('Reading', 1);
    }
  }
}
