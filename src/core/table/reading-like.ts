import { byColumn } from '../base/names';
import type { ColumnChoice, Model } from '../model/model';
import { isNumeric } from './column';
import type { Reading } from './reading';
import type { Table } from './table';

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
      oneTable: undefined,
      sheet: undefined,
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
    conventions: columns.filter(isNumeric).map(({ name, convention, units, suffixes }) => ({
      name,
      ...convention,
      units: [...units, ...(suffixes?.words ?? [])],
    })),
  };
}
