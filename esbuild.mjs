// Builds everything that runs into dist/. With --watch it rebuilds on each change.
import { rmSync } from 'node:fs';
import { context } from 'esbuild';

const watch = process.argv.includes('--watch');
const shared = { bundle: true, outdir: 'dist', minify: !watch, sourcemap: watch, logLevel: 'warning' };
const builds = [
  {
    entryPoints: { cli: 'src/cli/main.ts', 'part-worker': 'src/engine/part-worker.ts' },
    platform: 'node',
    target: 'node20',
    external: ['vscode'],
  },
];

rmSync('dist', { recursive: true, force: true });
for (const build of builds) {
  const builder = await context({ ...shared, ...build });
  await builder.rebuild();
  await (watch ? builder.watch() : builder.dispose());
}
