import { spawn, spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { useBundle } from '../engine/bundle';

const scratch = useBundle({ cli: 'src/cli/main.ts', 'part-worker': 'src/engine/part-worker.ts' });
const cli = join(scratch.folder, 'cli.js');
const clean = join(__dirname, '../fixtures/files/clean.csv');

function run(args: string[], env: NodeJS.ProcessEnv = {}): SpawnSyncReturns<string> {
  return spawnSync(process.execPath, [cli, ...args], { encoding: 'utf8', env: { ...process.env, ...env } });
}

const linesOf = (count: number, line: (row: number) => string): string =>
  Array.from({ length: count }, (_, row) => line(row)).join('\n');

describe('exit status', () => {
  it('is 0 for a fit, with notices on standard error only', () => {
    const { status, stdout, stderr } = run(['fit', clean.replace('clean.csv', 'title.csv'), 'price ~ size']);
    expect(status).toBe(0);
    expect(stdout).toContain('Intercept');
    expect(stdout).not.toContain('skipped-lines');
    expect(stderr).toContain('skipped-lines');
  });

  it('is 1 when check finds a dependency, and 0 once it is fixed', () => {
    const args = ['check', clean, 'price ~ city', '--coding', 'one-hot'];
    expect([run(args).status, run([...args, '--fix']).status]).toEqual([1, 0]);
  });

  it.each([
    [['price ~ C(size)', '--reference', 'C(nosuch)=3'], 'no column nosuch'],
    [['price ~ size', '--type', 'C(size)=number'], 'no column C(size)'],
    [['price ~ size', '--reference', 'size=50'], 'write C(size)'],
    [['price ~ size', '--positive', 'yes'], 'price has no class yes'],
  ])('is 2 for %j, which names no column or no level', (args, words) => {
    const { status, stderr } = run(['fit', clean, ...args]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  });

  it('is 0 for --help', () => {
    const { status, stdout } = run(['fit', '--help']);
    expect(status).toBe(0);
    expect(stdout).toContain('--date-order');
  });

  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const alphabet = (): string =>
    scratch.write('letters.csv', `${letters.join()}\n${letters.map((_, at) => at + 5).join()}`);
  const crossed = (): string =>
    scratch.write('ids.csv', `y,a,b\n${linesOf(100_000, (row) => `${row},a${row},b${row}`)}`);
  it.each<[string, () => string[], RegExp]>([
    ['a missing file', () => [join(scratch.folder, 'absent.csv'), 'y ~ x'], /no file.*absent/],
    ['a folder', () => [scratch.folder, 'y ~ x'], /directory without/],
    ['no formula', () => [clean], /formula/],
    ['an unknown column', () => [clean, 'price ~ sise'], /size/],
    ['an unknown flag', () => [clean, 'price ~ size', '--colour'], /--colour/],
    ['an unknown encoding', () => [clean, 'price ~ size', '--encoding', 'klingon'], /encoding/],
    ['a long delimiter', () => [clean, 'price ~ size', '--delimiter', ';;'], /one character/],
    ['no threads', () => [clean, 'price ~ size', '--threads', '0'], /--threads/],
    ['a flag for an unknown column', () => [clean, 'price ~ size', '--na', 'citi=?'], /city/],
    ['a strength without a penalty', () => [clean, 'price ~ size', '--alpha', '2'], /--penalty/],
    ['a formula that expands too far', () => [alphabet(), `a ~ (${letters.join('+')}) ** 20`], /limit/],
    ['two identifiers crossed', () => [crossed(), 'y ~ a:b'], /limit/],
  ])('is 2 for %s', (_, args, message) => {
    const { status, stdout, stderr } = run(['fit', ...args(), '--json']);
    expect(status).toBe(2);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at |Fullrank failed/);
    expect(JSON.parse(stdout)).toMatchObject({
      error: { code: expect.any(String), message: expect.stringMatching(message) },
    });
  });
});

describe('flags', () => {
  it.each([
    ['--delimiter :', 'y:x\n1:2', 'y ~ x', 'Intercept,x\n1,2'],
    ['--decimal ,', 'y;x\n1;1.234', 'y ~ x', 'Intercept,x\n1,1234'],
    ['--date-order dmy', 'y,x\n1,01/02/1970', 'y ~ x', 'Intercept,x\n1,31'],
    ['--no-header', '1,2\n3,4', 'V1 ~ V2', 'Intercept,V2\n1,2\n1,4'],
    ['--skip 2', 'a,b\n7,8\ny,x\n1,2', 'y ~ x', 'Intercept,x\n1,2'],
    ['--units-row', 'y,x\nkg,m\n1,2', 'y ~ x', 'Intercept,x\n1,2'],
    ['--na -999', 'y,x\n1,-999.0\n2,3', 'y ~ x', 'Intercept,x\n1,3'],
    ['--na g=', 'y,g\n1,Grvl\n2,NA', 'y ~ g', 'Intercept,g[T.NA]\n1,0\n1,1'],
    ['--type x=category', 'y,x\n1,10\n2,9', 'y ~ x', 'Intercept,x[T.10]\n1,1\n1,0'],
    ['--reference a=b=>=5', 'y,a=b\n1,<5\n2,>=5', 'y ~ .', 'Intercept,a=b[T.<5]\n1,1\n1,0'],
  ])('%s', (flags, text, formula, design) => {
    expect(run(['design', scratch.write('flags.csv', text), formula, ...flags.split(' ')]).stdout).toBe(`${design}\n`);
  });
});

describe('output', () => {
  it('does not depend on the time zone', () => {
    const path = scratch.write('dates.csv', 'y,d\n1,"Jan 2, 1970"\n2,1970-01-03 12:00');
    expect(run(['design', path, 'y ~ d'], { TZ: 'Pacific/Auckland' }).stdout).toBe('Intercept,d\n1,1\n1,2.5\n');
  });

  it('keeps text as text for a spreadsheet, and numbers as numbers', () => {
    const { stdout } = run(['design', scratch.write('sheet.csv', 'y,=1+1\n1,2\n2,-5'), 'y ~ .']);
    expect(stdout).toMatch(/^Intercept,"?'=1\+1"?\n1,2\n1,-5\n$/);
  });

  it('says that an empty column has no values', () => {
    expect(run(['check', scratch.write('empty.csv', 'a,b\n1,\n2,')]).stdout).toMatch(/^b +category +none +2$/m);
  });

  it.each([['check'], ['fit', 'y ~ .'], ['fit', 'y ~ .', '--json'], ['fit', 'y ~ gg'], ['encodings', 'y ~ .']])(
    'of %s %s holds no control character from the file',
    (command, ...rest) => {
      const path = scratch.write(
        'codes.csv',
        'y,g\x1b[1m\n1,\x1b[31ma\n2,\x1b[31mA\n4,b\x9b\x07\n5,b\x9b\x07\n7,c\u202ed',
      );
      const { stdout, stderr } = run([command, path, ...rest]);
      expect(stdout + stderr).toContain('\\u001b');
      expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    },
  );

  it('of many coefficients is one line of JSON, with every control character escaped', () => {
    const level = (row: number) => `${['a', 'b\x7f', 'θ\u2066'][Math.floor((row % 600) / 250)]}${row % 600}`;
    const path = scratch.write('levels.csv', `y,g\n${linesOf(1800, (row) => `${row % 7},${level(row)}`)}`);
    const { stdout } = run(['fit', path, 'y ~ g', '--json']);
    const report = JSON.parse(stdout) as { coefficients: unknown[] };
    expect(report.coefficients).toHaveLength(600);
    expect(stdout).toBe(`${JSON.stringify(report).replaceAll('\x7f', '\\u007f').replaceAll('\u2066', '\\u2066')}\n`);
  });

  it('ends quietly when the reader of the pipe leaves', async () => {
    const path = scratch.write('long.csv', `y,x\n${linesOf(100_000, (row) => `${row % 7},${row}.5`)}`);
    const child = spawn(process.execPath, [cli, 'design', path, 'y ~ x']);
    let stderr = '';
    child.stderr.on('data', (text: Buffer) => (stderr += text.toString()));
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await once(child, 'close')).toEqual([0, null]);
    expect(stderr).toBe('');
  });
});
