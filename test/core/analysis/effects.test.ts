import { describe, expect, test } from 'vitest';
import { findEffects } from '../../../src/core/analysis/effects/effects';
import type { FittedModel } from '../../../src/core/analysis/fit';
import { predictCells, whatIf } from '../../../src/core/analysis/predict/what-if';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { holm } from '../../../src/core/inference/effects/estimand';
import { Counterfactuals } from '../../../src/core/inference/effects/scenarios';
import { addScaled, mean, range, sparseDot } from '../../../src/core/linalg/vector';
import type { Effect, EffectChoice } from '../../../src/core/report/effects';
import { accepted, type Choices, type Data, dataSetOf } from '../oracle/data';
import { outcomeTable } from '../oracle/outcomes';
import { forSeeds, Random, times } from '../oracle/random';
import { expectClose, fitData, noticeCodes, pickRows, refused } from '../oracle/run';
import { codings } from '../oracle/tables';

const data = outcomeTable(new Random(11), 160);

async function effectsOf(table: Data, choices: Choices, choice: EffectChoice = {}, eliminateAbove?: number) {
  return accepted(findEffects(await fitData(table, choices, eliminateAbove), choice, neverCancel));
}

function figuresOf(effects: Effect[]) {
  return effects.flatMap(({ means = [], contrasts = [], slope, slopes = [] }) =>
    [...means, ...contrasts, ...(slope ? [slope] : []), ...slopes].flatMap(({ estimate, stdError }) => [
      estimate,
      stdError,
    ]),
  );
}

const targets: Choices[] = [
  { formula: 'z' },
  { formula: 'event' },
  { formula: 'count', family: 'negative-binomial' },
  { formula: 'exposure', family: 'gamma', link: 'inverse' },
  { formula: 'kind' },
];

test('no effect changes with the coding, a reference level or the reference class', () =>
  forSeeds(12, async (random) => {
    const table = outcomeTable(random, 250);
    const target = random.pick(targets);
    const terms = random.pick([
      'g * h + x',
      'g * x + h',
      'g / x + poly(w, 2)',
      'g:h + ns(x, 3)',
      'g + h + x + C(w) - 1',
    ]);
    const model = {
      ...target,
      formula: `${target.formula} ~ ${terms}`,
      se: random.pick(['classical', 'hc1', 'cluster:site']),
    };
    const choice = { by: random.pick([undefined, 'g']) };
    const expected = figuresOf((await effectsOf(table, model, choice)).effects);
    expect(expected).not.toContain(null);
    for (const coding of codings) {
      const columns = [
        { name: 'g', reference: random.pick(['b', 'c']) },
        { name: 'kind', reference: 's' },
      ];
      const { effects } = await effectsOf(table, { ...model, coding, columns }, choice, random.pick([0, undefined]));
      expectClose(figuresOf(effects), expected, `${model.formula} ${coding}`, 1e-6, 0.01);
    }
  }));

describe.each(targets)('$formula $family', (target) => {
  const data = outcomeTable(new Random(12), 600);
  const terms = 'g * log(x + 1.001) + I(h == "u") : sqrt(w) + bs(x, 4) + pmax(x, 0.2) + I(w * (g == "a"))';
  const choices = { ...target, formula: `${target.formula} ~ ${terms}`, frequency: 'trials' };
  /** The average prediction on a changed table, for the last class if there are several. */
  const average = async (fitted: FittedModel, change: Data) => {
    const { predictions, probabilities } = accepted(
      (await dataSetOf({ ...data, ...change })).predict(fitted, 'missing'),
    );
    return mean(
      Float64Array.from(predictions, (value, row) => probabilities?.[row]?.s ?? Number(value)),
      Float64Array.from(data.trials as number[]),
    );
  };

  test('a mean is the average prediction with the column set, and a slope its derivative', async () => {
    const fitted = await fitData(data, choices);
    expect(noticeCodes(fitted.report)).not.toContain('separation');
    const [level, number] = ['g', 'x'].map((of) => accepted(findEffects(fitted, { of }, neverCancel)).effects.at(-1)!);
    const moved = (step: number) => average(fitted, { x: data.x.map((x) => Number(x) + step) });
    expectClose([level.means![1].estimate], [await average(fitted, { g: data.g.map(() => 'b') })]);
    expectClose([number.slope!.estimate], [((await moved(1e-6)) - (await moved(-1e-6))) / 2e-6], '', 1e-5);
  });

  test("a slope's gradient is its derivative by the coefficients", async () => {
    const { design, rank, fit } = await fitData(data, choices);
    const slopeAt = (coefficients: Float64Array) =>
      accepted(
        new Counterfactuals(design, rank, { ...fit, estimates: coefficients }, neverCancel).slopes('x', {
          columns: [],
          cells: [[]],
        }),
      )[0].at(-1)!;
    const direction = fit.estimates.map((_, at) => 1e-6 * Math.sin(at + 1));
    const [above, below] = [1, -1].map((sign) => slopeAt(addScaled(fit.estimates.slice(), direction, sign)).value);
    expectClose([sparseDot(slopeAt(fit.estimates).own, direction)], [(above - below) / 2], '', 1e-5, 1e-7);
  });
});

