import { byColumn } from '../base/names';
import { typingKey, type ColumnChoice, type Model } from '../model/model';
import { isNumeric } from './column';
import type { DateOrder } from './grammar/dates';
import type { DecimalMark } from './grammar/numbers';
import type { Table } from './table';

/** All that decides how a file becomes a table. */
export interface Reading extends Omit<Model, 'version'> {
  /** How an earlier file wrote these columns. They settle cells that read both ways, unless this file proves others. */
  conventions?: Convention[];
  /** The columns that the earlier file had. */
  trainingNames?: string[];
}

export interface Convention {
  name: string;
  decimal?: DecimalMark;
  dateOrder?: DateOrder;
  /** The word after every number. */
  unit?: string;
}

/** Equal for two readings that give the same table. */
export function readingKey({ read = {}, columns = [], conventions }: Reading): string {
  return JSON.stringify([typingKey({ read, columns }), conventions]);
}

/** Reads the `needed` columns of another file as this table's were, whatever their own cells suggest. Its layout is its own. */
export function readingLike({ columns, names }: Table, model: Model, needed: string[]): Reading {
  const choices = byColumn(names, model.columns);
  const wanted = new Set(needed);
  return {
    read: {
      ...model.read,
      delimiter: undefined,
      skip: undefined,
      rows: undefined,
      units: undefined,
      rowNames: undefined,
      totals: 'keep',
    },
    columns: columns.flatMap((column, index): ColumnChoice | [] => {
      const { name } = column;
      if (!wanted.has(name)) return [];
      const how: Partial<ColumnChoice> = isNumeric(column)
        ? { type: column.type }
        : {
            type: column.type === 'tags' ? 'tags' : 'category',
            na: column.meansMissing,
            blank: column.hasBlankLevel ? 'level' : 'missing',
          };
      return { ...choices[index], name, ...how };
    }),
    trainingNames: names,
    conventions: columns.filter(isNumeric).map(({ name, convention }) => ({ name, ...convention })),
  };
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
