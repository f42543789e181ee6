// Tables of other shapes than the tall one, each after a public data set or a common case. All come from a seed.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { folder, seeded } from './workloads.mjs';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Writes the columns that `make` returns, by name, unless the file is there. */
function table(name, make) {
  const file = path.join(folder, `${name}.csv`);
  if (existsSync(file)) return file;
  const columns = make(seeded());
  const cells = Object.values(columns);
  const lines = cells[0].map((_, row) => cells.map((column) => column[row]).join());
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, `${Object.keys(columns).join()}\n${lines.join('\n')}\n`);
  return file;
}

/** Normal numbers, of which the first twenty bear on the target. */
export function dense(rowCount, columnCount, isBinary = false) {
  return table(`dense-${rowCount}-${columnCount}${isBinary ? '-binary' : ''}`, ({ normal, uniform }) => {
    const columns = times(columnCount, () => times(rowCount, () => normal().toFixed(4)));
    const signal = (row) => columns.slice(0, 20).reduce((sum, column, at) => sum + (column[row] * (at - 9.5)) / 20, 0);
    const y = times(rowCount, (row) =>
      isBinary ? Number(uniform() < 1 / (1 + Math.exp(-signal(row)))) : (signal(row) + normal()).toFixed(4),
    );
    return { y, ...Object.fromEntries(columns.map((column, at) => [`x${at + 1}`, column])) };
  });
}

/** Correlated numbers on many scales, and factors whose levels thin out quickly. */
function mixed({ normal, uniform }, rowCount, numberCount, levelCounts) {
  const common = times(rowCount, normal);
  const signal = times(rowCount, () => 0);
  const columns = {};
  for (let at = 0; at < numberCount; at++) {
    const values = common.map((value) => value + normal());
    const slope = normal() / 5;
    values.forEach((value, row) => (signal[row] += slope * value));
    columns[`x${at + 1}`] = values.map((value) => Math.round(10 ** (0.5 + (at % 4)) * (5 + value)));
  }
  levelCounts.forEach((count, at) => {
    const effects = times(count, () => normal() / 3);
    const draw = (row) => Math.floor(count * uniform() ** (4 + 2 * Math.tanh(common[row])));
    const levels = times(rowCount, (row) => (row < count ? (row + at) % count : draw(row)));
    levels.forEach((level, row) => (signal[row] += effects[level]));
    columns[`f${at + 1}`] = levels.map((level) => `v${level}`);
  });
  return { columns, signal };
}

/** As the Ames houses: 2,930 rows, 36 numbers with two totals among them, and 43 factors, five with one shared level. */
function houseColumns(random) {
  const levelCounts = times(43, (at) => [3, 5, 7, 4, 6, 2, 8, 5, 16, 4, 5][at % 11] + (at === 0 ? 25 : 0));
  const { columns, signal } = mixed(random, 2930, 34, levelCounts);
  columns.x35 = columns.x2.map((value, row) => value + columns.x3[row] + columns.x4[row]);
  columns.x36 = columns.x6.map((value, row) => value + columns.x7[row] + columns.x8[row]);
  for (const name of ['f2', 'f3', 'f4', 'f5', 'f7'])
    columns[name] = columns[name].map((level, row) => (row % 19 === 18 ? 'none' : level));
  return { y: signal.map((value) => Math.round(180_000 + 30_000 * (value + random.normal()))), ...columns };
}

export const houses = () => table('houses', houseColumns);

/** The same as pandas' get_dummies writes it. */
export function dummies() {
  const indicators = ([name, cells]) =>
    name.startsWith('f')
      ? [...new Set(cells)]
          .sort()
          .map((level) => [`${name}_${level}`, cells.map((cell) => (cell === level ? 'True' : 'False'))])
      : [[name, cells]];
  return table('dummies', (random) => Object.fromEntries(Object.entries(houseColumns(random)).flatMap(indicators)));
}

/** As the Adult census extract: 32,561 rows, six numbers and eight factors. */
export function census() {
  return table('census', (random) => {
    const { columns, signal } = mixed(random, 32_561, 6, [9, 16, 7, 15, 6, 5, 2, 42]);
    return { y: signal.map((value) => Number(random.uniform() < 1 / (1 + Math.exp(1 - 2 * value)))), ...columns };
  });
}

/** As a survey with skip patterns: 1,501 rows and 943 columns of codes, half of the cells missing, with recodes and sums. */
export function survey() {
  return table('survey', ({ uniform, normal }) => {
    const rowCount = 1501;
    const filters = times(120, (at) => {
      const share = at < 30 ? 1 : uniform() ** 2.5;
      return times(rowCount, () => uniform() < share);
    });
    const columns = [];
    for (let at = 0; at < 943; at++) {
      const asked = filters[Math.floor(120 * uniform())];
      const top = 2 + Math.floor(8 * uniform() ** 2);
      const refuses = uniform() < 0.3 ? 0.004 : 0;
      const answer = () =>
        at % 9 === 0 ? Math.round(900 * Math.exp(normal())) : 1 + Math.floor(top * uniform() ** 1.5);
      const [a, b] = times(2, () => columns[Math.floor(at * uniform())]);
      if (at > 500 && at % 7 === 0) columns.push(a.map((cell) => cell && 10 - cell));
      else if (at > 500 && at % 11 === 0)
        columns.push(a.map((cell, row) => (cell === '' || b[row] === '' ? '' : cell + b[row])));
      else
        columns.push(asked.map((isAsked) => (isAsked && uniform() >= refuses ? (at % 60 === 1 ? 1 : answer()) : '')));
    }
    return Object.fromEntries(columns.map((cells, at) => [`q${at + 1}`, cells]));
  });
}

/** As R's mtcars: 32 rows, with five measures and five small counts. */
export function cars() {
  return table('cars', ({ normal, uniform }) => {
    const columns = times(10, (at) =>
      times(32, () => (at < 5 ? (100 + 30 * normal()).toFixed(1) : Math.floor((at - 3) * uniform()))),
    );
    return {
      y: times(32, () => (20 + 6 * normal()).toFixed(1)),
      ...Object.fromEntries(columns.map((cells, at) => [`x${at + 1}`, cells])),
    };
  });
}
