// That the scripts reproduce the fit is tested by running them: see test/exports.
import { expect, test } from 'vitest';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { exportScript, scriptChoices } from '../../../src/core/export/script';
import { scriptTargets } from '../../../src/core/export/targets';
import { quoteText } from '../../../src/core/formula/tokens';
import type { NumberColumn } from '../../../src/core/table/column';
import { defaultThreads, Loader } from '../../../src/engine/loader';
import { accepted, type Choices } from '../oracle/data';
import { refused } from '../oracle/run';

const hostile = 'a"); system("x") #\\';
const text = `g\tprice\tday\ty\n${[1, 2, 3, 4, 5, 6].map((row) => `${row % 2 ? hostile : 'b'}\t$${row},${row * row + 100}.50\t${row + 12} Jan 2024\t${(row * 7) % 5}`).join('\n')}\n`;
const file = { path: 'data.tsv', encoding: 'utf-8' };
const fitText = async (choices: Choices) =>
  accepted(
    await new Loader({ text }, defaultThreads(1)).fit(
      { version: 1, formula: 'y ~ g + log(price) + day', ...choices },
      neverCancel,
    ),
  );

test.each(scriptTargets.filter((target) => 'write' in target && target.isDense))(
  'the $name script names its file and rows, and keeps a level as text',
  async ({ name }) => {
    const where = `g == 'b' | g == ${quoteText(hostile)}`;
    const script = accepted(exportScript(await fitText({ where }), name, file));
    expect(script).toContain('"data.tsv"');
    expect(script).toMatch(/(len|nrow)\(data\) == 6/);
    expect(script).toContain(JSON.stringify(hostile));
    expect(script.replaceAll(JSON.stringify(hostile), '')).not.toContain('system');
  },
);

test('a script gets the rules that its columns needed, and they give the values that were fitted', async () => {
  const [, price, day] = (await fitText({})).design.store.table.columns as NumberColumn[];
  const apply = (cell: string, { rewrites }: NumberColumn) =>
    rewrites.reduce((each, { pattern, replacement }) => each.replace(new RegExp(pattern, 'gi'), replacement), cell);
  expect([apply('$1,101.50', price), price.values[0], price.rewrites.length]).toEqual(['1101.50', 1101.5, 2]);
  expect([apply('13 Jan 2024', day), day.values[0]]).toEqual(['2024-1-13', Date.UTC(2024, 0, 13) / 86_400_000]);
});

test('a target that cannot fit the model says which can', async () => {
  const fitted = await fitText({ penalty: { kind: 'lasso', alpha: 0.1 } });
  expect(refused(exportScript(fitted, 'statsmodels', file)).message).toContain('Export to scikit-learn, R or PySpark');
  expect(scriptChoices(fitted).flatMap(({ name, whyNot }) => (whyNot ? name : []))).toEqual(['statsmodels']);
});

test.each(scriptTargets.filter((target) => 'write' in target))(
  'the $name script keeps the backslashes of a Windows path',
  async ({ name }) => {
    const script = accepted(exportScript(await fitText({}), name, { ...file, path: String.raw`C:\Users\new\tab.tsv` }));
    expect(script).toContain(String.raw`"C:\\Users\\new\\tab.tsv"`);
  },
);
