import { afterEach, expect, test, vi } from 'vitest';
import { History } from '../../src/extension/model/history';

afterEach(() => void vi.useRealTimers());

test('undoes and redoes in order, and a new change ends the redo', () => {
  const history = new History('a');
  for (const value of 'bcd') history.push(value);
  history.step('undo');
  history.step('undo');
  history.step('redo');
  expect([history.current, history.can('undo'), history.can('redo')]).toEqual(['c', true, true]);
  history.push('e');
  history.step('redo');
  expect([history.current, history.can('redo')]).toEqual(['e', false]);
  for (let step = 0; step < 5; step++) history.step('undo');
  expect([history.current, history.can('undo')]).toEqual(['a', false]);
});

test('takes a gesture as one step, until it pauses or another change comes between', () => {
  vi.useFakeTimers();
  const history = new History('');
  history.push('x', { gesture: 'typing' });
  history.push('xy', { gesture: 'typing' });
  vi.advanceTimersByTime(2000);
  history.push('xyz', { gesture: 'typing' });
  history.push('tick');
  history.push('tick!', { gesture: 'typing' });
  const undone = [1, 2, 3, 4].map(() => (history.step('undo'), history.current));
  expect(undone).toEqual(['tick', 'xyz', 'xy', '']);
});
