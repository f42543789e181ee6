// Compiles the kernels to the module that the core imports as #kernels.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { projectRoot } from './project.mjs';

const output = path.join(projectRoot, '.build/kernels.mjs');

const options = {
  optimizeLevel: 3,
  runtime: 'stub',
  enable: ['simd'],
  importMemory: true,
  noExportMemory: true,
  initialMemory: 1,
  noAssert: true,
};

export default async function buildKernels() {
  const source = readFileSync(path.join(projectRoot, 'src/core/linalg/dense/kernels.as'), 'utf8');
  const stamp = `// ${createHash('sha256').update(source).update(JSON.stringify(options)).digest('hex')}\n`;
  if (existsSync(output) && readFileSync(output, 'utf8').startsWith(stamp)) return;
  const { compileString } = await import('assemblyscript/asc');
  const { binary, error, stderr } = await compileString(source, options);
  if (error) throw new Error(`${error.message}\n${stderr.toString()}`);
  const code = `let compiled;
export function loadKernels(pages) {
  compiled ??= new WebAssembly.Module(Uint8Array.of(${binary.join()}));
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  return { ...new WebAssembly.Instance(compiled, { env: { memory } }).exports, memory };
}
`;
  mkdirSync(path.dirname(output), { recursive: true });
  writeFileSync(output, stamp + code);
}
