import { byColumn } from '../../base/names';
import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { linesOf, listOf, plural, quoted } from '../../base/wording';
import { readFix, typeFix } from '../../design/column-fixes';
import { indicesWhere } from '../../linalg/codes';
import { sum } from '../../linalg/vector';
import type { Model } from '../../model/model';
import { type ColumnChange, columnPatch, columnsPatch } from '../../model/patch';
import { type CategoryColumn, type Column, isNumeric, type NumberColumn } from '../../table/column';
import { formatDate } from '../../table/grammar/dates';
import { linesOfRows, type Table } from '../../table/table';
import { firstLinesOf, firstLinesWhere, type Survey } from '../survey';
import { levelNotices } from './level-notices';

/** Numbers with no more values than this, beside a word, may be the levels of a scale. */
const mostLevelValues = 12;

/** What the reader had to decide about the cells of some columns. */
export function cellNotices(survey: Survey, columns: Column[], model: Model): Notice[] {
  const { table } = survey;
  const numbers = columns.filter(isNumeric);
  const categories = columns.filter((column): column is CategoryColumn => !isNumeric(column));
  return [
    ...numbers.flatMap((column) => [
      unreadableCells(table, column, model),
      ambiguity(table, column),
      tickedBoxes(column, model),
      otherReading(column),
      earlyYears(table, column),
      mixedUnits(column, model),
      otherUnit(table, column),
    ]),
    missingCodes(survey, numbers, model),
    ...columns.map((column) => numberSuffixes(column, model)),
    ...levelNotices(survey, categories, model),
  ].filter((notice) => notice !== undefined);
}

const commaFix = readFix('Decimal comma', { decimal: ',' });

function tickedBoxes({ name, ticks }: NumberColumn, model: Model): Notice | undefined {
  if (ticks === undefined) return undefined;
  const message = `Cells of ${name} such as ${ticks} were read as decimals, but they may list ticked boxes. Say which they are.`;
  return { code: 'ambiguous-number', message, sources: [name], fixes: [typeFix(model, name, 'category'), commaFix] };
}

function numberSuffixes(column: Column, model: Model): Notice | undefined {
  const { name, type, suffixes } = column;
  if (!suffixes) return undefined;
  const { kind, words, count } = suffixes;
  const list = listOf(words.map(quoted));
  const fixes = [typeFix(model, name, 'category')];
  if (kind === 'mixed') {
    const message = `${name} has ${list} after its numbers, so they are not on one scale, and ${type === 'number' ? 'those cells are' : 'it is'} not read as numbers. Convert them to one unit.`;
    // A few recurring amounts, such as 6 months and 2 years, serve well as levels.
    const isOpen = !isNumeric(column) && column.levels.length > mostLevelValues;
    return { code: 'mixed-units', message, sources: [name], count, ...(isOpen && { asks: [name], fixes }) };
  }
  const message = `Dropped ${kind === 'unit' ? 'the unit' : words.length > 1 ? 'the flags' : 'the flag'} ${list} after ${plural(count, 'number')} of ${name}.`;
  return { code: 'number-suffix', message, sources: [name], count, fixes };
}

function missingCodes(survey: Survey, columns: NumberColumn[], model: Model): Notice | undefined {
  const found = columns.flatMap((column) => {
    const { name, values, decimal } = column;
    const codes = survey.missingCodes(column);
    if (codes.length === 0) return [];
    const rows = indicesWhere(values.length, (row) => codes.includes(values[row]));
    return { name, rows, texts: codes.map((code) => String(code).replace('.', decimal)) };
  });
  if (found.length === 0) return undefined;
  const rowLists = found.map(({ rows }) => rows);
  const count = sum(rowLists.map(({ length }) => length));
  const lines = firstLinesOf(survey.table, rowLists);
  const examples = found.map(({ name, texts }) => `${name} has ${texts.join(', ')}`);
  const message = `${listOf(examples, 3)} (${plural(count, 'cell')}, first on line ${lines[0]}), far outside the other values. That is read as data, but may be a code for missing.`;
  const sources = found.map(({ name }) => name);
  return { code: 'missing-code', message, sources, count, lines, fixes: [missingFix(model, found)] };
}

function unreadableCells(table: Table, column: NumberColumn, model: Model): Notice | undefined {
  const { name, type, unreadable, unreadableTexts, values } = column;
  if (!unreadable) return undefined;
  const { count, text, rows } = unreadable;
  const lines = linesOfRows(table, rows);
  const message = `${name} is a column of ${type}s, but has ${plural(count, 'cell')} such as ${quoted(text)} (${linesOf(lines, count)}), read as missing. If that is not what they mean, correct the file.`;
  const words = unreadableTexts.filter((each) => !/\d/.test(each));
  const hasFewValues = new Set(values.subarray(0, 1000)).size <= Math.min(mostLevelValues, values.length / 3);
  const fixes = words.length ? [missingFix(model, [{ name, texts: words }])] : [];
  if (hasFewValues) fixes.push(typeFix(model, name, 'category'));
  return { code: 'unreadable-cells', message, makesGaps: true, sources: [name], count, lines, fixes };
}

