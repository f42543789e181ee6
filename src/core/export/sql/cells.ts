import { type Sql, sqlFloat } from '../../design/transforms/sql-spelling';
import { type Column, isNumeric, type NumberColumn } from '../../table/column';
import { blankLevel } from '../../table/convert';
import { groupsWithPoints, type SourceColumn } from '../plan/source-plan';
import { asDouble, portableSql, spellsNumber } from './dialect';
import { sqlGroup, sqlRecoded } from './levels';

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
  const gaps = [...(column.hasBlankLevel ? [] : ['']), ...column.meansMissing].map((text) => portableSql.quote(text));
  const aliases = [
    ...(column.hasBlankLevel ? [['', blankLevel]] : []),
    ...typedSpellings([...column.levels, ...source.merges.map(([from]) => from)]),
  ];
  return {
    text: sqlRecoded(cell, source, portableSql, aliases),
    kind: 'text',
    isPresent: gaps.length > 0 ? `${cell} NOT IN (${gaps.join(', ')})` : '1 = 1',
  };
}

/** The table is called t. SQLite would take a bare name that it lacks for a text. */
function cellOf(name: string): string {
  return `t.${portableSql.name(name)}`;
}

function textOf(name: string): string {
  return `TRIM(CAST(${cellOf(name)} AS VARCHAR))`;
}

/** How levels read once a database has taken them for numbers, or for true and false. */
function typedSpellings(written: string[]): string[][] {
  const levels = [...new Set(written)].filter((level) => level !== blankLevel);
  const truths = levels.map((level) => /^(true|t|yes|y)$/i.test(level));
  const areTruths =
    new Set(truths).size === levels.length &&
    levels.every((level, at) => truths[at] || /^(false|f|no|n)$/i.test(level));
  // A code such as 007 is not the number 7.
  const areNumbers =
    levels.every((level) => /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(level)) &&
    new Set(levels.map(Number)).size === levels.length;
  return levels.flatMap((level, at) => {
    const number = areTruths ? Number(truths[at]) : Number(level);
    const spellings = [
      ...(areTruths ? [String(truths[at])] : []),
      ...(areTruths || areNumbers ? [String(number), String(number).replace(/^-?\d+$/, '$&.0')] : []),
    ];
    return spellings.filter((text) => text !== level).map((text) => [text, level]);
  });
}

function numberCell(column: NumberColumn): SqlCell {
  const pairs = replacementsFor(column);
  const cell = textOf(column.name);
  const text = pairs.reduce((rest, [from, to]) => `REPLACE(${rest}, ${portableSql.quote(from)}, '${to}')`, cell);
  const value = asDouble(pairs.length > 0 ? text : cellOf(column.name));
  const sentinels = column.sentinels.filter(Number.isFinite).map(sqlFloat);
  const groupsWithCommas = pairs.some(([from, to]) => from === ',' && to === '');
  const isNumber = [
    spellsNumber(text),
    groupsWithCommas && `${cell} || '.' NOT LIKE '%,_.%' AND ${cell} || '.' NOT LIKE '%,__.%'`,
  ]
    .filter(Boolean)
    .join(' AND ');
  return {
    text: value,
    kind: 'number',
    isPresent:
      sentinels.length > 0 ? `CASE WHEN ${isNumber} THEN ${value} END NOT IN (${sentinels.join(', ')})` : isNumber,
  };
}

function rewritten(cell: string, { rewrites }: NumberColumn): string {
  return rewrites.reduce(
    (text, { pattern, replacement, ignoresCase }) =>
      text.replace(new RegExp(pattern, ignoresCase ? 'gi' : 'g'), replacement),
    cell,
  );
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
  ];
  const spaces = [' ', '\u00a0'].filter((space) => words.length > 0 || rewritten(`1${space}234`, column) === '1234');
  return [
    ...[...words, ...spaces].map((word) => [word, '']),
    ...examples
      .filter(([, , written, plain]) => rewritten(written, column) === plain)
      .map((example) => example.slice(0, 2)),
  ];
}

/** How a column's numbers are written, if replacements cannot read that. */
export function beyondReplacements(column: Column): string | undefined {
  if (column.type !== 'number') return undefined;
  if (groupsWithPoints(column)) return 'with points between thousands';
  if (rewritten('5-', column) === '-5') return 'with a minus at the end';
  return column.rewrites.some(({ replacement }) => replacement === '0') ? 'with a dash for zero' : undefined;
}

/** A date or a timestamp is cast to ISO text. Text in any other form, or with a zone other than UTC, is a gap. */
function dateCell({ name, hasTimes }: NumberColumn): SqlCell {
  const cell = textOf(name);
  const time = `RTRIM(REPLACE(REPLACE(SUBSTR(${cell}, 12), '+00:00', ''), '+00', ''), 'Z')`;
  const [year, month, day] = ['1, 4', '6, 2', '9, 2'].map((place) => asDouble(`SUBSTR(${cell}, ${place})`));
  const [hour, minute, second] = ['1, 2', '4, 2', '7'].map((place) => asDouble(`'0' || SUBSTR(${time}, ${place})`));
  // The year is counted from March, so that a leap day ends it.
  const fromMarch = `(${year} + FLOOR((${month} - 3) / 12))`;
  const days = `367 * ${year} - FLOOR(7 * (${fromMarch} + 1) / 4) - FLOOR(3 * (FLOOR(${fromMarch} / 100) + 1) / 4) + FLOOR(275 * ${month} / 9) + ${day} - 719559`;
  const tests = [
    `${cell} LIKE '____-__-__%' AND LTRIM(SUBSTR(${cell}, 1, 10), '0123456789-') = ''`,
    `SUBSTR(${cell}, 6, 5) BETWEEN '01-01' AND '12-31' AND SUBSTR(${cell}, 9, 2) BETWEEN '01' AND '31'`,
    `SUBSTR(${cell}, 6, 5) NOT IN ('02-30', '02-31', '04-31', '06-31', '09-31', '11-31')`,
    hasTimes
      ? `(${time} = '' OR ${time} LIKE '__:__%') AND LTRIM(${time}, '0123456789:.') = ''`
      : `LTRIM(${time}, '0:.') = ''`,
  ];
  return {
    text: `(${days}${hasTimes ? ` + (60 * (60 * ${hour} + ${minute}) + ${second}) / 86400` : ''})`,
    kind: 'number',
    calendar: { year, month, hour: hasTimes ? hour : '0e0' },
    isPresent: tests.join(' AND '),
  };
}
