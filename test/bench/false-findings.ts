import { neverCancel } from '../../src/core/base/checkpoint';
import type { Model } from '../../src/core/model/model';
import { applyPatch } from '../../src/core/model/patch';
import { rankFindings } from '../../src/core/report/findings';
import type { Report } from '../../src/core/report/report';
import { accepted, type Choices, type Data, dataSetOf } from '../core/oracle/data';
import { gammaNoise, normal, poissonCount } from '../core/oracle/outcomes';
import { Random, times } from '../core/oracle/random';

// In worlds where x has no effect: how often its p-value is under 0.05, before and after following the advice.

const trials = Number(process.argv[2] ?? 1000);

interface World {
  title: string;
  choices: Choices;
  draw(random: Random): Data;
}

const normals = (random: Random, count: number) => times(count, () => normal(random));

/** x and y each have a part that all rows of a unit share. */
function units(random: Random, sizes: number[]): Data {
  const [xs, ys] = [0, 1].map(() => normals(random, sizes.length));
  const unitOf = sizes.flatMap((size, unit) => times(size, () => unit));
  return {
    y: unitOf.map((unit) => ys[unit] / 2 + normal(random)),
    x: unitOf.map((unit) => xs[unit] + normal(random) / 2),
    unit: unitOf.map((unit) => `u${unit}`),
  };
}

/** Autoregressive at 0.7. */
function drifting(random: Random, count: number): number[] {
  let value = normal(random) / Math.sqrt(1 - 0.7 ** 2);
  return times(count, () => (value = 0.7 * value + normal(random)));
}

const series = (random: Random) => ({
  y: drifting(random, 300),
  x: drifting(random, 300),
  day: times(300, (day) => new Date(Date.UTC(2024, 0, day)).toISOString().slice(0, 10)),
});

const worlds: World[] = [
  {
    title: 'plain',
    choices: { formula: 'y ~ x + z' },
    draw: (random) => ({
      y: normals(random, 300),
      x: normals(random, 300),
      z: normals(random, 300),
      unit: times(300, (row) => `u${row % 30}`),
    }),
  },
  {
    title: 'unequal variance',
    choices: { formula: 'y ~ x' },
    draw: (random) => ({
      y: times(300, (row) => (row < 45 ? 3 : 1) * normal(random)),
      x: times(300, (row) => Number(row < 45)),
    }),
  },
  {
    title: 'repeated units',
    choices: { formula: 'y ~ x' },
    draw: (random) =>
      units(
        random,
        times(40, () => 15),
      ),
  },
  {
    title: '15 clusters',
    choices: { formula: 'y ~ x', se: 'cluster:unit' },
    draw: (random) =>
      units(
        random,
        times(15, (unit) => Math.round(5 * 1.25 ** unit)),
      ),
  },
  {
    title: 'survey weights',
    choices: { formula: 'y ~ x', weights: 'w' },
    draw: (random) => ({
      y: times(500, () => Number(random.chance(0.3))),
      x: normals(random, 500),
      w: times(500, () => 1000 * Math.exp(normal(random) / 2)),
    }),
  },
  {
    title: 'overdispersed counts',
    choices: { formula: 'y ~ x', family: 'poisson' },
    draw: (random) => ({
      y: times(300, () => poissonCount(random, 6 * gammaNoise(random, 2))),
      x: normals(random, 300),
    }),
  },
  { title: 'drifting series', choices: { formula: 'y ~ x' }, draw: series },
  { title: 'drifting series, with --time', choices: { formula: 'y ~ x', time: 'day' }, draw: series },
];

const isFound = ({ coefficients = [] }: Report) => (coefficients.find(({ name }) => name === 'x')?.pValue ?? 1) < 0.05;
const firstFix = ({ dependencies, notices }: Report) =>
  rankFindings(dependencies, notices)
    .flatMap((each) => ('notice' in each ? each.notice : each.dependency).fixes ?? [])
    .at(0);

async function simulate({ title, choices, draw }: World): Promise<string> {
  const counts = { usual: 0, followed: 0, advised: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const data = await dataSetOf(draw(new Random(trial)));
    const fit = (model: Model) => accepted(data.fit(model, neverCancel)).firstReport;
    let model: Model = { version: 1, ...choices };
    counts.usual += Number(isFound(fit({ se: 'classical', ...model })));
    counts.advised += Number(!!firstFix(fit(model)));
    for (let fix, clicks = 0; clicks < 5 && (fix = firstFix(fit(model))); clicks++)
      model = applyPatch(model, fix.patch);
    counts.followed += Number(isFound(fit(model)));
  }
  const [usual, followed, advised] = Object.values(counts).map((count) => `${((100 * count) / trials).toFixed(1)}%`);
  return `  ${title}: R's default ${usual}; after the advice ${followed} (goal: at most 10%); advice on ${advised}`;
}

void Promise.all(worlds.map(simulate)).then((lines) => console.log(JSON.stringify(lines)));
