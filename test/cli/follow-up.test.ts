import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { useBundle } from '../engine/bundle';

const scratch = useBundle({ cli: 'src/cli/main.ts' });

/** The means are 2 for a and 7 for b, with a pooled variance of 2.5. */
function run(command: string, ...args: string[]) {
  const path = scratch.write('groups.csv', 'y,g,h,k\n1,a,u,p\n2,a,v,q\n3,a,w,q\n5,b,u,q\n7,b,v,p\n9,b,w,p');
  return spawnSync(process.execPath, [join(scratch.folder, 'cli.js'), command, path, ...args], { encoding: 'utf8' });
}

it('compares nested models by an F test', () => {
  const { status, stdout } = run('compare', 'y ~ g', 'y ~ 1');
  expect([status, stdout]).toEqual([0, expect.stringContaining('F(1, 4) = 15,')]);
});

it('gives a difference and its error with every level kept', () => {
  const [{ means, contrasts }] = JSON.parse(run('effects', 'y ~ g', '--coding', 'one-hot', '--json').stdout).effects;
  expect(means.map(({ estimate }) => estimate)).toEqual([expect.closeTo(2, 12), expect.closeTo(7, 12)]);
  expect(contrasts).toMatchObject([
    { name: 'b - a', estimate: expect.closeTo(5, 12), stdError: expect.closeTo(Math.sqrt(5 / 3), 12) },
  ]);
});

it('predicts a typed row', () => {
  const [header, row] = run('predict', 'y ~ g', '--at', 'g=b')
    .stdout.split('\n')
    .map((line) => line.split(','));
  expect(Number(row[header.indexOf('prediction')])).toBeCloseTo(7, 12);
});

it('clusters two ways, and no more', () => {
  const twoWays = ['y ~ g', '--cluster', 'h', '--cluster', 'k'];
  expect(JSON.parse(run('fit', ...twoWays, '--json').stdout).model).toMatchObject({
    se: 'cluster:h',
    secondCluster: 'k',
  });
  const { status, stderr } = run('fit', ...twoWays, '--cluster', 'g');
  expect([status, stderr]).toEqual([2, expect.stringContaining('at most twice')]);
});
