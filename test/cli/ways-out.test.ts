import { expect, test } from 'vitest';
import { everyModelFlag } from '../../src/cli/flags/model-flags';
import { waysOutText } from '../../src/cli/flags/ways-out';
import type { Model } from '../../src/core/model/model';
import { columnPatch, type Patch } from '../../src/core/model/patch';
import { modelSchema } from '../../src/core/model/schema';

const model = { version: 1, se: 'hc3', omit: ['a'], columns: [{ name: 'k', reference: '3' }] } satisfies Model;

test.each<[Patch, string | undefined]>([
  [{ penalty: { kind: 'ridge', standardize: true } }, '--penalty ridge --standardize'],
  [{ read: { header: false, skip: 2 } }, '--no-header --skip 2'],
  [{ se: null }, 'without --se'],
  [{ omit: ['a', 'g[T.b]'] }, '--omit "g[T.b]"'],
  [{ formula: "y ~ `$(it's)`" }, `'y ~ \`$(it'\\''s)\`'`],
  [columnPatch(model, 'sex', { na: [] }), '--na "sex="'],
  [columnPatch(model, 'k', { reference: undefined }), 'without --reference for k'],
  [columnPatch(model, 'k', { merge: [{ into: '1', levels: ['1', '2'] }] }), undefined],
])('the fix %j is %s in a terminal', (patch, flags) => {
  expect(waysOutText({ fixes: [{ title: 'Fix', patch }] }, model)).toEqual(flags ? [`  Fix: ${flags}`] : []);
});

test.each(everyModelFlag)('$usage sets a key that a model has', ({ key: [outer, inner] }) => {
  expect(modelSchema.entries).toHaveProperty(inner ? [outer, 'wrapped', 'entries', inner] : [outer]);
});
