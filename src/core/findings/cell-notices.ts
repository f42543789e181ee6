import { byColumn } from '../base/names';
import type { Notice } from '../base/notice';
import type { Fix } from '../base/refusal';
import { linesOf, listOf, plural, quoted } from '../base/wording';
import { indicesWhere } from '../linalg/codes';
import { sum } from '../linalg/vector';
import type { ColumnChoice, Model } from '../model/model';
import { columnPatch, columnsPatch, withMerge } from '../model/patch';
import { isNumeric, type CategoryColumn, type Column, type NumberColumn } from '../table/column';
import { defaultMissing, placeholders } from '../table/grammar/missing';
import { linesOfRows, type Table } from '../table/table';
import type { Survey } from './survey';

/** What the reader had to decide about the cells of some columns. */
export function cellNotices(survey: Survey, columns: Column[], model: Model): Notice[] {
  const { table } = survey;
  const numbers = columns.filter(isNumeric);
  const categories = columns.filter((column): column is CategoryColumn => column.type === 'category');
  const units = unitsRow(table, numbers, model);
  return [
    units,
    ...numbers.map((column) =>
      units && column.unreadable?.count === 1 && column.unreadable.rows[0] === 0
        ? undefined
        : unreadableCells(table, column, model),
    ),
    ...numbers.flatMap((column) => [
      ambiguity(table, column),
      otherReading(column),
      doubtfulCentury(table, column),
      mixedUnits(column),
    ]),
    missingTokens(table, categories, model),
    ...categories.flatMap((column) => [
      mostlyNumbers(survey, column, model),
      placeholderLevels(table, column, model),
      similarLevels(survey, column, model),
    ]),
  ].filter((notice) => notice !== undefined);
}

function unitsRow(table: Table, columns: NumberColumn[], model: Model): Notice | undefined {
  const numbers = table.columns.filter(isNumeric);
  const isUnit = ({ unreadable }: NumberColumn): boolean => unreadable?.rows[0] === 0;
  if (
    model.read?.units ||
    numbers.filter(isUnit).length < Math.min(2, numbers.length) ||
    !numbers.every(({ values }) => Number.isNaN(values[0])) ||
    !numbers.some(isUnit)
  )
    return undefined;
  const lines = linesOfRows(table, [0]);
  const examples = numbers.filter(isUnit).map(({ unreadable }) => quoted(unreadable?.text ?? ''));
  const message = `Line ${lines[0]} looks like a row of units (${listOf(examples, 3)}), so its cells in columns of numbers count as missing. Skip it or, if it holds the names, start there.`;
  const fixes: Fix[] = [
    { title: 'Skip the units row', patch: { read: { units: true } } },
    { title: 'It is the header', patch: { read: { skip: lines[0] - 1, header: true }, formula: null, columns: null } },
  ];
  return {
    code: 'unreadable-cells',
    message,
    sources: columns.filter(isUnit).map(({ name }) => name),
    count: 1,
    lines,
    fixes,
  };
}

