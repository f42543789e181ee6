import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Checkpoint } from '../core/base/checkpoint';
import { refuse } from '../core/base/refusal';
import type { Answer, ClientFunctions, EngineFunctions, QuestionName, Request } from '../protocol/engine';
import { refuseMemory, watchHeap } from './memory';
import { OpenFile } from './open-file';

// The engine's thread. It holds the open files and answers one request at a time.

class Cancellation extends Error {}

const files = new Map<string, OpenFile>();
let queue: Promise<unknown> = Promise.resolve();

const functions: EngineFunctions = {
  update: (file, origin) => void files.set(file, new OpenFile(origin)),
  close: (file) => void files.delete(file),
  openFiles: () => [...files.keys()],
  ask(request) {
    const answered = queue.then(() => answer(request));
    queue = answered;
    return answered;
  },
};

const client = createBirpc<ClientFunctions, EngineFunctions>(functions, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
  eventNames: ['progress'],
});

let current: Pick<Request, 'id' | 'cancelled'> & { reportedAt: number };

/** One for all requests, because a fit keeps it for the work that it leaves to later ones, such as its residuals. */
const checkpoint: Checkpoint = (stage, fraction) => {
  if (Atomics.load(current.cancelled, 0)) throw new Cancellation();
  watchHeap();
  if (Date.now() - current.reportedAt < 100) return;
  current.reportedAt = Date.now();
  void client.progress(current.id, { stage, fraction });
};

async function answer({ id, file, model, name, inputs, cancelled }: Request): Promise<Answer<QuestionName>> {
  current = { id, cancelled, reportedAt: Date.now() };
  try {
    checkpoint('Reading');
    return await files.get(file)?.answer(name, inputs, model, checkpoint);
  } catch (error) {
    if (error instanceof Cancellation) return undefined;
    const refusal = refuseMemory(error);
    if (refusal) return refusal;
    console.error(error);
    return refuse('internal', `Fullrank failed, which is a bug: ${String(error)}. The model is kept.`);
  }
}
