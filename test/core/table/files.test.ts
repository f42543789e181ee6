import { join } from 'node:path';
import { expect, it } from 'vitest';
import { DataSet } from '../../../src/core/analysis/data-set';
import type { FittedModel } from '../../../src/core/analysis/fit';
import { neverCancel } from '../../../src/core/base/checkpoint';
import type { ReadOptions } from '../../../src/core/model/model';
import { accepted } from '../oracle/data';
import { estimatesOf, expectClose, namesOf, noticeCodes, refused } from '../oracle/run';
import { read, tryRead } from './read';

const fixture = (name: string): { path: string } => ({ path: join(__dirname, '../../fixtures/files', `${name}.csv`) });

async function fitFile(name: string, formula: string, options?: ReadOptions): Promise<FittedModel> {
  const dataSet = new DataSet(await read(fixture(name), { read: options }));
  return accepted(dataSet.fit({ version: 1, formula, read: options }, neverCancel));
}

// Reference coefficients, computed outside this project from the clean rows.
const houses = 'price ~ size + city';
const allRows = [-330.14396031746196, 40.946603174603204, 99.66627777777688, 247.8075555555544];
const oneRowLess = [-372.1590800865784, 41.458982683982676, 15.379848484847795, 240.63424242424148];
const byGroup = [3027.477500000002, 386.2924999999988, 821.0599999999989];
const byDate = [-524587.3327537908, 26.687082008901672];
const sameAsClean =
  'clean bom utf16 european sep-line line-ends empty-rows spaces space-quote accents currency capitals';

type Case = [name: string, formula: string, estimates: number[], notices: string[], options?: ReadOptions];

it.each<Case>([
  ...sameAsClean.split(' ').map((name): Case => [name, houses, allRows, []]),
  ...['iso', 'day-first', 'month-first', 'month-name'].map((kind): Case => [
    `dates-${kind}`,
    'price ~ sold',
    byDate,
    [],
  ]),
  ['cp1252', houses, allRows, [], { encoding: 'windows-1252' }],

  ['title', houses, allRows, ['skipped-lines']],
  ['repeated', 'x ~ x_1 + city', allRows, ['duplicate-header']],
  ['error-cell', houses, oneRowLess, ['rows-dropped']],
  ['word-cell', houses, oneRowLess, ['rows-dropped', 'unreadable-cells']],
  ['ragged', houses, oneRowLess, ['ragged-rows']],
])('fits %s', async (name, formula, estimates, notices, options = undefined) => {
  const fitted = await fitFile(name, formula, options);
  expectClose(estimatesOf(fitted), estimates);
  expect(noticeCodes(fitted.report).sort()).toEqual(notices);
});

it.each([
  ['namibia', 'g', ['NA', 'ZA']],
  ['none', 'g', ['None', 'Stone']],
  ['zip', 'g', ['07030', '94110']],
  ['proto', '__proto__', ['constructor', 'toString']],
])('keeps the levels of %s', async (name, column, levels) => {
  const fitted = await fitFile(name, `y ~ ${column}`);
  expect(namesOf(fitted)).toEqual(['Intercept', ...levels.map((level) => `${column}[T.${level}]`)]);
  expectClose(estimatesOf(fitted), byGroup);
});

it('doubts levels that differ by case alone', async () => {
  expect(noticeCodes((await fitFile('level-case', houses)).report)).toContain('similar-levels');
});

it('asks about dates that read both ways only where the model uses them', async () => {
  const dataSet = new DataSet(await read(fixture('dates-ambiguous')));
  expect(refused(dataSet.fit({ version: 1, formula: 'price ~ sold' }, neverCancel)).code).toBe('ambiguous-date');
  accepted(dataSet.fit({ version: 1, formula: 'price ~ 1' }, neverCancel));
});

it.each([
  ['unclosed', /quote.*line 6/],
  ['nothing', /empty/],
  ['header-only', /no rows/],
])('refuses %s', async (name, message) => {
  expect(refused(await tryRead(fixture(name))).message).toMatch(message);
});

it.each([',y,x', 'y,x', 'Unnamed: 0,y,x'])('leaves the index under %j out of the dot', async (header) => {
  const dataSet = new DataSet(await read(`${header}\n0,1,5\n1,2,7\n2,4,8`));
  expect(namesOf(accepted(dataSet.check({ version: 1, formula: 'y ~ .' }, neverCancel)))).toEqual(['Intercept', 'x']);
});
