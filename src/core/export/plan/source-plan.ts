import { byColumn } from '../../base/names';
import { type Design, usedColumns } from '../../design/design';
import { allOf } from '../../design/roles';
import { readsClock } from '../../design/transforms/transforms';
import { toAtom } from '../../formula/atom';
import { type Expression, walk } from '../../formula/syntax';
import { type Column, isNumeric, type NumberColumn } from '../../table/column';
import { type Rewrite, rewritten } from '../../table/grammar/rewrite';
import { otherLevel } from '../../table/one-hot/collapse';
import { levelNames } from '../../table/one-hot/groups';
import { cleanCell } from '../../table/split/rows';
import { columnNamed } from '../../table/table';
import { freeName } from '../literal';

/** A column that the model reads, and how a script gets its values from the text of its cells. */
export interface SourceColumn {
  column: Column;
  /** Its type in a data frame. A category of numbers, or of true and false, has the type that CSV readers give it. */
  holds: 'number' | 'date' | 'text' | 'logical';
  /** The texts that mean missing and occur in it, beside the empty one. */
  missing: string[];
  /** Numbers that mean missing however they are written. */
  sentinels: number[];
  merges: [from: string, into: string][];
  /** Its texts that Unicode can spell in two ways. */
  accented: string[];
  /** For a one-hot group: its columns, their levels, and the level of a row with none of them set. */
  group?: { members: string[]; levels: string[]; otherwise?: string };
  /** It is the same dates again, by the clock in their cells. */
  isClock?: true;
  /** Its name in a data frame. */
  name: string;
}

/** In the table's order, in which a group comes after its members. */
export function planSources(design: Design, wanted: string[]): SourceColumn[] {
  const { table } = design.store;
  const { model } = design;
  const clocked = clockedColumns(design);
  const groups = new Map(table.groups.map((group) => [group.name, group]));
  const read = new Set(wanted.flatMap((name) => [name, ...(groups.get(name)?.columns ?? [])]));
  const choices = byColumn(table.names, model.stored.columns);
  return table.columns.flatMap((column, index): SourceColumn[] => {
    if (!read.has(column.name)) return [];
    const missing = column.missingTokens.map(({ text }) => text);
    const common = { column, missing, name: frameName(column.name, table.names) };
    if (isNumeric(column)) {
      const sentinels = column.missing > 0 ? column.sentinels.filter(Number.isFinite) : [];
      const own = { ...common, holds: column.type, sentinels, merges: [], accented: [] };
      if (!clocked.includes(column.name)) return [own];
      const name = freeName(`${own.name}_clock`, (each) => table.names.includes(each));
      const onClock = { ...column, rewrites: [...column.rewrites, withoutOffset] };
      return [own, { ...own, name, isClock: true, column: onClock }];
    }
    const merged = new Map(
      choices[index]?.merge?.flatMap(({ into, levels }) => levels.map((level) => [cleanCell(level), cleanCell(into)])),
    );
    const texts = new Set([...column.levels, ...missing, ...merged.keys()]);
    const stated = groups.get(column.name);
    const asWritten = model.stored.read?.groups?.find(({ name }) => name === column.name)?.columns ?? [];
    const group = stated && {
      members: stated.columns,
      levels: levelNames(asWritten, stated.columns),
      otherwise: stated.other ? otherLevel : undefined,
    };
    const accented = group ? [] : [...texts].filter((text) => text.normalize('NFD') !== text);
    const holds = group || merged.size > 0 || column.type === 'tags' ? 'text' : typeOfLevels(column.levels);
    return [{ ...common, holds, sentinels: [], merges: [...merged], accented, group }];
  });
}

/** R gives these names a meaning of their own, even in backticks. */
function frameName(name: string, taken: string[]): string {
  return /^(\.|\.\.\.|\.\.\d+|)$/.test(name) ? freeName(`${name}_`, (each) => taken.includes(each)) : name;
}

function typeOfLevels(levels: string[]): SourceColumn['holds'] {
  const truths = new Set(levels.map((level) => level.toLowerCase()));
  if (truths.size === levels.length && levels.every((level) => /^([Tt]rue|TRUE|[Ff]alse|FALSE)$/.test(level)))
    return 'logical';
  return levels.every((level) => /^-?[\d.]{1,15}$/.test(level) && String(Number(level)) === level) ? 'number' : 'text';
}

/** What pandas reads as missing unless told otherwise. */
const missingToPandas = /^(#N\/A( N\/A)?|#NA|-?1\.#(IND|QNAN)|-?(NaN|nan)|<NA>|N\/A|NA|NULL|None|n\/a|null)$/;
const valueToReaders = /^(t|f|true|false|[-+]?(inf|infinity|nan|0x[\da-fp.+-]+|\.?\d[-+\d.edl]*i?))$/i;

/** Whether `read.csv` and `pd.read_csv`, left to their own guesses, read it as Fullrank does. */
export function needsNoCleaning({ column, holds, missing, sentinels, merges, group, name }: SourceColumn): boolean {
  if (group || name !== column.name || sentinels.length + merges.length > 0) return false;
  if (missing.some((text) => text !== 'NA')) return false;
  if (isNumeric(column)) return column.rewrites.length === 0 && !readerOf(column);
  if (column.hasBlankLevel || column.levels.some((level) => missingToPandas.test(level))) return false;
  return holds !== 'text' || !column.levels.every((level) => valueToReaders.test(level));
}

/** Whether a point groups its thousands, so that a reader which took 1.234 for a number has misread it. */
export function groupsWithPoints(column: NumberColumn): boolean {
  return column.type === 'number' && rewritten('1.234', column) !== '1.234';
}

const withoutOffset: Rewrite = { pattern: String.raw`(:[\d.]+)[-+][\d:]+$`, replacement: '$1', ignoresCase: false };

/** Every part of the model's variables and of its filter. */
export function nodesOf({ roles, model }: Design): Expression[] {
  return [allOf(roles), model.filter.where ?? []].flat().flatMap(({ atom }) => [...walk(atom.expression)]);
}

/** The columns with offsets from UTC that a model takes by their clock. */
export function clockedColumns(design: Design): string[] {
  const names = nodesOf(design).flatMap((node) => (readsClock(node) ? toAtom(node).sources : []));
  return names.filter((name) => (columnNamed(design.store.table, name) as NumberColumn).clock);
}

export function durationColumns(design: Design): string[] {
  return usedColumns(design).filter((name) => (columnNamed(design.store.table, name) as NumberColumn).isDuration);
}

/** The function that a script defines to read a column, unless the language's own conversion does once its cells are rewritten. */
export function readerOf({ unreadable, type, hasTimes, isDuration }: NumberColumn): string | undefined {
  if (type === 'date') return unreadable || hasTimes ? 'read_dates' : undefined;
  return isDuration ? 'read_seconds' : unreadable && 'read_numbers';
}
