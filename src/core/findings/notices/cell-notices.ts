import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { linesOf, listOf, plural, quoted } from '../../base/wording';
import { typeFix } from '../../design/column-fixes';
import { indicesWhere } from '../../linalg/codes';
import { sum } from '../../linalg/vector';
import type { Model } from '../../model/model';
import { columnsPatch } from '../../model/patch';
import { isNumeric, type CategoryColumn, type Column, type NumberColumn } from '../../table/column';
import { linesShown } from '../../table/split/part-reader';
import { linesOfRows, type Table } from '../../table/table';
import type { Survey } from '../survey';
import { levelNotices } from './level-notices';

/** Numbers with no more values than this, beside a word, may be the levels of a scale. */
const mostLevelValues = 12;

/** What the reader had to decide about the cells of some columns. */
export function cellNotices(survey: Survey, columns: Column[], model: Model): Notice[] {
  const { table } = survey;
  const categories = columns.filter((column): column is CategoryColumn => !isNumeric(column));
  const ofNumbers = columns
    .filter(isNumeric)
    .flatMap((column) => [
      unreadableCells(table, column, model),
      ambiguity(table, column),
      tickedBoxes(column, model),
      otherReading(column),
      doubtfulCentury(table, column),
      mixedUnits(column),
    ]);
  const notices = [
    ...ofNumbers,
    missingCodes(survey, columns.filter(isNumeric), model),
    ...columns.map((column) => numberSuffixes(column, model)),
  ];
  return [...notices.filter((notice) => notice !== undefined), ...levelNotices(survey, categories, model)];
}

function tickedBoxes({ name, ticks }: NumberColumn, model: Model): Notice | undefined {
  if (ticks === undefined) return undefined;
  const message = `Cells of ${name} such as ${ticks} were read as decimals, but they may list ticked boxes. Say which they are.`;
  const fixes = [
    typeFix(model, name, 'category'),
    { title: 'Decimal comma', patch: { read: { decimal: ',' as const } } },
  ];
  return { code: 'ambiguous-number', message, sources: [name], fixes };
}

function numberSuffixes({ name, type, suffixes }: Column, model: Model): Notice | undefined {
  if (!suffixes) return undefined;
  const { kind, words, count } = suffixes;
  const list = listOf(words.map(quoted));
  if (kind === 'mixed') {
    const message = `${name} has ${list} after its numbers, so they are not on one scale, and ${type === 'number' ? 'those cells are' : 'it is'} not read as numbers. Convert them to one unit.`;
    return { code: 'mixed-units', message, sources: [name], count };
  }
  const message = `Dropped ${kind === 'unit' ? 'the unit' : words.length > 1 ? 'the flags' : 'the flag'} ${list} after ${plural(count, 'number')} of ${name}.`;
  return { code: 'number-suffix', message, sources: [name], count, fixes: [typeFix(model, name, 'category')] };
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
  const count = sum(found.map(({ rows }) => rows.length));
  const firstRows = [...new Set(found.flatMap(({ rows }) => [...rows.subarray(0, linesShown)]))].sort((a, b) => a - b);
  const lines = linesOfRows(survey.table, firstRows.slice(0, linesShown));
  const examples = listOf(
    found.map(({ name, texts }) => `${name} has ${texts.join(', ')}`),
    3,
  );
  const message = `${examples} (${plural(count, 'cell')}, first on line ${lines[0]}), far outside the other values. That is read as data, but may be a code for missing.`;

  return {
    code: 'missing-code',
    message,
    sources: found.map(({ name }) => name),
    count,
    lines,
    fixes: [missingFix(model, found)],
  };
}

function unreadableCells(
  table: Table,
  { name, type, unreadable, unreadableTexts, values }: NumberColumn,
  model: Model,
): Notice | undefined {
  if (!unreadable) return undefined;
  const { count, text, rows } = unreadable;
  const lines = linesOfRows(table, rows);
  const message = `${name} is a column of ${type}s, but has ${plural(count, 'cell')} such as ${quoted(text)} (${linesOf(lines, count)}), read as missing. If that is not what they mean, correct the file.`;
  const words = unreadableTexts.filter((each) => !/\d/.test(each));
  const hasFewValues = new Set(values.subarray(0, 1000)).size <= Math.min(mostLevelValues, values.length / 3);
  return {
    code: 'unreadable-cells',
    message,
    makesGaps: true,
    sources: [name],
    count,
    lines,
    fixes: [
      words.length ? missingFix(model, [{ name, texts: words }]) : [],
      hasFewValues ? typeFix(model, name, 'category') : [],
    ].flat(),
  };
}

