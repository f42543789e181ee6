import mergePatch from 'json-merge-patch/lib/apply';
import type { ColumnChoice, Model } from './model';

/** A JSON merge patch (RFC 7396): null removes a key, and an array replaces an array. */
export type Patch<Value = Model> = {
  [Key in keyof Value]?: NonNullable<Value[Key]> extends unknown[] | string | number | boolean
    ? Value[Key] | null
    : Patch<NonNullable<Value[Key]>> | null;
};

/** A key that is undefined in the patch stays as it is. */
export function applyPatch(model: Model, patch: Patch): Model {
  return mergePatch(JSON.parse(JSON.stringify(model)), JSON.parse(JSON.stringify(patch))) as Model;
}

/** The patch that changes one column's choices. A key set to undefined is removed. */
export function columnPatch(model: Model, name: string, change: Partial<ColumnChoice>): Patch {
  const others = (model.columns ?? []).filter((column) => column.name !== name);
  const merged = { name, ...model.columns?.find((column) => column.name === name), ...change };
  const changed = JSON.parse(JSON.stringify(merged)) as ColumnChoice;
  const columns = Object.keys(changed).length > 1 ? [...others, changed] : others;
  return { columns: columns.length ? columns : null };
}

export type ColumnChange = [name: string, change: Partial<ColumnChoice>];

/** One patch that changes the choices of several columns. */
export function columnsPatch(model: Model, changes: ColumnChange[]): Patch {
  let changed = model;
  for (const [name, change] of changes) changed = applyPatch(changed, columnPatch(changed, name, change));
  return { columns: changed.columns ?? null };
}

/** Adds a merge of levels, any of which may be the result of an earlier merge. */
export function withMerge(merges: ColumnChoice['merge'] = [], into: string, levels: string[]): ColumnChoice['merge'] {
  const earlier = merges.filter((merge) => merge.into === into || levels.includes(merge.into));
  const members = levels.flatMap((level) => earlier.find((merge) => merge.into === level)?.levels ?? level);
  const all = new Set([...members, ...earlier.flatMap((merge) => merge.levels)]);
  return [...merges.filter((merge) => !earlier.includes(merge)), { into, levels: [...all] }];
}
