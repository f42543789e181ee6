import { describe, expect, test } from 'vitest';
import { quoteName } from '../../../src/core/formula/tokens';
import { applyPatch } from '../../../src/core/model/patch';
import { accepted, dataSetOf } from '../oracle/data';
import { Random, times } from '../oracle/random';
import { checkData, estimatesOf, expectClose, fitData, namesOf, noticeCodes, scanData } from '../oracle/run';

const random = new Random(5);
const city = times(60, (row) => ['Lyon', 'Nice', 'St_Malo'][row % 3]);
const x = times(60, () => random.integer(0, 99));
const y = x.map((value, row) => value / 10 + (row % 3) + random.next());
const indicators = (prefix, cells, [no, yes] = [0, 1]) =>
  Object.fromEntries(
    [...new Set(cells)].map((level) => [prefix + level, cells.map((cell) => (cell === level ? yes : no))]),
  );
const without = (data, name) => Object.fromEntries(Object.entries(data).filter(([key]) => key !== name));
const read = { delimiter: ',', header: true };
const fixOf = (finding, start) => finding.fixes.find(({ title }) => title.startsWith(start)).patch;

async function predict(data, choices, fresh) {
  const fitted = await fitData(data, choices);
  const other = await dataSetOf(fresh, fitted.design.spec.reading);
  return accepted(other.predict(fitted, 'missing')).predictions;
}

describe.each([
  ['city_', [0, 1]],
  ['city=', ['False', 'True']],
  ['city.', ['FALSE', 'TRUE']],
  ['city', ['0.0', '1.0']],
])('the group %s of %j', (prefix, cells) => {
  const data = { y, x, ...indicators(prefix, city, cells) };
  test('is one finding of the scan, whose fix gives the fit of the category', async () => {
    const { dependencies } = await scanData(data);
    expect(dependencies).toMatchObject([{ cause: 'one-hot-group', sources: Object.keys(data).slice(2) }]);
    const collapsed = await fitData(data, applyPatch({ formula: 'y ~ .', read }, dependencies[0].fixes[0].patch));
    const plain = await fitData({ y, x, city }, { formula: 'y ~ .' });
    expect(namesOf(collapsed)).toEqual(namesOf(plain));
    expectClose(estimatesOf(collapsed), estimatesOf(plain));
  });

  test('takes the place of its members in a formula', async () => {
    const model = { formula: `y ~ ${Object.keys(data).slice(1).map(quoteName).join(' + ')}`, read };
    const [dependency] = (await checkData(data, model)).report.dependencies;
    expect(fixOf(dependency, 'Read as one').formula).toBe('y ~ x + city');
  });
});

test('groups whose prefixes overlap are told apart', async () => {
  const grade = times(60, (row) => ['Ex', 'Gd'][Math.floor(row / 7) % 2]);
  const fuel = times(60, (row) => ['Gas_A', 'Gas_W', 'Wall'][row % 3]);
  const { table } = await scanData({ ...indicators('Heating_', fuel), ...indicators('Heating_QC_', grade) });
  expect(table.groups.map(({ name, columns, other }) => [name, columns.length, other])).toEqual([
    ['Heating', 3, undefined],
    ['Heating_QC', 2, undefined],
  ]);
});

describe('a level that was dropped beforehand', () => {
  const data = without({ y, x, ...indicators('city_', city) }, 'city_Lyon');
  const ridge = { formula: 'y ~ .', read, penalty: { kind: 'ridge', alpha: 5 } };
  const restore = async () =>
    applyPatch(
      ridge,
      fixOf(
        (await fitData(data, ridge)).report.notices.find(({ code }) => code === 'level-dropped'),
        'Restore',
      ),
    );

  test('matters only under a penalty, and is restored by the fix', async () => {
    expect(noticeCodes((await fitData(data, { formula: 'y ~ .' })).report)).not.toContain('level-dropped');
    const restored = await fitData(data, await restore());
    expect(namesOf(restored)).toContain('city[(other)]');
    expectClose(estimatesOf(restored), estimatesOf(await fitData({ y, x, city }, ridge)));
  });

  test('is not taken for a level that only the new file has', async () => {
    const fresh = { x: [1, 1, 1], city_Nice: [1, 0, 0], city_Metz: [0, 1, 0] };
    const expected = await predict({ y, x, city }, ridge, { x: [1, 1, 1], city: ['Nice', 'Metz', 'Lyon'] });
    expect(expected[1]).toBeNull();
    expectClose(await predict(data, await restore(), fresh), expected);
  });
});

describe('a tick box', () => {
  const ticked = x.map((value) => (value % 2 ? 'Yes, often' : ''));
  const data = { y, q1: ticked.map((cell) => `"${cell}"`) };
  test('is an indicator against its blanks', async () => {
    const fitted = await fitData(data, { formula: 'y ~ q1' });
    expect(namesOf(fitted)).toEqual(['Intercept', 'q1[T.Yes, often]']);
    expectClose(
      estimatesOf(fitted),
      estimatesOf(await fitData({ y, q1: x.map((value) => value % 2) }, { formula: 'y ~ q1' })),
    );
  });

  test('is not ticked in a new file that has only blanks', async () => {
    const [intercept] = estimatesOf(await fitData(data, { formula: 'y ~ q1' }));
    expectClose(await predict(data, { formula: 'y ~ q1' }, { id: [1], q1: [''] }), [intercept]);
  });
});

describe('tags', () => {
  const lists = times(60, () => random.shuffle(['Action', 'Comedy', 'Drama']).slice(0, random.integer(1, 3)));
  const data = { y, genres: lists.map((list) => list.join('|')) };
  const choices = { formula: 'y ~ genres', columns: [{ name: 'genres', type: 'tags' }] };
  test('are noticed, and become one term with an indicator each', async () => {
    const { report } = await fitData(data, { formula: 'y ~ genres' });
    expect(report.notices.find(({ code }) => code === 'multi-valued').fixes[0].patch).toEqual({
      columns: choices.columns,
    });
    const fitted = await fitData(data, choices);
    const flags = Object.fromEntries(
      ['Action', 'Comedy', 'Drama'].map((tag) => [tag, lists.map((list) => +list.includes(tag))]),
    );
    expect(namesOf(fitted)).toEqual(['Intercept', 'genres[Action]', 'genres[Comedy]', 'genres[Drama]']);
    expectClose(estimatesOf(fitted), estimatesOf(await fitData({ y, ...flags }, { formula: 'y ~ .' })));
    expect(fitted.report.terms).toMatchObject([{ name: 'genres', df: 3 }]);
  });

  test('predict any combination of known ones, and no unknown one', async () => {
    const [intercept, action, , drama] = estimatesOf(await fitData(data, choices));
    expectClose(await predict(data, choices, { id: [1, 2], genres: ['Drama | Action', 'Drama|Noir'] }), [
      intercept + action + drama,
      null,
    ]);
  });

  test('are not seen in places with their country', async () => {
    const place = city.map((name) => `"${name}, France"`);
    expect(noticeCodes((await fitData({ y, place }, { formula: 'y ~ place' })).report)).not.toContain('multi-valued');
  });
});
