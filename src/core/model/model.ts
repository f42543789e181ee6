import mergePatch from 'json-merge-patch/lib/apply';
import type { InferOutput } from 'valibot';
import type { modelSchema } from './schema';

/** Everything about a model, as plain JSON. An absent key means its default. */
export type Model = InferOutput<typeof modelSchema>;
export type ReadOptions = NonNullable<Model['read']>;
export type ColumnChoice = NonNullable<Model['columns']>[number];
export type ColumnType = NonNullable<ColumnChoice['type']>;
export type Coding = Exclude<NonNullable<Model['coding']>, 'auto'>;
export type FamilyName = Exclude<NonNullable<Model['family']>, 'auto'>;
export type Penalty = Required<NonNullable<Model['penalty']>>;

/** A JSON merge patch (RFC 7396): null removes a key, and an array replaces an array. */
export type Patch<Value = Model> = {
  [Key in keyof Value]?: NonNullable<Value[Key]> extends unknown[] | string | number | boolean
    ? Value[Key] | null
    : Patch<NonNullable<Value[Key]>> | null;
};

export function applyPatch(model: Model, patch: Patch): Model {
  return mergePatch(JSON.parse(JSON.stringify(model)), patch) as Model;
}

/** The patch that changes one column's choices. A key set to undefined is removed. */
export function columnPatch(model: Model, name: string, change: Partial<ColumnChoice>): Patch {
  const others = (model.columns ?? []).filter((column) => column.name !== name);
  const merged = { name, ...model.columns?.find((column) => column.name === name), ...change };
  const changed = JSON.parse(JSON.stringify(merged)) as ColumnChoice;
  const columns = Object.keys(changed).length > 1 ? [...others, changed] : others;
  return { columns: columns.length ? columns : null };
}

/** One patch that changes the choices of several columns. */
export function columnsPatch(model: Model, changes: [string, Partial<ColumnChoice>][]): Patch {
  const changed = changes.reduce(
    (current, [name, change]) => applyPatch(current, columnPatch(current, name, change)),
    model,
  );
  return { columns: changed.columns ?? null };
}

/** Adds a merge of levels, any of which may be the result of an earlier merge. */
export function withMerge(merges: ColumnChoice['merge'] = [], into: string, levels: string[]): ColumnChoice['merge'] {
  const absorbed = merges.filter((merge) => merge.into === into || levels.includes(merge.into));
  const members = new Set([...absorbed.flatMap((merge) => merge.levels), ...levels]);
  return [...merges.filter((merge) => !absorbed.includes(merge)), { into, levels: [...members] }];
}

export function penaltyOf(model: Model): Penalty {
  return { kind: 'none', alpha: 1, l1Ratio: 0.5, intercept: false, standardize: false, ...model.penalty };
}

export function isPenalized(model: Model): boolean {
  const { kind, alpha } = penaltyOf(model);
  return kind !== 'none' && alpha !== 0;
}

export function codingOf(model: Model): Coding {
  if (model.coding && model.coding !== 'auto') return model.coding;
  return penaltyOf(model).kind === 'none' ? 'treatment' : 'one-hot';
}

export function clusterOf(model: Model): string | undefined {
  return model.se?.startsWith('cluster:') ? model.se.slice('cluster:'.length) : undefined;
}

/** Equal for two models that read a file into the same table. */
export function readingKey({ read = {}, columns = [] }: Model): string {
  const choices = columns.filter(({ type, na, merge }) => type ?? na ?? merge);
  return JSON.stringify([read, choices.map(({ name, type, na, merge }) => [name, type, na, merge])]);
}