function ambiguity(table: Table, column: NumberColumn): Notice | undefined {
  const { name, type, ambiguous, decimal, dateOrder } = column;
  if (ambiguous === undefined) return undefined;
  const count = column.values.length - column.missing;
  const lines = linesOfRows(
    table,
    indicesWhere(table.rowCount, (row) => !Number.isNaN(column.values[row]), Math.min(count, 5)),
  );
  if (type === 'date') {
    const fixes: Fix[] = [
      { title: 'Day first', patch: { read: { dateOrder: 'dmy' } } },
      { title: 'Month first', patch: { read: { dateOrder: 'mdy' } } },
    ];
    const mayStartWithYear = /^\d\d\D\d\d?\D\d\d?(?!\d)/.test(ambiguous);
    if (mayStartWithYear) fixes.push({ title: 'Year first', patch: { read: { dateOrder: 'ymd' } } });
    const message = `The ${plural(count, 'date')} in ${name} (from line ${lines[0]}), such as ${ambiguous}, read both ways, and were taken ${dateOrder === 'dmy' ? 'day' : 'month'} first. Say which is right.`;
    return { code: 'ambiguous-date', message, sources: [name], count, lines, fixes };
  }
  const fixes: Fix[] = [
    { title: 'Decimal point', patch: { read: { decimal: '.' } } },
    { title: 'Decimal comma', patch: { read: { decimal: ',' } } },
  ];
  const taken = ambiguous.includes(decimal) ? 'the decimal mark' : 'a thousands separator';
  const message = `Numbers in ${name} (from line ${lines[0]}), such as ${ambiguous}, read both ways, and the mark was taken as ${taken}. Say which is the decimal mark.`;
  return { code: 'ambiguous-number', message, sources: [name], count, lines, fixes };
}

const orderNames = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

function otherReading({
  name,
  type,
  departs,
  decimal,
  dateOrder,
  convention: { unit },
}: NumberColumn): Notice | undefined {
  if (!departs) return undefined;
  const how =
    type === 'date'
      ? `its dates ${orderNames[dateOrder]}`
      : `a decimal ${decimal === ',' ? 'comma' : 'point'}${unit ? ` and the unit ${quoted(unit)}` : ''}`;
  const message = `${name} has ${how}, as this file's cells prove, and was read so. The training file is written another way, so check that this one is right.`;
  return { code: 'other-reading', message, sources: [name] };
}

function doubtfulCentury(table: Table, { name, doubtfulCentury: seen }: NumberColumn): Notice | undefined {
  if (!seen) return undefined;
  const lines = linesOfRows(table, seen.rows);
  const message = `${name} has ${plural(seen.count, 'date')} with a two-digit year, such as ${seen.text} (${linesOf(lines, seen.count)}), placed in 2040 to 2068. If the century before is meant, write the years with four digits.`;
  return { code: 'two-digit-year', message, sources: [name], count: seen.count, lines };
}

function mixedUnits({ name, units }: NumberColumn): Notice | undefined {
  if (units.filter(Boolean).length < 2 && !(units.includes('%') && units.includes(''))) return undefined;
  const message = `${name} mixes ${listOf(units.map((unit) => unit || 'bare numbers'))}. The signs were dropped and nothing was converted, so check that the values are in one unit.`;
  return { code: 'mixed-units', message, sources: [name] };
}

function missingFix(model: Model, found: { name: string; texts: string[] }[]): Fix {
  const earlier = (name: string): string[] => model.columns?.find((choice) => choice.name === name)?.alsoNa ?? [];
  return {
    title: `Read ${listOf([...new Set(found.flatMap(({ texts }) => texts))], 3)} as missing`,
    patch: columnsPatch(
      model,
      found.map(({ name, texts }) => [name, { alsoNa: [...earlier(name), ...texts] }]),
    ),
  };
}
