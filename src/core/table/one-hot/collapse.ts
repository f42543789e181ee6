import { byColumn } from '../../base/names';
import { allocateCodes, countCodes } from '../../linalg/codes';
import { type CategoryColumn, isNumeric } from '../column';
import type { Reading } from '../reading';
import type { Table } from '../table';
import { toCategoryColumn } from '../to-categories';
import { levelNames, prefixOf } from './groups';
import { asIndicator } from './indicators';

/** The level of the rows in which a group has nothing set. */
export const otherLevel = '(other)';

/** Adds a category for each group that the reading names. Its members stay, but `.` no longer stands for them. */
export function collapseGroups(table: Table, { read = {}, columns: choices, trainingNames }: Reading): Table {
  return (read.groups ?? []).reduce((current, stated) => {
    const prefix = prefixOf(stated.columns);
    // Another file can have a column for a level that training lacked.
    const isNew = (name: string): boolean =>
      !!trainingNames && !!prefix && name.startsWith(prefix) && !trainingNames.includes(name);
    const listed = new Set(stated.columns);
    const members = current.columns.filter(
      (column) => listed.has(column.name) || (isNew(column.name) && asIndicator(column.name, column)),
    );
    if (members.length === 0 || current.names.includes(stated.name)) return current;
    const group = { ...stated, columns: members.map(({ name }) => name) };
    const texts = ['', '', otherLevel, ...levelNames(stated.columns, group.columns)];
    const gap = 1;
    const none = stated.other ? 2 : 1;
    const codes = allocateCodes(current.rowCount, texts.length);
    members.forEach((column, at) => {
      const truths = isNumeric(column) ? column.values : truthsOf(column);
      for (let row = 0; row < codes.length; row++)
        if (truths[row] !== 0) codes[row] = truths[row] === 1 && !codes[row] ? at + 3 : gap;
    });
    for (let row = 0; row < codes.length; row++) codes[row] ||= none;
    const counts = [...countCodes(codes, texts.length)];
    const written = texts.map((text, code) => (counts[code] > 0 ? text : ''));
    const [choice] = byColumn([stated.name], choices);
    const column = toCategoryColumn(
      stated.name,
      { mark: null, codes, texts: written, counts, provesMark: false },
      { texts: written },
      { order: [otherLevel], ...choice, name: stated.name, type: 'category', na: [], blank: 'missing' },
      {},
    );
    return {
      ...current,
      names: [...current.names, stated.name],
      columns: [...current.columns, column],
      groups: [...current.groups, group],
    };
  }, table);
}

/** 1 or 0 for each row, and NaN for a cell that is neither. */
function truthsOf({ codes, levels }: CategoryColumn): Float64Array {
  const truths = levels.map((level) => (/^(true|1)$/i.test(level) ? 1 : /^(false|0)$/i.test(level) ? 0 : NaN));
  return Float64Array.from(codes, (code) => truths[code] ?? NaN);
}
