import { Worker } from 'node:worker_threads';
import type { Checkpoint } from '../core/base/checkpoint';

// A thread that reads a share of a file.

export interface Helper<Result> {
  worker: Worker;
  result: Promise<Result>;
}

export function startHelper<Result>(script: string, task: object): Helper<Result> {
  const worker = new Worker(script, { workerData: task });
  const result = new Promise<Result>((resolve, reject) => {
    worker
      .once('message', resolve)
      .once('error', reject)
      .once('exit', () => reject(new Error('A reading thread stopped early.')));
  });
  // A helper whose part is never needed is ended, and nobody awaits it.
  result.catch(() => undefined);
  return { worker, result };
}

export async function whileChecking<Result>(work: Promise<Result>, checkpoint: Checkpoint): Promise<Result> {
  for (;;) {
    let timer: NodeJS.Timeout | undefined;
    const pause = new Promise<undefined>((resolve) => (timer = setTimeout(resolve, 100, undefined)));
    const result = await Promise.race([work, pause]).finally(() => clearTimeout(timer));
    if (result !== undefined) return result;
    checkpoint('Reading', 1);
  }
}
