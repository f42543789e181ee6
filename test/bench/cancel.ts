// usage: cancel FILE FORMULA SECONDS... Cancels a fit after each of those times, as the editor's Cancel button does,
// and prints as JSON the stage that was cancelled and the seconds until the work had stopped.
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { EngineClient } from '../../src/extension/model/engine-client';

const [path, formula, ...moments] = process.argv.slice(2);
const content = { key: path, version: 1, origin: () => Promise.resolve({ path }) };

async function cancelAfter(seconds: number) {
  const engine = new EngineClient(join(__dirname, 'worker.js'));
  const request = new AbortController();
  let stage = '';
  const answer = engine.ask(content, { version: 1, formula }, 'analyze', [], {
    signal: request.signal,
    onProgress: (progress) => (stage = progress.stage),
  });
  const isOver = await Promise.race([answer.then(() => true), delay(1000 * seconds, false)]);
  const started = performance.now();
  request.abort();
  engine.insistOnCancellation();
  await answer;
  const waited = (performance.now() - started) / 1000;
  engine.dispose();
  return isOver ? [] : [{ stage, waited }];
}

async function main() {
  const results = [];
  for (const moment of moments) results.push(...(await cancelAfter(Number(moment))));
  console.log(JSON.stringify(results));
}

void main();
