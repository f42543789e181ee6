import { expect, test } from 'vitest';
import type { Choices } from '../oracle/data';
import { madeUp } from '../oracle/made-up';
import { checkData, estimatesOf, expectClose, fitData, namesOf, refused, tryFit } from '../oracle/run';

const data = { k: [1, 1, 2, 2, 3, 3], site: ['a', '', 'a', 'b', '', 'b'], y: [1, 3, 4, 6, 8, 12] };

test.each(['k', 'K', 'C(k)', 'factor( k )', 'as.factor(k)'])(
  'a reference level for %s finds its term',
  async (name) => {
    const fitted = await fitData(data, { formula: 'y ~ as.factor(k)', columns: [{ name, reference: '3.0' }] });
    expectClose(estimatesOf(fitted), [10, -8, -5]);
  },
);

test('stored choices that do not apply are ignored', async () => {
  const columns = [
    { name: 'site', reference: 'z' },
    { name: 'C(gone)', reference: '1' },
  ];
  expect(namesOf(await fitData(data, { formula: 'y ~ k', positive: 'yes', columns }))).toEqual(['Intercept', 'k']);
});

test('gaps in the clusters cost rows only where errors are clustered', async () => {
  const rows = async (choices: Choices) =>
    (await checkData(data, { formula: 'y ~ k', se: 'cluster:site', ...choices })).report.design?.rows;
  expect([await rows({}), await rows({ penalty: { kind: 'ridge' } })]).toEqual([4, 6]);
});

test('a family that does not exist is refused with a suggestion', async () => {
  expect(refused(await tryFit(data, { formula: 'y ~ k', family: 'poison' })).message).toContain(
    'Did you mean poisson?',
  );
});

test('two answers of a usual scale are in its order, so a higher one is the logistic model of high', async () => {
  const answers = { ...madeUp, answer: madeUp.yes.map((yes) => (yes ? 'high' : 'low')) };
  const ordinal = await fitData(answers, { formula: 'answer ~ x', family: 'ordinal' });
  expect(ordinal.fit.classes).toEqual(['low', 'high']);
  expectClose(estimatesOf(ordinal), estimatesOf(await fitData(answers, { formula: 'yes ~ x' })).slice(1));
});
