import { useEffect, useState } from 'preact/hooks';
import type { FormulaView } from '../src/core/edits/formula-view';
import type { Model } from '../src/core/model/model';
import type { Offer } from '../src/core/report/offer';
import type { Report, TableReport } from '../src/core/report/report';
import type { Progress } from '../src/protocol/engine';
import type { Focus, PanelState } from '../src/protocol/panel';
import { readView, type StoredView } from '../src/protocol/stored-view';

/** All that the extension has said, and where in the panel the user is. */
export interface Shown {
  state?: PanelState;
  /** The last fitted report. */
  report?: Report;
  /** The table as it is now, which is newer than the report's while the model has an error. */
  table?: TableReport;
  offer?: Offer;
  progress?: Progress;
  /** What the last change did, for as long as the model stays as that left it. */
  remark?: { text: string; model: string };
  focus: Focus;
  /** The sections that are unfolded. */
  open: string[];
  listsLeftOut?: boolean;
}

/** What the controls of a model are drawn from. */
export interface ControlProps {
  model: Model;
  table: TableReport;
  report?: Report;
  view: FormulaView;
  offer: Offer;
}

export const editor = acquireVsCodeApi<StoredView>();
export const restoredView = readView(editor.getState());
export let shown: Shown = { focus: { tab: restoredView.tab ?? 'coefficients' }, open: restoredView.open ?? [] };
let redraw: ((shown: Shown) => void) | undefined;

export function show(change: Partial<Shown>): void {
  shown = { ...shown, ...change };
  redraw?.(shown);
}

/** For the root alone, which is drawn again at each change. */
export function useShown(): Shown {
  const [value, setValue] = useState(shown);
  useEffect(() => void (redraw = setValue), []);
  return value;
}

/** Shows a place among the tabs, and scrolls to them if they are far down. */
export function goTo(focus: Focus): void {
  show({ focus });
  requestAnimationFrame(() => {
    const results = document.querySelector('.results');
    if (results && results.getBoundingClientRect().top > innerHeight / 2) results.scrollIntoView();
  });
}

export function unfold(section: string, isOpen = true): void {
  show({ open: withMember(shown.open, section, isOpen) });
}

export function toggleLeftOut(): void {
  show({ listsLeftOut: !shown.listsLeftOut });
}

/** A list with or without an item. */
export function withMember(list: string[], item: string, isIn: boolean): string[] {
  return isIn ? [...new Set([...list, item])] : list.filter((each) => each !== item);
}

const kept = new Map<string, unknown>();

/** State that outlives its component, so that a change of tab forgets nothing. */
export function useKept<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [, redrawOwner] = useState<unknown>();
  const set = (value: Value): void => {
    kept.set(key, value);
    redrawOwner(value);
  };
  return [kept.has(key) ? (kept.get(key) as Value) : initial, set];
}
