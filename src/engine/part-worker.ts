import { parentPort, workerData } from 'node:worker_threads';
import type { Layout } from '../core/table/split/layout';
import { buffersOf } from '../core/table/split/part-reader';
import { watchHeap } from './memory';
import { type PartTask, readPart } from './read-part';

// A thread that parses one part of a file, and hands its arrays over.

parentPort?.once('message', (layout: Layout) => {
  const result = readPart(workerData as PartTask, layout, watchHeap);
  parentPort?.postMessage(result, buffersOf(result.part.columns, result.part.lines));
});
