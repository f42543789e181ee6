import { parentPort, workerData } from 'node:worker_threads';
import type { Layout } from '../core/table/split/layout';
import { buffersOf } from '../core/table/split/part-reader';
import { watchHeap } from './memory';
import type { PartTask } from './parallel';
import { readPart } from './read-part';
import { FileSource } from './source';

// A thread that parses one part of a file, and hands its arrays over. It is cancelled by being ended.

const { path, encoding, bounds, index } = workerData as PartTask;

parentPort?.once('message', (layout: Layout) => {
  const file = new FileSource(path, encoding);
  const result = readPart(file, layout, bounds, index, watchHeap);
  file.close();
  parentPort?.postMessage(result, buffersOf(result.part));
});
