import { expect, test } from 'vitest';
import { findEffects } from '../../../src/core/analysis/effects/effects';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { range } from '../../../src/core/linalg/vector';
import { defaultThreads, Loader } from '../../../src/engine/loader';
import { accepted } from '../oracle/data';
import { forSeeds, times } from '../oracle/random';
import { estimatesOf, expectClose, fitData, refused, tryFit } from '../oracle/run';

const dayOf = (days: number) => new Date(days * 86_400_000).toISOString().slice(0, 10);

/** How each kind of time spells its steps. Day 4 was a Monday. */
const clocks: Record<string, (step: number) => string | number> = {
  numbers: (step) => 1990 + 5 * step,
  days: (step) => dayOf(18_000 + step),
  weeks: (step) => dayOf(18_000 + 7 * step),
  'working days': (step) => dayOf(4 + 7 * (2600 + Math.floor(step / 5)) + (step % 5)),
  'ends of months': (step) => new Date(Date.UTC(2020, step + 1, 0)).toISOString().slice(0, 10),
  quarters: (step) => `${2015 + Math.floor(step / 4)} Q${1 + (step % 4)}`,
};

test.each(Object.keys(clocks))('lags go by %s within a unit, whatever the order of the rows and their holes', (clock) =>
  forSeeds(5, async (random) => {
    const all = ['u', 'v', 'w'].flatMap((unit) =>
      times(24, (step) => ({ unit, step, x: random.integer(-50, 50), y: random.integer(0, 99) })),
    );
    const rows = random.shuffle(all.filter(() => random.chance(0.9)));
    const xAt = (steps: number) =>
      rows.map(({ unit, step }) => rows.find((other) => other.unit === unit && other.step === step - steps)?.x ?? '');
    const data = {
      unit: rows.map(({ unit }) => unit),
      time: rows.map(({ step }) => clocks[clock](step)),
      x: xAt(0),
      y: rows.map(({ y }) => y),
      x1: xAt(1),
      x2: xAt(2),
      next: xAt(-1),
    };
    const where = 'y > 9';
    const lagged = await fitData(data, {
      formula: 'y ~ diff(x) + lag(x, 1:2) + lead(x)',
      time: 'time',
      unit: 'unit',
      where,
    });
    expectClose(
      estimatesOf(lagged),
      estimatesOf(await fitData(data, { formula: 'y ~ I(x - x1) + x1 + x2 + next', where })),
    );
  }),
);

const series = { t: range(12), x: [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8], y: [0, 7, 3, 9, 3, 11, 19, 5, 13, 11, 7, 11] };

test.each([
  ['no time', {}, undefined, /time/],
  ['a repeated time', { t: series.t.with(5, 4) }, 't', /lines 6 and 7/],
  ['a time that is text', { t: series.t.map((step) => 'abcdefghijkl'[step]) }, 't', /t .*(date|number)/],
  ['an irregular step', { t: series.t.with(5, 4.6) }, 't', /step/],
])('%s gets a message', async (_, change, time, message) => {
  expect(refused(await tryFit({ ...series, ...change }, { formula: 'y ~ lag(x)', time })).message).toMatch(message);
});

test('new rows take their first lag from training, and one whose lag is unknown gets no number', async () => {
  const loader = new Loader(
    { text: ['t,x,y', ...series.t.map((t) => [t, series.x[t], series.y[t]])].join('\n') },
    defaultThreads(1),
  );
  const { prediction } = accepted(
    await loader.predict(
      { version: 1, formula: 'y ~ lag(x)', time: 't' },
      { text: 't,x\n13,0\n12,10\n15,1\n' },
      'missing',
      neverCancel,
    ),
  );
  expectClose(prediction.predictions, [21, 17, null]);
});

test("a lag counts in its column's effect", async () => {
  const fitted = await fitData(
    { ...series, y: series.y.map((y, at) => y + 5 * series.x[at] + (at % 3)) },
    { formula: 'y ~ x + lag(x)', time: 't' },
  );
  const [, now, before] = estimatesOf(fitted);
  expectClose([accepted(findEffects(fitted, { of: 'x' }, neverCancel)).effects[0].slope?.estimate], [now + before]);
});

test.each([
  ['lag(g)', 'lag(g) needs a time that the file lacks in 1 ('],
  ['log(lag(x) - 1)', 'is infinite or undefined in 2 and log(lag(x) - 1) needs a time that the file lacks in 1 ('],
  ['lag(cut(x, c(0, 3, 8)))', 'lacks in 1 and lag(cut(x, c(0, 3, 8))) is outside its levels in 1 ('],
  [
    'lag(gappy)',
    'lag(gappy) needs a missing cell of another time in 2 and lag(gappy) needs a time that the file lacks in 1 (lines 2, 7 and 10)',
  ],
  [
    'diff(gappy)',
    'gappy is missing in 2, diff(gappy) needs a missing cell of another time in 2 and diff(gappy) needs a time',
  ],
  ['lag(lead(x))', ': lag(lead(x)) needs a time that the file lacks in 1 (line 2)'],
])('the rows that %s costs are told by their cause', async (term, reasons) => {
  const gappy = series.x.map((x, row) => (row === 4 || row === 7 ? '' : x));
  const data = { ...series, gappy, g: series.x.map((x) => (x % 2 ? 'odd' : 'even')) };
  const { report } = await fitData(data, { formula: `y ~ ${term}`, time: 't' });
  expect(report.notices.find(({ code }) => code === 'rows-dropped')?.message).toContain(reasons);
});
