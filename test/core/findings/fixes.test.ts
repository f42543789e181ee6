import { describe, expect, test } from 'vitest';
import { fixAll } from '../../../src/core/analysis/fix-all';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { applyPatch } from '../../../src/core/model/patch';
import { accepted, type Choices, type Data } from '../oracle/data';
import { plantRelations } from '../oracle/planted';
import { forSeeds } from '../oracle/random';
import { checkData, expectClose, fitData, fittedOf, paths } from '../oracle/run';
import { codings, randomFormula, randomTable } from '../oracle/tables';

async function expectHarmlessFixes(
  data: Data,
  choices: Choices,
  eliminateAbove: number,
  tolerance: number,
): Promise<void> {
  const before = await fitData(data, choices, eliminateAbove);
  const { model, store } = before.design;
  const nullity = before.rank.dependent.length;
  const fixed = accepted(fixAll(store, model.stored, neverCancel));
  for (const next of [
    fixed,
    ...before.report.dependencies.map(({ fixes }) => applyPatch(model.stored, fixes[0].patch)),
  ]) {
    const label = `${JSON.stringify(choices)} to ${JSON.stringify(next)}`;
    const after = await fitData(data, next, eliminateAbove);
    expect(after.rank.rank, label).toBe(before.rank.rank);
    expect(after.rank.dependent.length, label).toBeLessThan(next === fixed ? 1 : nullity);
    expectClose(fittedOf(after), fittedOf(before), label, tolerance);
  }
  for (const { patch } of before.report.dependencies.flatMap(({ fixes }) => fixes.slice(1)))
    await checkData(data, applyPatch(model.stored, patch), eliminateAbove);
}

describe.each(paths)(
  'recommended fixes keep the rows and the fitted values, and reach full rank: $path',
  ({ eliminateAbove }) => {
    test('on random formulas with gaps', () =>
      forSeeds(40, async (random) => {
        const data = randomTable(random, random.integer(12, 60));
        for (const name of ['twin', 'total', 'region']) if (random.chance(0.3)) data[name][random.integer(0, 11)] = '';
        const choices = { formula: `y ~ ${randomFormula(random).right}`, coding: random.pick(codings) };
        await expectHarmlessFixes(data, choices, eliminateAbove, 1e-8);
      }));

    // An offset of 1e9 spreads leaves a double seven digits of the spread, so the columns of a relation agree to that.
    test('on planted relations at extreme scales', () =>
      forSeeds(15, async (random) => {
        const { data, terms, columns } = plantRelations(random, 60, 0.02, true);
        data.y = data[terms[0]].map(() => random.next());
        await expectHarmlessFixes(
          data,
          { formula: `y ~ ${terms.join(' + ')}`, coding: random.pick(codings), columns },
          eliminateAbove,
          1e-4,
        );
      }));
  },
);
