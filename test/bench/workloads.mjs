// Generates the benchmark's files from a seed, once, in the temporary folder.
import { execFileSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { python } from '../../scripts/peers.mjs';

export const folder = path.join(tmpdir(), 'fullrank-bench');
export const numbers = ['x1', 'x2', 'x3', 'x4', 'x5', 'x6'];

/** Six normal predictors with four decimals, uniform factors of the given sizes, a numeric target y and a 0/1 target z. */
export function workload(rowCount, levelCounts) {
  const factors = levelCounts.map((_, index) => `f${index + 1}`);
  const file = path.join(folder, `${rowCount}-${levelCounts.join('-')}.csv`);
  if (!existsSync(file)) generate(file, rowCount, levelCounts, factors);
  return { file, factors, formula: (target) => `${target} ~ ${[...numbers, ...factors].join(' + ')}` };
}

export function seeded() {
  let state = 1;
  const uniform = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

function generate(file, rowCount, levelCounts, factors) {
  const { uniform, normal } = seeded();
  const slopes = numbers.map(() => normal() / 2);
  const effects = levelCounts.map((count) => Array.from({ length: count }, () => normal() / 3));
  mkdirSync(folder, { recursive: true });
  const descriptor = openSync(`${file}.tmp`, 'w');
  let text = `${['y', 'z', ...numbers, ...factors].join(',')}\n`;
  for (let row = 0; row < rowCount; row++) {
    const values = numbers.map(() => normal().toFixed(4));
    const levels = levelCounts.map((count) => Math.floor(uniform() * count));
    const signal =
      values.reduce((sum, value, at) => sum + slopes[at] * value, 0) +
      levels.reduce((sum, level, at) => sum + effects[at][level], 0);
    const targets = [(10 + signal + normal()).toFixed(4), uniform() < 1 / (1 + Math.exp(-signal)) ? 1 : 0];
    text += `${[...targets, ...values, ...levels.map((level, at) => `${'abcdef'[at]}_${level}`)].join(',')}\n`;
    if (text.length < 2 ** 20 && row < rowCount - 1) continue;
    writeFileSync(descriptor, text);
    text = '';
  }
  closeSync(descriptor);
  renameSync(`${file}.tmp`, file);
}

/** The same table as pandas writes it to Parquet. */
export function asParquet(file) {
  const stored = file.replace(/csv$/, 'parquet');
  if (!existsSync(stored))
    execFileSync(python, [
      '-c',
      'import pandas, sys; pandas.read_csv(sys.argv[1]).to_parquet(sys.argv[2])',
      file,
      stored,
    ]);
  return stored;
}
