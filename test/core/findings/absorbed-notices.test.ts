import { expect, test, vi } from 'vitest';
import type { FittedModel } from '../../../src/core/analysis/fit';
import { SchurProduct } from '../../../src/core/estimators/absorbed/demean/schur-product';
import { normal } from '../oracle/outcomes';
import { Random, times } from '../oracle/random';
import { fitData, noticeCodes } from '../oracle/run';

const random = new Random(7);

/** Workers with four rows each, at ten firms that the movers connect. */
function panel(rowCount: number) {
  return {
    y: times(rowCount, () => normal(random).toFixed(3)),
    x: times(rowCount, () => normal(random).toFixed(3)),
    worker: times(rowCount, (row) => `w${row >> 2}`),
    firm: times(rowCount, () => `f${random.integer(0, 9)}`),
  };
}

const formula = 'y ~ x | worker + firm';
const noticeOf = ({ report }: FittedModel, wanted: string) => report.notices.find(({ code }) => code === wanted);

test('a connected panel has nothing to report', async () => {
  expect(noticeCodes((await fitData(panel(400), { formula })).report)).toEqual([]);
});

test('a group apart is told in rows, however small its share', async () => {
  const data = panel(20_000);
  data.firm.fill('island', 0, 4);
  expect(noticeOf(await fitData(data, { formula }), 'unconnected-groups')?.message).toContain(
    'into 2 groups between which no worker moves; the largest has 19,996 of the 20,000 rows',
  );
});

test('levels with one row are counted', async () => {
  const data = panel(400);
  data.worker.splice(0, 2, 'once', 'once more');
  expect(noticeOf(await fitData(data, { formula }), 'lone-levels')?.message).toMatch(/^2 levels of worker have one/);
});

test('the rows of a level with only zeros are left out of a Poisson model', async () => {
  const data = { ...panel(400), y: times(400, (row) => (row < 4 ? 0 : random.integer(1, 9))) };
  const fitted = await fitData(data, { formula, family: 'poisson' });
  expect([noticeOf(fitted, 'settled-levels')?.sources, fitted.report.design?.rows]).toEqual([['worker', 'firm'], 396]);
});

test('a third large factor leaves the degrees of freedom bounded', async () => {
  const large = (name: string) => times(8000, () => `${name}${random.integer(0, 699)}`);
  const data = { ...panel(8000), firm: large('f'), town: large('t') };
  const fitted = await fitData(data, { formula: `${formula} + town` });
  expect(noticeOf(fitted, 'df-bounded')?.message).toContain('count as 3,398, and may be fewer');
});

test('a solve that does not converge says so, and gives no errors', async () => {
  const { multiply } = SchurProduct.prototype;
  // Products that are off by a little, each time another way, keep the residual from vanishing.
  const noisy = vi.spyOn(SchurProduct.prototype, 'multiply').mockImplementation(function (this: SchurProduct, ...args) {
    return multiply.apply(this, args).map((value) => value + 1e-4 * normal(random));
  });
  const { report } = await fitData(panel(400), { formula }).finally(() => noisy.mockRestore());
  expect(noticeCodes(report)).toContain('not-converged');
  expect(report.coefficients?.map(({ stdError }) => stdError)).toEqual([null]);
});

test('columns that are nearly dependent only within the levels are reported so', async () => {
  const data = panel(400);
  const w = data.x.map((x, row) => (2 * Number(x) + ((row >> 2) % 7) + 0.001 * normal(random)).toFixed(4));
  const near = async (formula: string) => noticeOf(await fitData({ ...data, w }, { formula }), 'near-dependency');
  expect((await near('y ~ x + w | worker'))?.message).toMatch(/^w ≈ 2 × x, within worker, leaving/);
  expect(await near('y ~ x + w | firm')).toBeUndefined();
});
