import { expect, test } from 'vitest';
import { neverCancel } from '../../src/core/base/checkpoint';
import { OpenFile } from '../../src/engine/open-file';
import type { Analysis, Unpacked } from '../../src/protocol/engine';
import { accepted, type Choices } from '../core/oracle/data';
import { times } from '../core/oracle/random';
import { expectClose } from '../core/oracle/run';
import { useBundle } from './bundle';

const scratch = useBundle({});
const text = 'g,x,total,y\na,1,2,2\na,2,4,5\nb,3,6,5\nb,5,10,9\nc,4,8,8\nc,7,14,12\nc,8,16,12\nc,9,18,15\n';
const model = { version: 1, formula: 'y ~ x' } as const;
const unpack = ({ report }: Analysis) => (JSON.parse(new TextDecoder().decode(report)) as Unpacked).report;
const analyze = async (file: OpenFile, choices: Choices) =>
  (await file.answer('analyze', [], { version: 1, ...choices }, neverCancel)) as Analysis;

test('scans the file, and places each name in its header', async () => {
  const quoted = text.replace('g,x', '"g,\r\nh", x ');
  const outline = accepted(await new OpenFile({ text: quoted }).answer('scan', [], { version: 1 }, neverCancel));
  expect(outline?.dependencies.map(({ title }) => title)).toEqual(['total = 2 × x']);
  expect(outline?.columns.map(({ place }) => place)).toEqual([
    [0, 0, 1, 2],
    [1, 4, 1, 5],
    [1, 7, 1, 12],
    [1, 13, 1, 14],
  ]);
});

test('an analysis gets as far as it can: to a fit, to a design, or to the table', async () => {
  const file = new OpenFile({ text });
  expect(unpack(await analyze(file, model)).coefficients).toHaveLength(2);
  const singular = await analyze(file, { formula: 'y ~ x + total', solver: 'normal-equation' });
  expect([singular.error?.code, singular.outline?.dependencies.length]).toEqual(['singular-design', 1]);
  const broken = await analyze(file, { formula: 'y ~ nothing' });
  expect([broken.error?.code, unpack(broken).table.rows, unpack(broken).design]).toEqual([
    'unknown-column',
    8,
    undefined,
  ]);
});

test('answers follow-up questions without fitting again, even after a broken formula', async () => {
  const file = new OpenFile({ text });
  await analyze(file, model);
  await analyze(file, { formula: 'y ~' });
  const stages = new Set<string>();
  const place = { row: 6, rowCount: 5, column: 0, columnCount: 2 };
  const window = accepted(await file.answer('designWindow', [place], model, (stage) => void stages.add(stage)));
  expect([window?.lines, window?.values, [...stages]]).toEqual([
    [8, 9],
    [
      [1, 8],
      [1, 9],
    ],
    [],
  ]);
});

test('a cancelled fit leaves nothing behind that would spoil the next', async () => {
  const file = new OpenFile({ text });
  // As in the engine, one checkpoint serves every request.
  let isCancelled = true;
  const cancel = (stage: string) => {
    if (isCancelled && stage === 'Testing terms') throw new Error('cancelled');
  };
  await expect(file.answer('analyze', [], model, cancel)).rejects.toThrow('cancelled');
  isCancelled = false;
  expect(unpack(await analyze(file, model))).toEqual(unpack(await analyze(new OpenFile({ text }), model)));
});

test('slow term tests follow the coefficients', async () => {
  const names = times(30, (at) => `x${at}`);
  const rows = times(12_000, (row) => [row % 2, ...names.map((_, at) => Math.sin(row * row * (at + 1)).toFixed(2))]);
  const file = new OpenFile({ text: [['y', ...names], ...rows].join('\n') });
  const wide = { version: 1, formula: 'y ~ .' } as const;
  const { coefficients, terms } = unpack(await analyze(file, wide));
  expect([coefficients.length, terms]).toEqual([31, undefined]);
  const { terms: tests } = await file.answer('late', ['terms'], wide, neverCancel);
  expectClose([tests[0].statistic], [coefficients[1].statistic ** 2], 'likelihood ratio against Wald', 1e-2);
});

test.each([
  ['a plain file', text, 'utf-8', true],
  ['a byte-order mark, which the editor hides', `\ufeff${text}`, 'utf-8', false],
  ['an encoding that only the editor knows', text, 'cp437', false],
])("an open document's script suits the saved file: %s", async (_, saved, encoding, isPlain) => {
  const file = { path: scratch.write('saved.csv', saved), encoding };
  const choices = { ...model, read: { encoding } };
  const script = accepted(await new OpenFile({ text }).answer('script', ['r', file], choices, neverCancel));
  expect(script).toContain('saved.csv');
  expect(script?.includes('data <- read.csv(')).toBe(isPlain);
});
