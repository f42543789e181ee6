import { describe, expect, test } from 'vitest';
import { compareModels } from '../../../src/core/analysis/comparison';
import { dataPlots } from '../../../src/core/analysis/plots/data-plots';
import { residualPlots } from '../../../src/core/analysis/plots/residual-plots';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { predictionCsv } from '../../../src/core/export/prediction-csv';
import { coefficientRows } from '../../../src/core/report/coefficient-rows';
import type { UnseenRule } from '../../../src/core/report/prediction';
import { fitWriteUp } from '../../../src/core/report/write-up/fit';
import { toHtml, toMarkdown } from '../../../src/core/report/write-up/printers';
import { defaultThreads, Loader } from '../../../src/engine/loader';
import { accepted, type Choices, type Data, dataSetOf } from '../oracle/data';
import { expectClose, fitData, paths, refused } from '../oracle/run';

// Decimal expected values are from R: predict.lm, anova, hatvalues, cooks.distance and rstandard.
const data = {
  g: ['a', 'a', 'a', 'b', 'b', 'b', 'c', 'c', 'c', 'c'],
  x: [1, 2, 4, 3, 5, 6, 6, 8, 9, 11],
  y: [9, 8, 7.5, 12, 10, 10.5, 16, 13, 13.5, 11],
};

async function predictOn(
  fresh: Data,
  choices: Choices,
  training: Data = data,
  rule: UnseenRule = 'missing',
  eliminateAbove?: number,
) {
  const fitted = await fitData(training, choices, eliminateAbove);
  const lines = [
    Object.keys(fresh),
    ...Object.values(fresh)[0].map((_, row) => Object.values(fresh).map((cells) => cells[row])),
  ];
  const loader = new Loader({ text: lines.map((cells) => cells.join(',')).join('\n') }, defaultThreads(1));
  return accepted(await loader.load(fitted.design.spec.reading, neverCancel)).predict(fitted, rule);
}

describe('prediction', () => {
  test.each(paths.flatMap((path) => (['treatment', 'one-hot', 'sum'] as const).map((coding) => ({ ...path, coding }))))(
    'has the intervals of R under $coding coding, $path',
    async ({ coding, eliminateAbove }) => {
      const { predictions, intervals } = accepted(
        await predictOn({ X: [7], G: ['b'] }, { formula: 'y ~ g + x', coding }, data, 'missing', eliminateAbove),
      );
      expectClose(
        [predictions[0], intervals?.low?.[0], intervals?.meanHigh[0]],
        [9.048507463, 6.892588839, 10.35267002],
      );
    },
  );

  test('gives no number for an unseen level or a gap, and the test error of the rest', async () => {
    const result = accepted(await predictOn({ g: ['b', 'z', '', 'a'], y: [11, 1, 1, 8] }, { formula: 'y ~ g' }));
    expectClose(result.predictions, [32.5 / 3, null, null, 24.5 / 3]);
    expect(result.notices.map(({ code, lines }) => [code, lines])).toEqual([
      ['rows-dropped', [4]],
      ['unseen-level', [3]],
    ]);
    expectClose([result.testError?.rows, result.testError?.meanAbsoluteError], [2, 1 / 6]);
    expect(Array.from(predictionCsv(result)).join('')).toContain('\n3,,,,,,g[z] was not in the training rows\n');
    expect(refused(await predictOn({ g: ['z'] }, { formula: 'y ~ g' }, data, 'error')).message).toContain('g[z]');
  });

  test('gives no number for a row that breaks a relation of the training rows', async () => {
    const training = { ...data, double: data.x.map((x) => 2 * x) };
    const { predictions, notices } = accepted(
      await predictOn({ x: [3, 3], double: [6, 6.01] }, { formula: 'y ~ x + double' }, training),
    );
    expect([typeof predictions[0], predictions[1], notices[0].code]).toEqual(['number', null, 'not-estimable']);
  });

  test('reads new cells as the training column was read', async () => {
    const training = { g: ['NA', 'NA', 'DE', 'DE'], code: ['7', '7', 'x', 'x'], y: [1, 3, 10, 12] };
    expectClose(accepted(await predictOn({ g: ['NA'] }, { formula: 'y ~ g' }, training)).predictions, [2]);
    expectClose(accepted(await predictOn({ code: ['7'] }, { formula: 'y ~ code' }, training)).predictions, [2]);
  });
});

describe('comparison', () => {
  const compare = async (table: Data, formulas: string[], onCommonRows = false) => {
    const dataSet = await dataSetOf(table);
    return compareModels(
      formulas.map((formula) => ({ data: dataSet, model: { version: 1, formula } })),
      onCommonRows,
      neverCancel,
    );
  };

  test('tests nested models, and marks a change of sign', async () => {
    const { models, coefficients } = await compare(data, ['y ~ x', 'y ~ x + g', 'y ~ log(x) + I(x ** 2)']);
    expectClose([models[1].test?.statistic, models[1].test?.pValue], [43.8617207, 0.000262366916], '', 1e-7, 0);
    expect(models[2].test).toBeUndefined();
    expect(coefficients.filter(({ changesSign }) => changesSign).map(({ name }) => name)).toEqual(['x']);
  });

  test('cross-validates ten rows by leaving one out', async () => {
    expectClose([(await compare(data, ['y ~ x + g'])).models[0].crossValidated?.value], [0.9341174491]);
  });

  test('does not compare across rows or targets, but can on the common rows', async () => {
    const gappy = { ...data, z: ['', 3, 1, 4, 1, 5, 9, 2, 6, 5] };
    const apart = await compare(gappy, ['y ~ x', 'y ~ x + z', 'log(y) ~ x']);
    expect(apart.models.map(({ notComparable, test }) => [notComparable?.text, test])).toEqual([
      [undefined, undefined],
      ['other rows (9 against 10)', undefined],
      ['another target (log(y), not y)', undefined],
    ]);
    const common = await compare(gappy, ['y ~ x', 'y ~ x + z'], true);
    expect([apart.offersCommonRows, common.models[0].rows, common.models[1].test?.df]).toEqual([true, 9, 1]);
  });
});

