import type { InferOutput } from 'valibot';
import type { modelSchema } from './schema';

/** Everything about a model, as plain JSON. An absent key means its default. */
export type Model = InferOutput<typeof modelSchema>;
export type ReadOptions = NonNullable<Model['read']>;
export type ColumnChoice = NonNullable<Model['columns']>[number];
export type ColumnType = NonNullable<ColumnChoice['type']>;
export type Group = NonNullable<ReadOptions['groups']>[number];
export type Exclusion = NonNullable<Model['excluded']>[number];
export type Coding = Exclude<NonNullable<Model['coding']>, 'auto'>;

/** Equal for two models that read a file into the same table. */
export function typingKey({ read = {}, columns = [] }: Pick<Model, 'read' | 'columns'>): string {
  const choices = columns.map((choice) => JSON.stringify({ ...choice, reference: undefined }));
  return JSON.stringify([read, choices.filter((choice, at) => choice !== JSON.stringify({ name: columns[at].name }))]);
}
