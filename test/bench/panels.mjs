// Tall tables for absorbed factors and for the families. All come from a seed.
import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { folder, seeded } from './workloads.mjs';

/** Writes the rows that `make` yields under a header, unless the file is there. */
function tall(name, header, make) {
  const file = path.join(folder, `${name}.csv`);
  if (existsSync(file)) return file;
  mkdirSync(folder, { recursive: true });
  const descriptor = openSync(`${file}.tmp`, 'w');
  let text = `${header}\n`;
  for (const cells of make(seeded())) {
    text += `${cells.join()}\n`;
    if (text.length < 2 ** 20) continue;
    writeFileSync(descriptor, text);
    text = '';
  }
  writeFileSync(descriptor, text);
  closeSync(descriptor);
  renameSync(`${file}.tmp`, file);
  return file;
}

/** Workers over ten years, and a tenth as many firms. Everyone moves anywhere every year, or else 5% to one of the 60 nearest firms. */
export function panel(workers, isMobile) {
  return tall(
    `panel-${workers}-${isMobile ? 'mobile' : 'sticky'}`,
    'y,x1,x2,worker,firm,year',
    function* ({ normal, uniform }) {
      const firms = workers / 10;
      const premiums = Array.from({ length: firms }, normal);
      for (let worker = 0; worker < workers; worker++) {
        const ability = normal();
        let firm = Math.floor(uniform() * firms);
        for (let year = 2010; year < 2020; year++) {
          if (isMobile) firm = Math.floor(uniform() * firms);
          else if (uniform() < 0.05)
            firm = (firm + firms + (uniform() < 0.5 ? -1 : 1) * Math.ceil(30 * uniform())) % firms;
          const x1 = ability / 2 + premiums[firm] / 2 + normal();
          const x2 = normal();
          const y = 0.4 * x1 - 0.2 * x2 + ability + premiums[firm] + normal();
          yield [...[y, x1, x2].map((value) => value.toFixed(4)), worker + 1, firm + 1, year];
        }
      }
    },
  );
}

const levelCounts = [3, 7, 12, 30, 50, 200];

/** The predictors of the million rows, with a target for each family. */
export function targets(rowCount) {
  const header = 'event,wins,trials,count,amount,kind,x1,x2,x3,x4,x5,x6,f1,f2,f3,f4,f5,f6';
  return tall(`targets-${rowCount}`, header, function* ({ normal, uniform }) {
    const slopes = Array.from({ length: 6 }, () => normal() / 5);
    const effects = levelCounts.map((count) => Array.from({ length: count }, () => normal() / 6));
    const wait = () => -Math.log(uniform());
    for (let row = 0; row < rowCount; row++) {
      const values = slopes.map(normal);
      const levels = levelCounts.map((count) => Math.floor(uniform() * count));
      const signal = values.reduce((sum, value, at) => sum + slopes[at] * value + effects[at][levels[at]], 0);
      const succeeds = () => Number(uniform() < 1 / (1 + Math.exp(-signal)));
      const trials = Array.from({ length: 2 + (row % 9) }, succeeds);
      const amount = Math.exp(signal) * (wait() + wait() + wait());
      let count = 0;
      for (let time = wait(); time < amount; time += wait()) count++;
      const merits = [0, signal, values[0], -signal, values[1] / 2].map((merit) => merit - Math.log(wait()));
      const own = [
        succeeds(),
        trials.reduce((a, b) => a + b),
        trials.length,
        count,
        (amount + 1e-4).toFixed(4),
        'pqrst'[merits.indexOf(Math.max(...merits))],
      ];
      yield [
        ...own,
        ...values.map((value) => value.toFixed(4)),
        ...levels.map((level, at) => `${'abcdef'[at]}_${level}`),
      ];
    }
  });
}

/** Six numbers and factors of 3, 7, 12 and 30 levels, with a five-point answer and a duration in days, of which some go on. */
export function outcomes(rowCount) {
  return tall(
    `outcomes-${rowCount}`,
    'answer,days,ended,x1,x2,x3,x4,x5,x6,f1,f2,f3,f4',
    function* ({ normal, uniform }) {
      const slopes = Array.from({ length: 6 }, () => normal() / 4);
      const effects = levelCounts.slice(0, 4).map((count) => Array.from({ length: count }, () => normal() / 4));
      for (let row = 0; row < rowCount; row++) {
        const values = slopes.map(normal);
        const levels = effects.map(({ length }) => Math.floor(uniform() * length));
        const signal = values.reduce(
          (sum, value, at) => sum + slopes[at] * value + (effects[at]?.[levels[at]] ?? 0),
          0,
        );
        const latent = signal + Math.log(1 / uniform() - 1);
        const end = -300 * Math.log(uniform()) * Math.exp(-signal);
        const lastSeen = 1000 * uniform();
        yield [
          1 + [-2, -0.7, 0.7, 2].filter((threshold) => latent > threshold).length,
          Math.ceil(Math.min(end, lastSeen)),
          Number(end < lastSeen),
          ...values.map((value) => value.toFixed(4)),
          ...levels.map((level, at) => `${'abcd'[at]}_${level}`),
        ];
      }
    },
  );
}

/** As lme4's InstEval: 73,421 ratings by 2,972 students of 1,128 lecturers in 14 departments. */
export function ratings() {
  return tall('ratings', 'y,x1,student,lecturer,department', function* ({ normal, uniform }) {
    const [students, lecturers, departments] = [2972, 1128, 14].map((length) => Array.from({ length }, normal));
    for (let row = 0; row < 73_421; row++) {
      const student = row % students.length;
      // Most lectures are in the student's own department.
      const department = (uniform() < 0.6 ? student : Math.floor(uniform() * 14)) % 14;
      const lecturer = row < lecturers.length ? row : department + 14 * Math.floor(80 * uniform() ** 2);
      const x1 = Number(uniform() < 0.43);
      const rating =
        3.2 -
        0.1 * x1 +
        0.33 * students[student] +
        0.5 * lecturers[lecturer] +
        0.1 * departments[lecturer % 14] +
        1.2 * normal();
      yield [Math.min(5, Math.max(1, Math.round(rating))), x1, student + 1, lecturer + 1, (lecturer % 14) + 1];
    }
  });
}
