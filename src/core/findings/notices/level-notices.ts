import { byColumn } from '../../base/names';
import type { Notice } from '../../base/notice';
import { linesOf, listOf, plural, quoted } from '../../base/wording';
import { typeFix } from '../../design/column-fixes';
import { sum } from '../../linalg/vector';
import type { ColumnChoice, Model } from '../../model/model';
import { type ColumnChange, columnPatch, columnsPatch, withMerge } from '../../model/patch';
import type { CategoryColumn } from '../../table/column';
import { periodsOf } from '../../table/grammar/dates';
import { defaultMissing, isPlaceholder } from '../../table/grammar/missing';
import { tagSeparatorOf } from '../../table/grammar/tags';
import type { Table } from '../../table/table';
import { firstLinesOf, firstLinesWhere, type Survey } from '../survey';

/** What the reader had to decide about the cells of some categories. */
export function levelNotices(survey: Survey, columns: CategoryColumn[], model: Model): Notice[] {
  const categories = columns.filter(({ type }) => type === 'category');
  return [
    tickBoxes(survey.table, categories, model),
    ...columns.flatMap((column) => [
      multiValued(survey, column, model),
      ...(choiceFor(survey.table, column.name, model)?.type
        ? []
        : [leadingZeros(column, model), periodLabels(column, model), mostlyDates(survey, column, model)]),
    ]),
    missingTokens(survey.table, categories, model),
    ...categories.flatMap((column) => [
      mostlyNumbers(survey, column, model),
      placeholderLevels(survey.table, column, model),
      similarLevels(survey, column, model),
    ]),
  ].filter((notice) => notice !== undefined);
}

function tickBoxes(table: Table, categories: CategoryColumn[], model: Model): Notice | undefined {
  const sources = categories
    .filter(({ name, hasBlankLevel }) => hasBlankLevel && !choiceFor(table, name, model)?.blank)
    .map(({ name }) => name);
  if (sources.length === 0) return undefined;
  const message = `Read ${listOf(sources, 4)} as ${sources.length > 1 ? 'tick boxes' : 'a tick box'}: one text and otherwise blanks, which count as not ticked.`;
  const changes = sources.map((name): ColumnChange => [name, { blank: 'missing' }]);
  const fixes = [{ title: 'Read the blanks as missing', patch: columnsPatch(model, changes) }];
  return { code: 'tick-box', message, sources, count: sources.length, fixes };
}

function multiValued(survey: Survey, column: CategoryColumn, model: Model): Notice | undefined {
  const { name, type, levels } = column;
  if (type === 'tags' || !survey.looksLikeTags(column) || choiceFor(survey.table, name, model)?.type) return undefined;
  const separator = tagSeparatorOf(levels);
  const message = `Cells of ${name} such as ${quoted(levels.find((level) => level.includes(separator)) ?? '')} list several values, and each combination is read as a level of its own.`;
  const patch = columnPatch(model, name, { type: 'tags', reference: undefined });
  return { code: 'multi-valued', message, sources: [name], fixes: [{ title: 'Give each tag an indicator', patch }] };
}

function missingTokens(table: Table, categories: CategoryColumn[], model: Model): Notice | undefined {
  const guessedIn = ({ name, missingTokens: all }: CategoryColumn): CategoryColumn['missingTokens'] =>
    all.filter(({ text }) => ![model.read?.alsoNa, choiceFor(table, name, model)?.alsoNa].flat().includes(text));
  const columns = categories.filter((column) => guessedIn(column).length > 0);
  if (columns.length === 0) return undefined;
  const sightings = columns.flatMap(guessedIn);
  const tokens = listOf([...new Set(sightings.map(({ text }) => quoted(text)))]);
  const count = sum(sightings.map((sighting) => sighting.count));
  const rowLists = sightings.map(({ rows }) => rows);
  const lines = firstLinesOf(table, rowLists);
  const sources = columns.map(({ name }) => name);
  const message = `Read ${tokens} as missing in ${listOf(sources, 4)} (${plural(count, 'cell')}, first on line ${lines[0]}). If it is a level, such as "none", keep it.`;
  const changes = sources.map((name): ColumnChange => [name, { na: [] }]);
  const fixes = [{ title: `Keep ${tokens} as a level`, patch: columnsPatch(model, changes) }];
  return { code: 'missing-token', message, makesGaps: true, sources, count, lines, fixes };
}

