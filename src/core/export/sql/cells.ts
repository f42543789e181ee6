import { type Sql, sqlCases, sqlFloat } from '../../design/transforms/spelling';
import { type Column, isNumeric, type NumberColumn } from '../../table/column';
import { rewritten } from '../../table/grammar/rewrite';
import { asIndicator } from '../../table/one-hot/indicators';
import { blankLevel } from '../../table/to-categories';
import { groupsWithPoints, type SourceColumn } from '../plan/source-plan';
import { dateCell } from './date-cell';
import {
  asDouble,
  cellOf,
  chained,
  type Dialect,
  lookUp,
  portableSql,
  spellsNumber,
  textOf,
  withoutPadding,
} from './dialect';

// Reads a column of a table in portable SQL, whether the database has typed it or holds it as text.

/** A column's value, which may be computed only where `isPresent` holds. */
export interface SqlCell extends Sql {
  isPresent: string;
}

export function sqlCell(source: SourceColumn): SqlCell {
  const { column } = source;
  if (isNumeric(column)) return column.type === 'date' ? dateCell(column) : numberCell(column);
  if (source.group) {
    const text = sqlGroup(source, textOf, portableSql);
    return { text, kind: 'text', isPresent: `${text} IS NOT NULL` };
  }
  const cell = column.hasBlankLevel ? `COALESCE(${textOf(column.name)}, '')` : textOf(column.name);
  const gaps = [...(column.hasBlankLevel ? [] : ['']), ...column.meansMissing].map(portableSql.quote);
  const written = [...column.levels, ...source.merges.map(([from]) => from)];
  const aliases = [...(column.hasBlankLevel ? [['', blankLevel]] : []), ...typedSpellings(written)];
  return {
    text: sqlRecoded(areNumbers(written) ? withoutPadding(cell) : cell, source, portableSql, aliases),
    kind: 'text',
    isPresent: gaps.length > 0 ? `${cell} NOT IN (${gaps.join(', ')})` : '1 = 1',
  };
}

/** How levels read once a database has taken them for numbers, or for true and false. */
function typedSpellings(written: string[]): string[][] {
  const levels = [...new Set(written)].filter((level) => level !== blankLevel);
  const truths = levels.map((level) => /^(true|t|yes|y)$/i.test(level));
  const areTruths =
    new Set(truths).size === levels.length &&
    levels.every((level, at) => truths[at] || /^(false|f|no|n)$/i.test(level));

  return levels.flatMap((level, at) => {
    const number = areTruths ? Number(truths[at]) : Number(level);
    const spellings = [
      ...(areTruths || levels.every((each) => each === '0' || each === '1') ? [String(number === 1)] : []),
      ...(areTruths || areNumbers(levels) ? [String(number), String(number).replace(/^(-?)0\./, '$1.')] : []),
    ];
    return [...new Set(spellings)].filter((text) => text !== level).map((text) => [text, level]);
  });
}

function numberCell(column: NumberColumn): SqlCell {
  // A database may hold 0 and 1 as false and true.
  const truths = asIndicator(column.name, column) ? Object.entries({ true: '1', false: '0' }) : [];
  const pairs = [...truths, ...replacementsFor(column)];
  const cell = textOf(column.name);
  const text = pairs.reduce((rest, [from, to]) => `REPLACE(${rest}, ${portableSql.quote(from)}, '${to}')`, cell);
  const value = asDouble(pairs.length > 0 ? text : cellOf(column.name));
  const sentinels = column.sentinels.filter(Number.isFinite).map(sqlFloat);
  const groupsWithCommas = pairs.some(([from, to]) => from === ',' && to === '');
  const grouping = ` AND ${cell} || '.' NOT LIKE '%,_.%' AND ${cell} || '.' NOT LIKE '%,__.%'`;
  const isNumber = spellsNumber(text) + (groupsWithCommas ? grouping : '');
  const isNoSentinel = `CASE WHEN ${isNumber} THEN ${value} END NOT IN (${sentinels.join(', ')})`;
  return { text: value, kind: 'number', isPresent: sentinels.length > 0 ? isNoSentinel : isNumber };
}

/** Portable SQL has no patterns, so a column's rules are tried on examples, and those that hold become replacements. */
function replacementsFor(column: NumberColumn): string[][] {
  const words = [...column.units, ...(column.suffixes?.words ?? [])]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  const examples = [
    ...[',', "'", '’', '\u2009', '\u202f'].map((mark) => [mark, '', `1${mark}234`, '1234']),
    [',', '.', '1,5', '1.5'],
    ...['−', '–'].map((dash) => [dash, '-', `${dash}5`, '-5']),
    ['(', '-', '(5)', '-5'],
    [')', '', '(5)', '-5'],
    ['%', 'e-2', '5%', '5e-2'],
  ];
  const spaces = [' ', '\u00a0'].filter((space) => words.length > 0 || rewritten(`1${space}234`, column) === '1234');
  const holding = examples.filter(([, , written, plain]) => rewritten(written, column) === plain);
  return [...[...words, ...spaces].map((word) => [word, '']), ...holding.map(([from, to]) => [from, to])];
}

/** How a column's numbers are written, if replacements cannot read that. */
export function beyondReplacements(column: Column): string | undefined {
  if (column.type !== 'number') return undefined;
  if (column.isDuration) return 'as durations';
  if (['5.-', '5,-'].some((text) => rewritten(text, column) === '5')) return 'with a dash for no cents';
  if (groupsWithPoints(column)) return 'with points between thousands';
  if (rewritten('5-', column) === '-5') return 'with a minus at the end';
  return column.rewrites.some(({ replacement }) => replacement === '0') ? 'with a dash for zero' : undefined;
}

/** A code such as 007 is not the number 7. */
function areNumbers(levels: string[]): boolean {
  return (
    levels.every((level) => /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(level)) &&
    new Set(levels.map(Number)).size === new Set(levels).size
  );
}

/** With merged levels under their new name, and `aliases` and decomposed accents under the level that they spell. */
export function sqlRecoded(
  cell: string,
  { merges, accented }: SourceColumn,
  dialect: Dialect,
  aliases: string[][] = [],
): string {
  const merged = new Map(merges);
  const spellings = [...aliases, ...accented.map((level) => [level.normalize('NFD'), level])];
  const pairs = [...merges, ...spellings.map(([text, level]) => [text, merged.get(level) ?? level])];
  const quoted = pairs.map((pair) => pair.map(dialect.quote));
  return lookUp(cell, quoted, cell);
}

/** The level of a one-hot group whose column is set. A row with a gap, or with several set, is a gap. */
export function sqlGroup({ group, merges }: SourceColumn, textOf: (name: string) => string, dialect: Dialect): string {
  const { members = [], levels = [], otherwise } = group ?? {};
  const merged = new Map(merges);
  const named = (level: string): string => dialect.quote(merged.get(level) ?? level);
  const flags = members.map((name) => {
    const cell = `LOWER(${withoutPadding(textOf(name), dialect)})`;
    return sqlCases([`${cell} IN ('1', 'true')`, '1'], [`${cell} IN ('0', 'false')`, '0']);
  });
  const chosen = sqlCases(...flags.map((flag, at) => [`${flag} = 1`, named(levels[at])]));
  return lookUp(chained(flags, ' + '), [['1', chosen], ...(otherwise === undefined ? [] : [['0', named(otherwise)]])]);
}
