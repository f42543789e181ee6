import { tokenize } from '../formula/tokens';
import type { ColumnChoice, Model } from '../model/model';
import { columnPatch, type Patch, withMerge } from '../model/patch';
import type { ColumnReport } from '../report/report';
import { isKept, keptLevels, keptPatch } from './kept-levels';

// Edits of a category's levels. Each keeps the rows, the order and the reference, unless it is about them.

/** An order of up to so many levels is stored whole, as an ordinal target needs it. */
const mostStored = 50;

function choiceOf(model: Model, { name }: ColumnReport): Partial<ColumnChoice> {
  return model.columns?.find((choice) => choice.name === name) ?? {};
}

/** In the model's order, which the table may not have caught up with. */
export function levelsInOrder(model: Model, column: ColumnReport): string[] {
  const names = new Set(column.levels?.map(({ name }) => name));
  return [...new Set([...(choiceOf(model, column).order ?? []).filter((name) => names.has(name)), ...names])];
}

export function setReference(model: Model, name: string, reference: string | undefined): Patch {
  return columnPatch(model, name, { reference });
}

export function moveLevel(model: Model, column: ColumnReport, level: string, step: 1 | -1): Patch {
  const names = levelsInOrder(model, column);
  const from = names.indexOf(level);
  if (names[from + step] === undefined) return {};
  const order = names.with(from, names[from + step]).with(from + step, level);
  const length = Math.max(from + 2, mostStored, choiceOf(model, column).order?.length ?? 0);
  return columnPatch(model, column.name, { order: order.slice(0, length) });
}

export function sortByName(model: Model, { name }: ColumnReport): Patch {
  return columnPatch(model, name, { order: undefined });
}

/** `only` on a second level keeps both. Either, pressed again, takes itself back. */
export function filterLevel(model: Model, column: ColumnReport, level: string, how: 'only' | 'not'): Patch {
  const before = keptLevels(model, column.name);
  const others = before.named.filter((name) => name !== level);
  const toggled = others.length < before.named.length ? others : [...others, level];
  const kept =
    how === 'only' && !before.isOnly
      ? { ...before, isOnly: true, named: [level] }
      : { ...before, named: toggled, isOnly: before.isOnly && toggled.length > 0 };
  if (how === 'not' && before.isOnly && toggled.length === 0) return {};
  if (!levelsInOrder(model, column).some((name) => isKept(kept, name))) return {};
  const { reference } = choiceOf(model, column);
  const losesReference = reference !== undefined && !isKept(kept, reference);
  return { ...keptPatch(column, kept), ...(losesReference && setReference(model, column.name, undefined)) };
}

/** Why these levels must stay as they are: something that the user wrote names one of them. */
function whyNamed(model: Model, { name }: ColumnReport, levels: string[]): string | undefined {
  const tokens = [model.formula ?? '', model.testWhere ?? '', ...keptLevels(model, name).rest].map(tokenize);
  const named = tokens
    .filter((own) => own.some(({ text }) => text === name))
    .flat()
    .find(({ kind, text }) => kind === 'text' && levels.includes(text));
  return named && `The formula or a condition names ${named.text}`;
}

export function whyNotMerge(model: Model, column: ColumnReport, members: string[], into: string): string | undefined {
  const kept = keptLevels(model, column.name);
  const lost = members.find((level) => !isKept(kept, level));
  if (members.length < 2) return 'It takes two levels or more';
  if (lost !== undefined) return `The rows of ${lost} are left out`;
  if (!members.includes(into) && levelsInOrder(model, column).includes(into))
    return `There is a level ${into}: tick it too, or give another name`;
  return whyNamed(model, column, members);
}

/** The merged level takes the place of the first of its members. */
export function mergeLevels(model: Model, column: ColumnReport, members: string[], into: string): Patch {
  if (whyNotMerge(model, column, members, into)) return {};
  const { merge, reference, order = [] } = choiceOf(model, column);
  const renamed = (level: string): string => (members.includes(level) ? into : level);
  const all = (levels: string[]): string[] => [...new Set(levels.map(renamed))];
  const names = levelsInOrder(model, column);
  const inOrder = names.filter((level) => members.includes(level));
  const kept = keptLevels(model, column.name);
  return {
    ...(kept.isOnly && keptPatch(column, { ...kept, named: all(kept.named) })),
    ...columnPatch(model, column.name, {
      merge: withMerge(merge, into, inOrder),
      reference: reference && renamed(reference),
      order: all(names.slice(0, Math.max(order.length, 1 + names.indexOf(inOrder[0])))),
    }),
  };
}

export function whyNotSeparate(model: Model, column: ColumnReport): string | undefined {
  return whyNamed(model, column, choiceOf(model, column).merge?.map(({ into }) => into) ?? []);
}

export function separateLevels(model: Model, column: ColumnReport): Patch {
  const { merge, reference, order } = choiceOf(model, column);
  if (!merge || whyNotSeparate(model, column)) return {};
  const membersOf = (level: string): string[] => merge.find(({ into }) => into === level)?.levels ?? [level];
  const isMerged = ([name, cell]: [string, unknown]): boolean =>
    name === column.name && merge.some(({ into }) => into === cell);
  const kept = keptLevels(model, column.name);
  return {
    ...(kept.named.length > 0 && keptPatch(column, { ...kept, named: kept.named.flatMap(membersOf) })),
    ...columnPatch(model, column.name, {
      merge: undefined,
      reference: reference && membersOf(reference)[0],
      order: order?.flatMap(membersOf),
    }),
    excluded: model.excluded?.map((each) => ({ ...each, cells: each.cells?.filter((cell) => !isMerged(cell)) })),
  };
}
