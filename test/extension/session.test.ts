import { expect, test } from 'vitest';
import { neverCancel } from '../../src/core/base/checkpoint';
import { OpenFile } from '../../src/engine/open-file';
import type { StoredModel } from '../../src/extension/files/store';
import { Session } from '../../src/extension/model/session';
import type { Unpacked } from '../../src/protocol/engine';

const text = 'g,x,y\na,1,2\na,2,5\nb,3,5\nb,5,9\nc,4,8\nc,7,12\n';

/** A session whose engine answers on this thread. */
function startSession(stored: Omit<StoredModel, 'version'>) {
  const file = new OpenFile({ text });
  const engine: ConstructorParameters<typeof Session>[0] = {
    async ask(_, model, name, inputs, options) {
      const answer = await file.answer(name, inputs, model, neverCancel);
      return options?.signal?.aborted ? undefined : answer;
    },
    insistOnCancellation() {},
  };
  const content = { key: 'a.csv', version: 1, origin: async () => ({ text }) };
  return new Session(engine, content, { changed() {}, progressed() {} }, stored);
}

const shownFormula = ({ report }: Session) =>
  (JSON.parse(new TextDecoder().decode(report)) as Unpacked).report.model.formula;

test('starts on a guess, which is not a step to undo', async () => {
  const session = startSession({ model: { version: 1 } });
  await session.refit();
  expect([session.model.formula, shownFormula(session), session.history.can('undo')]).toEqual([
    'y ~ g + x',
    'y ~ g + x',
    false,
  ]);
});

test('keeps the last good fit beside an error, and answers questions about that one', async () => {
  const session = startSession({ model: { version: 1, formula: 'y ~ x' } });
  await session.refit();
  await session.edit({ formula: 'y ~ x +' });
  expect([session.error?.code, shownFormula(session)]).toEqual(['formula-syntax', 'y ~ x']);
  expect(await session.ask('meaning', [1])).toMatchObject({ text: expect.stringContaining('One more unit of x') });
});

test('fits the stored last good model when the stored model is broken', async () => {
  const session = startSession({ model: { version: 1, formula: 'y ~ z' }, lastGood: { version: 1, formula: 'y ~ g' } });
  await session.refit();
  expect([session.error?.code, shownFormula(session)]).toEqual(['unknown-column', 'y ~ g']);
});

test('ends on the last of several quick edits', async () => {
  const session = startSession({ model: { version: 1, formula: 'y ~ x' } });
  await Promise.all(['y ~ g', 'y ~', 'y ~ g * x'].map((formula) => session.edit({ formula })));
  expect([session.error, shownFormula(session), session.isBusy]).toEqual([undefined, 'y ~ g * x', false]);
});

test('lets go of an omitted column that an edit has renamed', async () => {
  const session = startSession({ model: { version: 1, formula: 'y ~ g', omit: ['g[T.b]'] } });
  await session.edit({ coding: 'sum' });
  expect([session.error, session.model.omit]).toEqual([undefined, []]);
});

test('says that a fit was cancelled, and keeps the model', async () => {
  const session = startSession({ model: { version: 1, formula: 'y ~ x' } });
  const fitting = session.refit();
  session.cancel();
  await fitting;
  expect([session.error?.code, session.error?.isTransient, session.model.formula]).toEqual([
    'cancelled',
    true,
    'y ~ x',
  ]);
});

test('guesses again when the reading changes, but not once the user has touched the formula', async () => {
  const session = startSession({ model: { version: 1 } });
  await session.refit();
  await session.edit({ read: { header: false } });
  expect(session.model.formula).toBe('V3 ~ V1 + V2');
  await session.edit({ formula: 'V3 ~ V1' });
  await session.edit({ read: { header: true } });
  expect([session.model.formula, session.error?.code]).toEqual(['V3 ~ V1', 'unknown-column']);
});

test('the positive class goes with its target', async () => {
  const session = startSession({ model: { version: 1, formula: 'y ~ x', positive: 'yes' } });
  await session.edit({ formula: 'y  ~ x + g' });
  expect(session.model.positive).toBe('yes');
  await session.edit({ formula: 'x ~ g' });
  expect(session.model.positive).toBeUndefined();
});
