import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { useBundle } from '../engine/bundle';

const scratch = useBundle({ cli: 'src/cli/main.ts', 'part-worker': 'src/engine/part-worker.ts' });
const cli = join(scratch.folder, 'cli.js');
const run = (args, input?, nodeFlags = []) =>
  spawnSync(process.execPath, [...nodeFlags, cli, ...args], { encoding: 'utf8', input });
const linesOf = (count, line) => Array.from({ length: count }, (_, row) => line(row)).join('\n');

it.each([
  ['stdout', 'y,x,twice\n1,2,4\n2,3,6\n5,7,14\n4,1,2\n3,9,18\n8,4,8\n7,6,12\n1,5,10', 1],
  ['stderr', 'A title\ny,x\n1,2\n2,3\n5,7\n4,1', 0],
])('keeps its status when nobody reads its %s', async (stream, text, status) => {
  const child = spawn(process.execPath, [cli, 'check', scratch.write(`${stream}.csv`, text)]);
  child[stream].destroy();
  expect(await once(child, 'exit')).toEqual([status, null]);
});

it.each([
  ['plain', (text) => text],
  ['gzipped', gzipSync],
])('reads %s standard input', (_, pack) => {
  expect(run(['design', '-', 'y ~ x'], pack('y,x\n1,2\n3,4')).stdout).toBe('Intercept,x\n1,2\n1,4\n');
});

it.each([
  ['piped', (text) => text],
  ['gzipped', gzipSync],
])('refuses an endless %s line', (_, pack) => {
  const { status, stderr } = run(['check', '-'], pack(`y,x\n1,${'7'.repeat(40_000_000)}`));
  expect([status, stderr]).toEqual([2, expect.stringMatching(/limit/)]);
});

it('keeps no distinct notes that the model does not use, and refuses a model of them that does not fit', () => {
  const path = scratch.write(
    'notes.csv',
    `y,x,note\n${linesOf(700_000, (row) => `${row % 7},${row % 11},the note of row ${row} which no other row has`)}`,
  );
  const small = ['--max-old-space-size=64'];
  expect(run(['fit', path, 'y ~ x', '--threads', '1'], '', small).status).toBe(0);
  const { status, stderr } = run(['fit', path, 'y ~ note', '--threads', '1'], '', small);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/memory/)]);
}, 60_000);

it('writes --output as UTF-8', () => {
  const output = join(scratch.folder, 'out.csv');
  expect(run(['design', '-', 'y ~ größe', '--output', output], 'y,größe\n1,2').stdout).toBe('');
  expect(readFileSync(output, 'utf8')).toContain('Intercept,größe\n1,2\n');
});

it('refuses a contradictory repeat, and takes an equal one', () => {
  const fit = (...flags) => run(['fit', '-', 'y ~ x', ...flags], 'y,x\n1,2\n3,4\n4,9\n2,2');
  expect(fit('--se', 'hc1', '--se', 'hc3')).toMatchObject({ status: 2, stderr: expect.stringMatching(/hc1.*hc3/) });
  expect(fit('--se', 'hc1', '--se', 'hc1').status).toBe(0);
});

it('suggests no name that is not close', () => {
  expect(run(['fit', '-', 'y ~ ls(x)'], 'y,x\n1,2').stderr).not.toContain('Did you mean');
});

it.each(['file', 'pipe', 'gzipped pipe'])('reads only the first rows of a %s, and says so', (kind) => {
  const text = `y,x\n\n${linesOf(60_000, (row) => `${row % 7},${row}`)}\n"never closed`;
  const input = kind === 'file' ? undefined : kind === 'pipe' ? text : gzipSync(text);
  const { stdout, stderr } = run(
    ['design', input ? '-' : scratch.write('long.csv', text), 'y ~ x', '--rows', '3'],
    input,
  );
  expect(stdout).toBe('Intercept,x\n1,0\n1,1\n1,2\n');
  expect(stderr).toContain('first-rows');
});

it('names the way past the limit on rows', () => {
  const { status, stderr } = run(['check', '-'], gzipSync(`y\n${'1\n'.repeat(16_000_001)}`));
  expect([status, stderr]).toEqual([2, expect.stringMatching(/PySpark[^]*--rows 1000000/)]);
});
