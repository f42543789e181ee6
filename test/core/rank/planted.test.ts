import { describe, expect, test } from 'vitest';
import type { CheckedModel } from '../../../src/core/analysis/check';
import type { Dependency } from '../../../src/core/report/dependency';
import type { Data } from '../oracle/data';
import { columnFromName } from '../oracle/dense';
import { exactNullSpace, exactRank, parseDecimal } from '../oracle/exact';
import { plantRelations } from '../oracle/planted';
import { forSeeds } from '../oracle/random';
import { checkData, namesOf, paths, pickRows, scanData } from '../oracle/run';
import { codings } from '../oracle/tables';

function completeRows(data: Data, names = Object.keys(data)): Data {
  return pickRows(
    data,
    [...data[names[0]].keys()].filter((row) => names.every((name) => data[name][row] !== '')),
  );
}

/** The design as the text states it, with no rounding. */
function exactDesign(data: Data, names: string[]): bigint[][] {
  return names.map((name) =>
    name in data ? data[name].map((cell) => parseDecimal(String(cell), 8)) : columnFromName(data, name).map(BigInt),
  );
}

function summarize(sets: Pick<Dependency, 'cause' | 'sources'>[]): string[] {
  return sets.map(({ cause, sources }) => `${cause}: ${sources.toSorted().join(' ')}`).sort();
}

/** No false relation: each set is dependent and needs every source. None missed: together they span the null space. */
function expectExactFindings(data: Data, checked: CheckedModel): void {
  const names = namesOf(checked);
  const columns = exactDesign(completeRows(data), names);
  const { design, dependencies } = checked.report;
  const nullSpaceOf = (sources: string[]): bigint[][] => {
    const isWithin = (name: string): boolean =>
      name === 'Intercept' || name.split(':').every((part) => sources.includes(part.split('[')[0]));
    const kept = [...names.keys()].filter((at) => isWithin(names[at]));
    return exactNullSpace(kept.map((at) => columns[at])).map((vector) =>
      names.map((_, at) => vector[kept.indexOf(at)] ?? 0n),
    );
  };
  const nullSpace = exactNullSpace(columns);
  expect(design?.rank).toBe(names.length - nullSpace.length);
  expect(names.filter((_, at) => !checked.rank.estimable[at])).toEqual(
    names.filter((_, at) => nullSpace.some((vector) => vector[at] !== 0n)),
  );
  expect(dependencies.reduce((sum, { nullity }) => sum + nullity, 0)).toBe(nullSpace.length);
  const spaces = dependencies.map(({ sources }) => nullSpaceOf(sources));
  expect(exactRank(spaces.flat())).toBe(nullSpace.length);
  dependencies.forEach(({ cause, sources, nullity }, at) => {
    expect(spaces[at].length).toBeGreaterThanOrEqual(nullity);
    for (const spared of cause === 'too-few-rows' ? [] : sources)
      expect(nullSpaceOf(sources.filter((source) => source !== spared)).length, spared).toBeLessThan(spaces[at].length);
  });
}

describe.each(paths)('planted relations, $path', ({ eliminateAbove }) => {
  test("a model's findings are those of exact arithmetic, with the planted causes", () =>
    forSeeds(60, async (random) => {
      const { data, terms, relations, columns } = plantRelations(random, 70, 0.02, true);
      data.y = data[terms[0]].map(() => random.integer(0, 99));
      const coding = random.pick(codings);
      const checked = await checkData(data, { formula: `y ~ ${terms.join(' + ')}`, coding, columns }, eliminateAbove);
      expectExactFindings(data, checked);
      const { dependencies } = checked.report;
      expect(summarize(dependencies.filter(({ cause }) => cause !== 'dummy-trap'))).toEqual(summarize(relations));
      const factors = coding === 'one-hot' ? terms.filter((term) => term.startsWith('c')) : [];
      expect(summarize(dependencies.filter(({ cause }) => cause === 'dummy-trap'))).toEqual(
        summarize(factors.map((term) => ({ cause: 'dummy-trap', sources: term.split(':') }))),
      );
    }));

  test('totals of totals are found exactly too', () =>
    forSeeds(30, async (random) => {
      const { data, terms, columns } = plantRelations(random, 70, 0.01, true, random.integer(1, 3));
      data.y = data[terms[0]].map(() => random.integer(0, 99));
      const choices = { formula: `y ~ ${terms.join(' + ')}`, coding: random.pick(codings), columns };
      expectExactFindings(data, await checkData(data, choices, eliminateAbove));
    }));

  test('with more columns than rows, the findings still account for the exact null space', () =>
    forSeeds(30, async (random) => {
      const { data, terms, columns } = plantRelations(random, random.integer(5, 9), 0, true);
      data.y = data[terms[0]].map(() => random.integer(0, 99));
      expectExactFindings(
        data,
        await checkData(data, { formula: `y ~ ${terms.join(' + ')}`, columns }, eliminateAbove),
      );
    }));

  test.each([0, 0.1, 0.3])('the scan finds the planted relations and no others, with a share of %d in gaps', (share) =>
    forSeeds(20, async (random) => {
      const { data, relations, columns } = plantRelations(random, 200, share, false);
      const { dependencies } = await scanData(data, { columns }, eliminateAbove);
      expect(summarize(dependencies)).toEqual(summarize(relations));
    }),
  );
});