function choiceFor({ names }: Table, name: string, model: Model): ColumnChoice | undefined {
  return byColumn(names, model.columns)[names.indexOf(name)];
}

function sightLevels(table: Table, column: CategoryColumn, levels: number[]): { count: number; lines: number[] } {
  const wanted = new Set(levels);
  const count = sum(levels.map((level) => column.counts[level]));
  return { count, lines: firstLinesWhere(table, (row) => wanted.has(column.codes[row])) };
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
  const fixes = [typeFix(model, name, 'number')];
  return { code: 'mostly-numbers', message, sources: [name], count, lines, fixes };
}

function placeholderLevels(table: Table, column: CategoryColumn, model: Model): Notice | undefined {
  const { name, levels } = column;
  const found = levels.filter((text) => text !== 'None' && isPlaceholder(text));
  if (found.length === 0 || (choiceFor(table, name, model)?.na ?? model.read?.na)) return undefined;
  const codes = found.map((text) => levels.indexOf(text));
  const { count, lines } = sightLevels(table, column, codes);
  const tokens = listOf(found.map(quoted));
  const message = `${name} has ${tokens} in ${plural(count, 'row')} (${linesOf(lines, count)}), kept as a level. If it means missing, say so.`;
  const na = [...defaultMissing.filter((token) => !levels.includes(token)), ...found];
  const fixes = [{ title: `Read ${tokens} as missing`, patch: columnPatch(model, name, { na }) }];
  return { code: 'missing-token', message, sources: [name], count, lines, fixes };
}

function similarLevels(survey: Survey, column: CategoryColumn, model: Model): Notice | undefined {
  const { table } = survey;
  const { name, levels } = column;
  const groups = survey.similarLevels(column);
  if (groups.length === 0) return undefined;
  const variants = groups.flatMap((group) => group.slice(1));
  const { count, lines } = sightLevels(table, column, variants);
  const spellings = groups.map((group) => group.map((level) => levels[level]));
  const examples = spellings.map((group) => group.map(quoted).join(' / '));
  const message = `${name} has levels that differ only in case or punctuation, kept apart: ${listOf(examples, 3)} (${linesOf(lines, count)}). Merge them if they mean the same.`;
  const earlier = choiceFor(table, name, model)?.merge;
  const merge = spellings.reduce((merges, group) => withMerge(merges, group[0], group), earlier);
  const fixes = [{ title: 'Merge them', patch: columnPatch(model, name, { merge }) }];
  return { code: 'similar-levels', message, sources: [name], count, lines, fixes };
}

function leadingZeros({ name, padded }: CategoryColumn, model: Model): Notice | undefined {
  const message = `${name} has numbers of one width with leading zeros, such as ${padded}, so it is read as codes and not as amounts.`;
  return padded === undefined
    ? undefined
    : { code: 'leading-zeros', message, sources: [name], fixes: [typeFix(model, name, 'number')] };
}

function periodLabels({ name, levels }: CategoryColumn, model: Model): Notice | undefined {
  const message = `${name} holds periods such as ${levels[0]}, each of which is a level. For a trend, read each as its first day.`;
  return (
    periodsOf(levels) && { code: 'period-labels', message, sources: [name], fixes: [typeFix(model, name, 'date')] }
  );
}

function mostlyDates(survey: Survey, column: CategoryColumn, model: Model): Notice | undefined {
  const { name, levels, counts } = column;
  const words = survey.wordsAmongDates(column);
  if (words.length === 0) return undefined;
  const { count, lines } = sightLevels(survey.table, column, words);
  const message = `${name} holds mostly dates, but is not read so because of ${plural(count, 'cell')} such as ${quoted(levels[words[0]])} (${linesOf(lines, count)}). Read as dates, it has gaps there.`;
  return count < sum(counts) / 2
    ? { code: 'mostly-dates', message, sources: [name], count, lines, fixes: [typeFix(model, name, 'date')] }
    : undefined;
}
