// Builds everything that runs into dist/. With --watch it rebuilds on each change.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { build, context } from 'esbuild';
import buildKernels from './build-kernels.mjs';
import { thirdPartyNotices } from './third-party.mjs';

const watch = process.argv.includes('--watch');
const shared = { bundle: true, outdir: 'dist', minify: !watch, sourcemap: watch, metafile: true, logLevel: 'warning' };
const bundles = [
  {
    entryPoints: {
      cli: 'src/cli/main.ts',
      extension: 'src/extension/main.ts',
      worker: 'src/engine/worker.ts',
      'part-worker': 'src/engine/part-worker.ts',
      'formats/parquet': 'src/engine/formats/parquet.ts',
      'formats/workbook': 'src/engine/formats/workbook.ts',
    },
    platform: 'node',
    target: 'node20',
    // The readers of Parquet and workbooks stay in files of their own, which only such a file loads.
    external: ['vscode', './formats/parquet.js', './formats/workbook.js'],
    supported: { 'dynamic-import': false },
  },
  { entryPoints: { webview: 'webview/main.tsx' }, platform: 'browser', target: 'chrome120' },
];

/** The JSON schema of model files, from the schema that validates them. */
async function modelJsonSchema() {
  const contents = `
    import { toJsonSchema } from '@valibot/to-json-schema';
    import { modelSchema } from './src/core/model/schema';
    import { families } from './src/core/family/families';
    const schema = toJsonSchema(modelSchema);
    schema.properties.family.enum = ['auto', ...families.map(({ name }) => name)];
    export default { title: 'Fullrank model', ...schema };`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    write: false,
  });
  return (await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)).default;
}

await buildKernels();
rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
writeFileSync('dist/model.schema.json', JSON.stringify(await modelJsonSchema(), null, 2));
const metafiles = [];
for (const bundle of bundles) {
  const builder = await context({ ...shared, ...bundle });
  metafiles.push((await builder.rebuild()).metafile);
  await (watch ? builder.watch() : builder.dispose());
}
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(metafiles));
