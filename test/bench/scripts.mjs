// Parts of the benchmark that call the engine itself, and so are bundled first.
import path from 'node:path';
import { build } from 'esbuild';
import { projectRoot } from '../../scripts/project.mjs';
import { measure } from './measure.mjs';
import { folder } from './workloads.mjs';

const entries = [
  'test/bench/warm-engine',
  'test/bench/cancel',
  'test/bench/false-findings',
  'src/engine/worker',
  'src/engine/part-worker',
];
await build({
  entryPoints: Object.fromEntries(entries.map((name) => [path.basename(name), path.join(projectRoot, `${name}.ts`)])),
  bundle: true,
  platform: 'node',
  outdir: folder,
});

export async function runScript(name, ...args) {
  return JSON.parse((await measure([process.execPath, path.join(folder, `${name}.js`), ...args])).output);
}
