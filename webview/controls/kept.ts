import { useState } from 'preact/hooks';

const kept = new Map<string, unknown>();

/** State that outlives its component, so that a change of tab forgets nothing. */
export function useKept<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [, redraw] = useState<unknown>();
  const set = (value: Value): void => {
    kept.set(key, value);
    redraw(value);
  };
  return [kept.has(key) ? (kept.get(key) as Value) : initial, set];
}
