import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { range } from '../../src/core/linalg/vector';
import { defaultThreads } from '../../src/engine/loader';
import { spellCsv } from '../../src/engine/spelling';
import { useBundle } from './bundle';

const scratch = useBundle({ 'spelling-worker': 'src/engine/spelling-worker.ts' });

const pieces = range(300).map((at) => (at % 7 ? Float64Array.of(at, at / 7, NaN, -at, 1e-9, NaN) : `${at},,a note\n`));
const expected = range(300).map((at) => (at % 7 ? `${at},${at / 7},\n${-at},1e-9,\n` : `${at},,a note\n`));

async function spell(spellingScript: string, count = 2) {
  const texts = [];
  for (const text of spellCsv(pieces, 1e6, { ...defaultThreads(count), spellingScript })) {
    texts.push(text);
    // A reader takes its time, in which the helper starts and answers.
    await setTimeout(2);
  }
  return texts;
}

test.each([1, 2])('%i threads spell the pieces in order', async (count) => {
  expect(await spell(join(scratch.folder, 'spelling-worker.js'), count)).toEqual(expected);
});

test.each([
  ['fails', 'throw new Error("no")'],
  ['never answers', 'require("node:worker_threads").workerData.on("message", () => undefined)'],
])('no piece is lost if the helper %s', async (name, script) => {
  expect(await spell(scratch.write(`${name}.js`, script))).toEqual(expected);
});