function unreadableCells(table: Table, { name, type, unreadable }: NumberColumn, model: Model): Notice | undefined {
  if (!unreadable) return undefined;
  const { count, text, rows } = unreadable;
  const lines = linesOfRows(table, rows);
  const message = `${name} is a column of ${type}s, but has ${plural(count, 'cell')} such as ${quoted(text)} (${linesOf(lines, count)}), read as missing. Correct the file, or set the column's type to category.`;
  return {
    code: 'unreadable-cells',
    message,
    makesGaps: true,
    sources: [name],
    count,
    lines,
    fixes: [{ title: `Read ${name} as a category`, patch: columnPatch(model, name, { type: 'category' }) }],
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

function otherReading({ name, type, departs, decimal, dateOrder }: NumberColumn): Notice | undefined {
  if (!departs) return undefined;
  const how =
    type === 'date' ? `its dates ${orderNames[dateOrder]}` : `a decimal ${decimal === ',' ? 'comma' : 'point'}`;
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

function missingTokens(table: Table, categories: CategoryColumn[], model: Model): Notice | undefined {
  const columns = categories.filter((column) => column.missingTokens.length > 0);
  if (columns.length === 0) return undefined;
  const sightings = columns.flatMap((column) => column.missingTokens);
  const tokens = listOf([...new Set(sightings.map(({ text }) => quoted(text)))]);
  const count = sum(sightings.map((sighting) => sighting.count));
  const lines = linesOfRows(
    table,
    [...new Set(sightings.flatMap(({ rows }) => rows))].sort((a, b) => a - b).slice(0, 5),
  );
  const sources = columns.map(({ name }) => name);
  const message = `Read ${tokens} as missing in ${listOf(sources, 4)} (${plural(count, 'cell')}, first on line ${lines[0]}). If it is a level, such as "none", keep it.`;
  const fixes = [
    {
      title: `Keep ${tokens} as a level`,
      patch: columnsPatch(
        model,
        sources.map((name) => [name, { na: [] }]),
      ),
    },
  ];
  return { code: 'missing-token', message, makesGaps: true, sources, count, lines, fixes };
}

function choiceFor({ layout: { names } }: Table, name: string, model: Model): ColumnChoice | undefined {
  return byColumn(names, model.columns)[names.indexOf(name)];
}

function sightLevels(
  table: Table,
  { codes, counts }: CategoryColumn,
  levels: number[],
): { count: number; lines: number[] } {
  const wanted = new Set(levels);
  const count = sum(levels.map((level) => counts[level]));
  return {
    count,
    lines: linesOfRows(
      table,
      indicesWhere(codes.length, (row) => wanted.has(codes[row]), Math.min(count, 5)),
    ),
  };
}

/** Too many words for a column of numbers, yet too few to be sure that a category was meant. */
function mostlyNumbers(survey: Survey, column: CategoryColumn, model: Model): Notice | undefined {
  const { table } = survey;
  const { name, levels, counts } = column;
  const words = survey.wordsAmongNumbers(column);
  const count = sum(words.map((level) => counts[level]));
  if (count === 0 || count >= sum(counts) / 2 || choiceFor(table, name, model)?.type) return undefined;
  const { lines } = sightLevels(table, column, words);
  const message = `${name} holds mostly numbers, but is read as a category because of ${plural(count, 'cell')} such as ${quoted(levels[words[0]])} (${linesOf(lines, count)}). To read those as missing, set the column's type to number.`;
  const fixes = [{ title: `Read ${name} as numbers`, patch: columnPatch(model, name, { type: 'number' }) }];
  return { code: 'mostly-numbers', message, sources: [name], count, lines, fixes };
}

function placeholderLevels(table: Table, column: CategoryColumn, model: Model): Notice | undefined {
  const { name, levels } = column;
  const found = placeholders.filter((text) => text !== 'None' && levels.includes(text));
  if (found.length === 0 || (choiceFor(table, name, model)?.na ?? model.read?.na)) return undefined;
  const { count, lines } = sightLevels(
    table,
    column,
    found.map((text) => levels.indexOf(text)),
  );
  const tokens = listOf(found.map(quoted));
  const message = `${name} has ${tokens} in ${plural(count, 'row')} (${linesOf(lines, count)}), kept as a level. If it means missing, say so.`;
  const na = [...defaultMissing.filter((token) => !levels.includes(token)), ...found];
  return {
    code: 'missing-token',
    message,
    sources: [name],
    count,
    lines,
    fixes: [{ title: `Read ${tokens} as missing`, patch: columnPatch(model, name, { na }) }],
  };
}

function similarLevels(survey: Survey, column: CategoryColumn, model: Model): Notice | undefined {
  const { table } = survey;
  const { name, levels } = column;
  const groups = survey.similarLevels(column);
  if (groups.length === 0) return undefined;
  const { count, lines } = sightLevels(
    table,
    column,
    groups.flatMap((group) => group.slice(1)),
  );
  const examples = groups.map((group) => group.map((level) => quoted(levels[level])).join(' / '));
  const message = `${name} has levels that differ only in case or punctuation, kept apart: ${listOf(examples, 3)} (${linesOf(lines, count)}). Merge them if they mean the same.`;
  const merge = groups.reduce(
    (merges, group) =>
      withMerge(
        merges,
        levels[group[0]],
        group.map((level) => levels[level]),
      ),
    choiceFor(table, name, model)?.merge,
  );
  return {
    code: 'similar-levels',
    message,
    sources: [name],
    count,
    lines,
    fixes: [{ title: 'Merge them', patch: columnPatch(model, name, { merge }) }],
  };
}
