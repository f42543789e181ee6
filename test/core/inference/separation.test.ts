import { describe, expect, test } from 'vitest';
import { applyPatch } from '../../../src/core/model/patch';
import { columnFromName } from '../oracle/dense';
import { exactNullSpace, toWhole } from '../oracle/exact';
import { forSeeds, times } from '../oracle/random';
import { fitData, fittedOf, namesOf, noticeCodes, paths, pickRows } from '../oracle/run';
import { codings, randomFormula, randomTable } from '../oracle/tables';

describe.each(paths)('separation, $path', ({ eliminateAbove }) => {
  test('is reported for one number exactly when the classes do not overlap', () =>
    forSeeds(40, async (random) => {
      const steps = times(random.integer(4, 30), (row) => (row < 2 ? 9 * row : random.integer(0, 9)));
      const blur = random.pick([0, 1, 3]);
      const yes = steps.map((step) => Number(step + blur * (random.next() - 0.5) > 5));
      const scale = 10 ** random.integer(-6, 6);
      const offset = random.pick([0, 1e6]);
      const { report } = await fitData(
        { yes, x: steps.map((step) => (step + offset) * scale) },
        { formula: 'yes ~ x' },
        eliminateAbove,
      );
      const isSeparated =
        Math.max(...steps.filter((_, row) => !yes[row])) <= Math.min(...steps.filter((_, row) => yes[row]));
      expect(noticeCodes(report).filter((code) => code !== 'no-header' && code !== 'possible-leak')).toEqual(
        isSeparated ? ['separation'] : [],
      );
      expect(report.coefficients?.[1].pValue === null).toBe(isSeparated);
    }));

  test('withholds the errors of exactly those coefficients that the other rows do not determine', () =>
    forSeeds(60, async (random) => {
      const data = randomTable(random, random.integer(15, 50));
      const [target, family] = random.pick([
        ['yes', 'binomial'],
        ['count', 'poisson'],
      ] as const);
      data[target] = data[target].map((value, row) => (data.a[row] === 'q' ? 0 : value));
      data[target][data.a.indexOf('p')] = 1;
      const choices = {
        formula: `${target} ~ a + ${randomFormula(random, 2).right}`,
        family,
        coding: random.pick(codings),
      };
      const label = JSON.stringify(choices);
      const fitted = await fitData(data, choices, eliminateAbove);
      expect(noticeCodes(fitted.report), label).toContain('separation');
      const rows = [...data.a.keys()];
      const ends = family === 'binomial' ? [0, 1] : [0];
      const means = fittedOf(fitted);
      const separated = rows.filter((row) =>
        ends.some((end) => data[target][row] === end && Math.abs(means[row] - end) < 1e-9),
      );
      expect(separated, label).toEqual(expect.arrayContaining(rows.filter((row) => data.a[row] === 'q')));
      const rest = rows.filter((row) => !separated.includes(row));
      const columns = namesOf(fitted).map(
        (name) => pickRows({ name: columnFromName(data, name) }, rest).name as number[],
      );
      const nullSpace = exactNullSpace(toWhole(columns));
      expect(
        fitted.report.coefficients?.filter(({ stdError }) => stdError === null).map(({ name }) => name),
        label,
      ).toEqual(namesOf(fitted).filter((_, at) => nullSpace.some((vector) => vector[at] !== 0n)));
    }));
});

test('a level that never succeeds is named, the other estimates keep their errors, and ridge mends it', async () => {
  const data = { yes: [...'0110111000'], group: [...'aaabbbbccc'] };
  const { report } = await fitData(data, { formula: 'yes ~ group' });
  const notice = report.notices.find(({ code }) => code === 'separation');
  expect(notice?.message).toContain('group[c] predicts yes without error in 3 rows');
  // The log odds ratio of a 2 × 2 table, with Woolf's standard error.
  expect(report.coefficients?.[1].estimate).toBeCloseTo(Math.log(3 / 2), 7);
  expect(report.coefficients?.[1].stdError).toBeCloseTo(Math.sqrt(1 + 1 / 2 + 1 + 1 / 3), 7);
  const mended = await fitData(
    data,
    applyPatch({ version: 1, formula: 'yes ~ group' }, notice?.fixes?.[0].patch ?? {}),
  );
  expect(noticeCodes(mended.report)).toEqual([]);
});
