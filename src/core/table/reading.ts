import { type Model, typingKey } from '../model/model';
import type { DateOrder } from './grammar/dates';
import type { DecimalMark } from './grammar/numbers';

/** All that decides how a file becomes a table. */
export interface Reading extends Omit<Model, 'version'> {
  /** How an earlier file wrote these columns. They settle cells that read both ways, unless this file proves others. */
  conventions?: (Convention & { name: string })[];
  /** The columns that the earlier file had. */
  trainingNames?: string[];
}

export interface Convention {
  decimal?: DecimalMark;
  dateOrder?: DateOrder;
  firstYear?: number;
  /** The signs and words beside its numbers, with '' for bare ones. */
  units?: string[];
}

/** Equal for two readings that give the same table. */
export function readingKey({ read = {}, columns = [], conventions, time, unit }: Reading): string {
  return JSON.stringify([typingKey({ read, columns }), conventions, time, unit]);
}

/** Whether a model may use a column by name. It errs towards yes. */
export function mentions(reading: Reading, name: string): boolean {
  const texts = (value: unknown): string[] =>
    typeof value === 'string' ? [value] : typeof value === 'object' && value ? Object.values(value).flatMap(texts) : [];
  const wanted = name.toLowerCase();
  return texts({ ...reading, read: undefined }).some((text) =>
    text.normalize().toLowerCase().replaceAll('``', '`').includes(wanted),
  );
}
