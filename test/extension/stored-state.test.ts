import { expect, test } from 'vitest';
import { Store } from '../../src/extension/files/store';
import { readView } from '../../src/protocol/stored-view';
import storedState from '../fixtures/models/stored-state-v1.json';

function storeWith(value: unknown) {
  const values = new Map<string, unknown>([['model:a.csv', value]]);
  const memento = {
    keys: () => [...values.keys()],
    get: (key: string) => values.get(key),
    update: async (key: string, next: unknown) =>
      void (next === undefined ? values.delete(key) : values.set(key, next)),
  };
  return { values, store: new Store(memento as ConstructorParameters<typeof Store>[0]) };
}

test('version 1 of the workspace state is read whole', () => {
  const { store } = storeWith(storedState);
  expect([store.get('a.csv'), store.problem('a.csv')]).toEqual([storedState, undefined]);
});

test.each([
  [{ ...storedState, version: 2 }, 'version'],
  [{ ...storedState, pinned: [{ version: 1, penalty: 'ridge' }] }, 'pinned.0.penalty'],
  ['text', 'it'],
])('workspace state that cannot be read is reported, and outlives new work and forgetting', (value, place) => {
  const { store, values } = storeWith(value);
  const work = { version: 1, model: { version: 1, formula: 'y ~ x' } } as const;
  expect(store.get('a.csv')).toBeUndefined();
  expect(store.problem('a.csv')?.message).toContain(`(${place}:`);
  store.set('a.csv', work);
  expect(store.get('a.csv')).toEqual(work);
  store.set('a.csv', undefined);
  expect([...values]).toEqual([['model:a.csv', value]]);
});

test('version 1 of the webview state is read whole, and any other is carried along', () => {
  const view = { version: 1, uri: 'file:///a.csv', tab: 'plots', open: ['Columns'] };
  expect(readView(view)).toEqual(view);
  const newer = { ...view, version: 2, tab: 'maps' };
  expect(readView(newer)).toEqual({ uri: view.uri, unread: newer });
});
