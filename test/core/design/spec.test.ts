import { describe, expect, test } from 'vitest';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { defaultThreads, Loader } from '../../../src/engine/loader';
import { accepted, type Choices } from '../oracle/data';
import { expectClose } from '../oracle/run';

async function predictText(training: string, fresh: string, choices: Choices) {
  const loader = new Loader({ text: training }, defaultThreads(1));
  const { prediction } = accepted(
    await loader.predict({ version: 1, ...choices }, { text: fresh }, 'missing', neverCancel),
  );
  return { ...prediction, codes: prediction.notices.map(({ code }) => code).filter((code) => code !== 'outside-data') };
}

describe('new rows are read as the training rows were', () => {
  // y is the day of 2023, or a thousandth of the area.
  const dayFirst = 'day;y\n15/01/2023;15\n20/01/2023;20\n01/02/2023;32\n';
  const monthFirst = 'day;y\n01/15/2023;15\n01/20/2023;20\n02/01/2023;32\n';
  const commas = 'area;y\n1.500,0;1,5\n2.500,0;2,5\n4.000,0;4\n';
  const points = 'area;y\n1,500.0;1.5\n2,500.0;2.5\n4,000.0;4\n';

  test.each([
    [dayFirst, 'day\n01/03/2023\n', [60], []],
    [monthFirst, 'day;n\n01/03/2023;1\n', [3], []],
    [dayFirst, 'day\n2023-03-01\n', [60], []],
    [dayFirst, 'day\n01/03/2023\n01/31/2023\n', [3, 31], ['other-reading']],
    [commas, 'area\n2.100\n', [2.1], []],
    [points, 'area;n\n2,100;1\n', [2.1], []],
    [commas, 'area\n2100\n', [2.1], []],
    [commas, 'area\n2100.5\n3.000\n', [2.1005, 0.003], ['other-reading']],
    [commas, 'area,y\n2.100,0.5\n', [0.0021], ['other-reading', 'other-reading']],
  ])('after %j, %j', async (training, fresh, values, codes) => {
    const found = await predictText(training, fresh, { formula: 'y ~ .' });
    expectClose(found.predictions, values);
    expect(found.codes).toEqual(codes);
  });
});

describe('a gap and the level that is spelled (missing)', () => {
  const fresh = 'g,n\n(missing),1\n,1\n';
  test.each([
    ['g,y\na,1\n(missing),2\n,3\n', [2, 3]],
    ['g,y\na,1\n(missing),2\n', [2, null]],
    ['g,y\na,1\n,3\n', [null, 3]],
  ])('stay apart after %j', async (training, values) => {
    const choices = { formula: 'y ~ g', missing: 'level', family: 'gaussian' } as const;
    expectClose((await predictText(training, fresh, choices)).predictions, values);
  });
});
