import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { spellPiece, type CsvPiece } from '../core/export/csv';
import type { Threads } from './parallel';

/** A thread is worth starting for this many rows. */
const leastRows = 100_000;
/** The helper has at most so many pieces in hand, and at most so many wait behind the first of them. */
const [mostSent, mostWaiting] = [4, 64];

/** The text of a CSV, in order. Spelling its numbers takes longer than computing them, so a long one gets a helper. */
export function* spellCsv(pieces: Iterable<CsvPiece>, rowCount: number, threads: Threads): Generator<string> {
  if (rowCount >= leastRows && threads.count > 1) yield* spellWithHelper(pieces, threads.spellingScript);
  else for (const piece of pieces) yield spellPiece(piece);
}

/** It never waits for the helper: what does not come back in time is spelled here. */
function* spellWithHelper(pieces: Iterable<CsvPiece>, script: string): Generator<string> {
  const { port1: port, port2 } = new MessageChannel();
  const worker = new Worker(script, { workerData: port2, transferList: [port2] }).on('error', () => undefined);
  const [waiting, sent]: { piece: CsvPiece }[][] = [[], []];
  try {
    for (const piece of pieces) {
      const slot = { piece };
      waiting.push(slot);
      if (typeof piece !== 'string' && sent.length < mostSent) {
        port.postMessage(piece);
        sent.push(slot);
      } else slot.piece = spellPiece(piece);
      const reply = receiveMessageOnPort(port);
      if (reply) sent.splice(0, 1)[0].piece = reply.message as string;
      while (waiting.length > mostWaiting || typeof waiting.at(0)?.piece === 'string')
        yield spellPiece(waiting.splice(0, 1)[0].piece);
    }
    for (const { piece } of waiting) yield spellPiece(piece);
  } finally {
    port.close();
    void worker.terminate();
  }
}
