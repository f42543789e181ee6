import { byColumn } from '../../base/names';
import { allocateCodes, countCodes } from '../../linalg/codes';
import { isMissing } from '../column';
import { toCategoryColumn } from '../convert';
import type { Reading } from '../reading';
import type { Table } from '../table';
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
    const members = current.columns
      .filter(({ name }) => listed.has(name) || isNew(name))
      .flatMap((column) => {
        const indicator = asIndicator(column.name, column);
        return indicator || listed.has(column.name) ? { column, indicator } : [];
      });
    if (members.length === 0 || current.names.includes(stated.name)) return current;
    const group = { ...stated, columns: members.map(({ column }) => column.name) };
    const texts = ['', '', otherLevel, ...levelNames(stated.columns, group.columns)];
    const gap = 1;
    const none = stated.other ? 2 : 1;
    const codes = allocateCodes(current.rowCount, texts.length);
    members.forEach(({ indicator }, at) =>
      indicator?.rows().forEach((row) => (codes[row] = codes[row] ? gap : at + 3)),
    );
    for (const { column, indicator } of members)
      for (let row = 0; row < codes.length && (column.missing > 0 || !indicator); row++)
        if (!indicator || isMissing(column, row)) codes[row] = gap;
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