function ambiguity(table: Table, column: NumberColumn): Notice | undefined {
  const { name, type, ambiguous, decimal, dateOrder } = column;
  if (ambiguous === undefined) return undefined;
  const count = column.values.length - column.missing;
  const lines = firstLinesWhere(table, (row) => !Number.isNaN(column.values[row]));
  const asks = column.isOpen ? [name] : undefined;
  const guess = (how: string): string => (asks ? '' : ` Until then they are read ${how}.`);
  if (type === 'date') {
    const fixes = [readFix('Day first', { dateOrder: 'dmy' }), readFix('Month first', { dateOrder: 'mdy' })];
    const mayStartWithYear = /^\d\d\D\d\d?\D\d\d?(?!\d)/.test(ambiguous);
    if (mayStartWithYear) fixes.push(readFix('Year first', { dateOrder: 'ymd' }));
    const message = `The ${plural(count, 'date')} in ${name} (from line ${lines[0]}), such as ${ambiguous}, read both day first and month first. Say which is right.${guess(orderNames[dateOrder])}`;
    return { code: 'ambiguous-date', asks, message, sources: [name], count, lines, fixes };
  }
  const fixes = [readFix('Decimal point', { decimal: '.' }), commaFix];
  const message = `Numbers in ${name} (from line ${lines[0]}), such as ${ambiguous}, read both as decimals and as thousands. Say which is the decimal mark.${guess(ambiguous.includes(decimal) ? 'as decimals' : 'as thousands')}`;
  return { code: 'ambiguous-number', asks, message, sources: [name], count, lines, fixes };
}

const orderNames = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

function otherReading({ name, type, departs, decimal, dateOrder }: NumberColumn): Notice | undefined {
  if (!departs) return undefined;
  const how =
    type === 'date' ? `its dates ${orderNames[dateOrder]}` : `a decimal ${decimal === ',' ? 'comma' : 'point'}`;
  const message = `${name} has ${how}, as this file's cells prove, and was read so. The training file is written another way, so check that this one is right.`;
  return { code: 'other-reading', message, sources: [name] };
}

function earlyYears(table: Table, { name, earlyYears: seen, extent }: NumberColumn): Notice | undefined {
  if (!seen) return undefined;
  const [first, last] = [extent.low, extent.high].map((days) => formatDate(days).slice(0, 4));
  const message = `${name} has two-digit years, as in ${seen.text}, which are read as one stretch from ${first} to ${last}. If another century is meant, write them with four digits.`;
  return { code: 'two-digit-year', message, sources: [name], lines: linesOfRows(table, seen.rows) };
}

function otherUnit(table: Table, { name, otherUnit: seen }: NumberColumn): Notice | undefined {
  if (!seen) return undefined;
  const lines = linesOfRows(table, seen.rows);
  const message = `${name} has ${plural(seen.count, 'cell')} such as ${quoted(seen.text)} (${linesOf(lines, seen.count)}), in a unit that the training rows do not have. They count as missing: convert them.`;
  return { code: 'other-unit', message, sources: [name], count: seen.count, lines };
}

export function mixedUnits({ name, units, unitCells = [] }: NumberColumn, model: Model): Notice | undefined {
  const hasShares = units.length === 2 && units.includes('%') && units.includes('');
  if (units.filter(Boolean).length < 2 && !hasShares) return undefined;
  if (byColumn([name], model.columns)[0]?.percent && hasShares) return undefined;
  const message = `${name} mixes ${listOf(units.map((unit) => unit || 'bare numbers'))}, as in ${listOf(unitCells)}, so its values may not be on one scale. ${hasShares ? 'Say what a percentage is.' : 'Convert them to one unit, or say that they are alike.'}`;
  const fixes = hasShares
    ? [
        { title: '12% is 0.12', patch: columnPatch(model, name, { percent: 'share' }) },
        { title: '12% is 12', patch: columnPatch(model, name, { percent: 'points' }) },
      ]
    : [{ ...typeFix(model, name, 'number'), title: 'Ignore the signs' }];
  return { code: 'mixed-units', message, sources: [name], asks: [name], fixes };
}

function missingFix(model: Model, found: { name: string; texts: string[] }[]): Fix {
  const earlier = (name: string): string[] => model.columns?.find((choice) => choice.name === name)?.alsoNa ?? [];
  const title = `Read ${listOf([...new Set(found.flatMap(({ texts }) => texts))], 3)} as missing`;
  const changes = found.map(({ name, texts }): ColumnChange => [name, { alsoNa: [...earlier(name), ...texts] }]);
  return { title, patch: columnsPatch(model, changes) };
}