describe('plots', () => {
  test('have the diagnostics of R', async () => {
    const { line, leverage, cook, standardized } = residualPlots(await fitData(data, { formula: 'y ~ g + x' }))
      .points[6];
    expectClose([line, leverage, cook, standardized], [8, 0.5298507463, 0.6183784246, 1.481488417]);
  });

  test('sample a long file, and keep its extremes', async () => {
    const x = Array.from({ length: 20_000 }, (_, row) => (row * 37) % 1000);
    const y = x.map((value, row) => (row === 12_345 ? -5000 : value + (row % 7)));
    const { points, rows } = residualPlots(await fitData({ x, y }, { formula: 'y ~ x' }));
    expect([rows, points.length < 2000, points.some(({ line }) => line === 12_347)]).toEqual([20_000, true, true]);
  });

  test('draw the line through the middle of the points, though another column goes with its own', async () => {
    const x = Array.from({ length: 41 }, (_, row) => row);
    // Only the first row lies on the trend of z along x.
    const z = x.map((value) => value + (value === 0 ? 0 : [1, -1, -1, 1][value % 4]));
    const y = x.map((value, row) => value + 10 * z[row]);
    const [{ curve }] = dataPlots(
      await fitData({ x, z, y }, { formula: 'y ~ x + z' }),
      { number: 'x' },
      neverCancel,
    ).facets;
    expect(Math.abs((curve[0].y + curve[119].y) / 2 - 220)).toBeLessThan(11);
  });

  test('draw parallel lines without an interaction, and each level its own with one', async () => {
    const slopes = async (formula: string) =>
      dataPlots(await fitData(data, { formula }), {}, neverCancel).facets.map(
        ({ curve: [a, b] }) => (b.y - a.y) / (b.x - a.x),
      );
    expectClose(await slopes('y ~ g + x'), new Array(3).fill(-0.7649253731));
    expectClose(await slopes('y ~ g * x'), [-0.4642857143, -0.5714285714, -0.9423076923]);
    expect(dataPlots(await fitData(data, { formula: 'y ~ g' }), {}, neverCancel).boxes[0].quartiles).toEqual([
      7.5, 7.75, 8, 8.5, 9,
    ]);
  });
});

test.each(['y ~ g * x', 'y ~ g + g:x', 'y ~ I(x * (g == "a"))'])(
  'the rows of %s show all of the shares',
  async (formula) => {
    const fitted = await fitData(data, { formula });
    const rows = coefficientRows({ ...fitted.report, importance: fitted.importance() }, {});
    expectClose([rows.reduce((total, row) => total + (('share' in row && row.share) || 0), 0)], [1]);
  },
);

test('a name stays text in Markdown and in HTML', async () => {
  const { report } = await fitData({ '<b>|[a](b)': data.x, y: data.y }, { formula: 'y ~ .' });
  const writeUp = fitWriteUp(report, { fileName: '<i>.csv' });
  expect(toMarkdown(writeUp)).toContain('| \\<b>\\|[a\\](b) |');
  expect(toHtml(writeUp, '<i>')).toContain('&#60;b&#62;|[a](b)');
  expect(toHtml(writeUp, '<i>')).not.toMatch(/<[bi]>/);
});

test.each([
  ['y', { y: data.y, x: data.x }],
  ['churn', { churn: data.x.map((_, row) => (row % 3 ? 'no' : 'yes')), x: data.x }],
  ['size', { x: data.x, size: data.y, strike: data.x.map((_, row) => Number(row === 4)) }],
])('the first model takes %s as its target', async (target, table) => {
  const { model } = accepted((await dataSetOf(table)).firstModel({ version: 1 }, neverCancel));
  expect(model.formula?.split(' ~ ')[0]).toBe(target);
});

test('the first model leaves out identifiers, says so, and fills a gappy column', async () => {
  const table = { id: data.x.map((_, row) => row + 1), rare: [1, 2, 5, '', '', '', '', '', '', ''], ...data };
  const {
    model,
    notices: [notice],
  } = accepted((await dataSetOf(table)).firstModel({ version: 1 }, neverCancel));
  expect([model.formula, model.missing, notice?.sources]).toEqual(['y ~ rare + g + x', 'fill', ['id']]);
  expect(
    accepted((await dataSetOf({ a: ['u', 'v', 'w'], b: ['no', 'yes', 'no'] })).firstModel({ version: 1 }, neverCancel))
      .model.formula,
  ).toBe('b ~ a');
});
