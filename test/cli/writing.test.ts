import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { useBundle } from '../engine/bundle';
import { parquet } from '../engine/stored-files';

const scratch = useBundle({
  cli: 'src/cli/main.ts',
  'formats/parquet': 'src/engine/formats/parquet.ts',
  'part-worker': 'src/engine/part-worker.ts',
});
const inFolder = (name) => join(scratch.folder, name);
const table = `y,x\n${Array.from({ length: 2000 }, (_, row) => `${row % 7},${row}`).join('\n')}\n`;

function shell(script) {
  scratch.write('in.csv', table);
  const command = `fullrank() { "$NODE" cli.js "$@"; }; ${script}`;
  return spawnSync('bash', ['-c', command], {
    cwd: scratch.folder,
    encoding: 'utf8',
    env: { ...process.env, NODE: process.execPath },
  });
}

describe.skipIf(process.platform === 'win32')('writing', () => {
  it('never overwrites its input, even as standard input', () => {
    expect(shell('fullrank design - "y ~ x" --output in.csv < in.csv').status).toBe(2);
    expect(readFileSync(inFolder('in.csv'), 'utf8')).toBe(table);
  });

  it('never overwrites a part of a folder that it reads', () => {
    const bytes = parquet({ y: [1.5, 2.5, 4], x: [1, 2, 3.5] });
    mkdirSync(inFolder('parts'));
    writeFileSync(inFolder('parts/a.parquet'), bytes);
    expect(shell('fullrank design parts "y ~ x" --output parts/a.parquet').stderr).toContain('is an input');
  });

  it('keeps what its standard output has already, and a link to a new file', () => {
    const design = 'fullrank design in.csv "y ~ x" --output';
    shell(`echo old > log; ${design} /dev/stdout >> log; ln -s new.csv ahead.csv; ${design} ahead.csv`);
    expect(readFileSync(inFolder('log'), 'utf8')).toBe(`old\n${readFileSync(inFolder('new.csv'), 'utf8')}`);
  });

  it('keeps a link, and the mode of the file behind it', () => {
    chmodSync(scratch.write('private.csv', 'old'), 0o600);
    symlinkSync('private.csv', inFolder('link.csv'));
    expect(shell('fullrank design in.csv "y ~ x" --output link.csv').status).toBe(0);
    expect(lstatSync(inFolder('link.csv')).isSymbolicLink()).toBe(true);
    expect(statSync(inFolder('private.csv')).mode & 0o777).toBe(0o600);
    expect(readFileSync(inFolder('private.csv'), 'utf8')).toContain('Intercept,x');
  });

  it.each([
    'mkfifo pipe; cat pipe & fullrank design in.csv "y ~ x" --output pipe; wait; test -p pipe',
    'fullrank design in.csv "y ~ x" --output >(cat)',
  ])('writes into a pipe: %s', (script) => {
    expect(shell(script)).toMatchObject({ status: 0, stdout: expect.stringContaining('1,1999') });
  });

  it.each([
    ['a path through a file', 'fullrank design in.csv "y ~ x" --output in.csv/x', /in\.csv/],
    ['a write that is cut short', 'trap "" XFSZ; ulimit -f 2; fullrank design in.csv "y ~ x" > cut.csv', /writ/],
  ])('names %s', (_, script, cause) => {
    const { status, stderr } = shell(script);
    expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
    expect(stderr).not.toMatch(/bug/);
  });

  it.runIf(process.platform === 'linux')('runs under a limit on address space, or names it', () => {
    const { status, stderr } = shell('ulimit -v 8000000; fullrank fit in.csv "y ~ x"');
    expect(status === 0 || stderr.includes('ulimit -v')).toBe(true);
  });
});