test('without interactions a contrast and a slope are coefficients, and Holm adjusts over all pairs', async () => {
  const fitted = await fitData(data, { formula: 'log10(amount) ~ g + x', se: 'hc3' });
  const [{ contrasts = [] }, { slope }] = accepted(findEffects(fitted, {}, neverCancel)).effects;
  const [, b, , x] = fitted.report.coefficients!;
  expectClose(
    [contrasts[0].estimate, contrasts[0].pValue, contrasts[0].ratio, slope!.stdError],
    [b.estimate, b.pValue, 10 ** b.estimate, x.stdError],
    '',
    1e-7,
    0,
  );
  expect(contrasts.map(({ name }) => name)).toEqual(['b - a', 'c - a', 'c - b']);
  expectClose(holm([0.04, null, 0.01, 0.03]), [0.06, null, 0.03, 0.06]);
});

describe('what the data do not determine', () => {
  const gappy = pickRows(
    data,
    range(160).filter((row) => data.g[row] !== 'c' || data.h[row] !== 'v'),
  );

  test.each([{}, { coding: 'one-hot' }, { omit: ['g[T.c]:h[T.v]'] }, { formula: 'event ~ g * h' }] as Choices[])(
    'an empty cell has no mean under %j',
    async (choices) => {
      const { effects, notices } = await effectsOf(gappy, { formula: 'z ~ g * h', ...choices }, { of: 'g' });
      expect(effects[0].means!.map(({ estimate }) => estimate === null)).toEqual([false, false, true]);
      expect(effects[0].contrasts!.map(({ stdError }) => stdError === null)).toEqual([false, true, true]);
      expect(notices).toMatchObject([
        { code: 'not-estimable', message: expect.stringMatching(/no c on v|empty cell/) },
      ]);
    },
  );

  test('a column that enters only through steps has no slope', async () => {
    const { effects } = await effectsOf(data, { formula: 'z ~ cut(x, 3) + floor(2 * x) + I(x > 0.1)' });
    expect(effects).toMatchObject([
      { slope: null, reason: expect.stringContaining('through steps') },
      { name: 'cut(x, 3)' },
    ]);
  });

  test('a level within one cluster has no error', async () => {
    const g = data.g.map((level, row) => (data.site[row] === 's3' ? 'lone' : level));
    const { effects, notices } = await effectsOf({ ...data, g }, { formula: 'z ~ g', se: 'cluster:site' });
    expect(effects[0].means!.map(({ stdError }) => stdError === null)).toEqual([false, false, false, true]);
    expect(notices.map(({ code }) => code)).toEqual(['errors-withheld']);
  });
});

test('many levels are compared with the reference only', async () => {
  const id = range(160).map((row) => `n${10 + (row % 60)}`);
  const { effects, notices } = await effectsOf(
    { ...data, id },
    { formula: 'z ~ id + x', columns: [{ name: 'id', reference: 'n12' }] },
    { of: 'id' },
  );
  expect(effects[0].contrasts!.map(({ levels }) => levels[1])).toEqual(times(59, () => 'n12'));
  expect(notices.map(({ code }) => code)).toEqual(['many-levels']);
});

describe('a typed row', () => {
  test('gets what the same row of a file gets, and is told when it lies outside the data', async () => {
    const fitted = await fitData(data, { formula: 'log(count + 1) ~ g + x' });
    const typed = accepted(
      predictCells(
        fitted,
        [
          ['g', 'B'],
          ['x', '3'],
        ],
        'missing',
      ),
    );
    const filed = accepted((await dataSetOf({ g: ['b'], x: [3] })).predict(fitted, 'missing'));
    expect(typed).toMatchObject({
      predictions: filed.predictions,
      intervals: filed.intervals,
      notices: [{ code: 'outside-data' }],
    });
    expectClose(typed.originalPredictions!, [Math.expm1(Number(filed.predictions[0]))]);
  });

  test('must be whole and readable', async () => {
    const fitted = await fitData(data, { formula: 'z ~ g + x' });
    expect(refused(predictCells(fitted, [['g', 'a']], 'missing')).message).toMatch(/lacks x/);
    expect(
      refused(
        predictCells(
          fitted,
          [
            ['g', 'a'],
            ['x', 'big'],
          ],
          'missing',
        ),
      ).message,
    ).toMatch(/x takes a number/);
    expect(
      accepted(
        predictCells(
          fitted,
          [
            ['g', 'new'],
            ['x', '0'],
          ],
          'missing',
        ),
      ).predictions,
    ).toEqual([null]);
  });

  test('has the same interval under logistic regression and under two classes', async () => {
    const [two, many] = await Promise.all(
      ['binomial', 'multinomial'].map(async (family) =>
        accepted(whatIf(await fitData(data, { formula: 'event ~ g + x', family }), [['x', '0.5']])).results.at(-1)!,
      ),
    );
    expectClose([many.estimate, many.low, many.high], [two.estimate, two.low, two.high]);
    expect(two.low).toBeGreaterThan(0);
  });
});
