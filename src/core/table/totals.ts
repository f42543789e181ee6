import { memoize } from '../base/memoize';
import { indicesWhere } from '../linalg/codes';
import { addScaled, countBelow } from '../linalg/vector';
import { isNumeric, type CategoryColumn, type NumberColumn } from './column';
import { saysSummary, saysTotal, subjectOfTotal } from './grammar/labels';
import type { RawTable } from './split/raw-table';
import { cleanCell } from './split/rows';
import type { Table } from './table';

/** By what share a total may be off: from terms that were rounded in print, and from adding doubles. */
const sumShares = { printed: 1e-4, added: 1e-9 };

type Labelled = Table['labelledTotals'][number];

/** Sums of each number column over some rows, with the count of those rows last. */
type Sums = Float64Array;

/** The rows whose label says total, in order, each with whether its numbers are the sums of other rows. */
export function findLabelledTotals(raw: RawTable, table: Table): Labelled[] {
  const byRow = new Map<number, Labelled>();
  raw.columns.forEach(({ texts, codes }, index) => {
    const flags = texts.map((text) => saysTotal(text) || saysSummary(text.trim()));
    if (!codes || !flags.includes(true)) return;
    const name = table.layout.names[index];
    for (const row of indicesWhere(codes.length, (each) => flags[codes[each]]))
      if (!byRow.has(row)) byRow.set(row, { row, name, label: cleanCell(texts[codes[row]]), isSum: false });
  });
  const labelled = [...byRow.values()].sort((a, b) => a.row - b.row);
  if (labelled.length === 0 || labelled.length === table.rowCount) return [];
  const numbers = table.columns.filter((column): column is NumberColumn => column.type === 'number');
  const candidates = candidateSums(table, numbers, labelled);
  const tallies = new Map<string, number>();
  labelled.forEach((each, at) => {
    each.isSum = saysTotal(each.label) && candidates(at).some((sums) => sums && holdsSums(numbers, each.row, sums));
    tallies.set(each.label, (tallies.get(each.label) ?? 0) + (each.isSum ? 1 : -1));
  });
  // Among the many rows of a company called Total, one may be a sum by chance.
  return labelled
    .map((each) => ({ ...each, isSum: each.isSum && (tallies.get(each.label) ?? 0) > 0 }))
    .filter(({ isSum, label }) => isSum || saysSummary(label));
}

/** For each labelled row, the sets of rows that it may total: all, a block beside it, or those that share a level with it. */
function candidateSums(
  table: Table,
  numbers: NumberColumn[],
  labelled: Labelled[],
): (at: number) => (Sums | undefined)[] {
  const isLabelled = new Set(labelled.map(({ row }) => row));
  const empty = (): Sums => new Float64Array(numbers.length + 1);
  const sumBy = (keyOf: (row: number) => number | string): Map<number | string, Sums> => {
    const groups = new Map<number | string, Sums>();
    for (let row = 0; row < table.rowCount; row++) {
      if (isLabelled.has(row)) continue;
      const sums = memoize(groups, keyOf(row), empty);
      numbers.forEach(({ values }, column) => (sums[column] += values[row] || 0));
      sums[numbers.length]++;
    }
    return groups;
  };
  const rows = labelled.map(({ row }) => row);
  const blocks = sumBy((row) => countBelow(rows, row));
  const upTo = [empty()];
  for (let block = 0; block <= rows.length; block++)
    upTo.push(addScaled(upTo[block].slice(), blocks.get(block) ?? empty()));
  const between = (first: number, last: number): Sums => addScaled(upTo[last + 1].slice(), upTo[first], -1);
  const categories = table.columns.filter((column): column is CategoryColumn => column.type === 'category');
  const grouped = new Map<string, Map<number | string, Sums>>();
  const sharing = (columns: CategoryColumn[], codes: number[]): Sums | undefined =>
    memoize(grouped, JSON.stringify(columns.map(({ name }) => name)), () =>
      sumBy((row) => columns.map((column) => column.codes[row]).join()),
    ).get(codes.join());

  return (at) => {
    const { row, name, label } = labelled[at];
    // A total over several subtotals reaches to the next label in its own column.
    let first = at;
    let last = at + 1;
    while (first > 0 && first > at - 1000 && labelled[first - 1].name !== name) first--;
    while (last < rows.length && last < at + 1000 && labelled[last].name !== name) last++;
    const filled = categories.filter(
      ({ codes, levels }) => codes[row] < levels.length && !saysTotal(levels[codes[row]]),
    );
    const named = categories.flatMap((column) => {
      const level = column.levels.indexOf(subjectOfTotal(label));
      return level < 0 ? [] : sharing([column], [level]);
    });
    const own = filled.map(({ codes }) => codes[row]);
    const near = [between(at, at), between(at + 1, at + 1), between(first, at), between(at + 1, last)];
    return [between(0, rows.length), ...near, filled.length ? sharing(filled, own) : undefined, ...named];
  };
}

/** A row of totals may hold a mean or a year beside its sums, so half of its numbers are enough if chance cannot explain them. */
function holdsSums(numbers: NumberColumn[], row: number, sums: Sums): boolean {
  const count = sums[numbers.length];
  const filled = numbers.flatMap(({ values }, column) =>
    values[row] ? { value: values[row], total: sums[column] } : [],
  );
  const matching = filled.filter(({ value, total }) => isSumOf(value, total, count));
  if (count === 0 || matching.length === 0) return false;
  if (matching.length === filled.length) return true;
  const isTelling = matching.some(({ value }) => Math.abs(value) >= 100 || !Number.isInteger(value));
  return count > 1 && 2 * matching.length >= filled.length && isTelling;
}

/** Each of the terms may have been rounded to the total's last digit. */
function isSumOf(value: number, total: number, terms: number): boolean {
  const lastDigit = 10 ** -(String(value).split('.')[1]?.length ?? 0);
  const rounding = Math.min(lastDigit * Math.sqrt(terms), sumShares.printed * Math.abs(value));
  return Math.abs(value - total) <= rounding + sumShares.added * Math.abs(value);
}

/** A row without such a label whose every number is the sum of all the others, and of enough of them to rule out chance. */
export function findUnlabelledTotal({ columns, rowCount }: Table): { row: number; sources: string[] } | undefined {
  const numbers = columns.filter(isNumeric);
  const largest = numbers
    .filter(({ extent }) => extent.low >= 0)
    .flatMap((column) => (isHalfOfSum(column, column.extent.high) ? column.values.indexOf(column.extent.high) : []));
  for (const row of new Set([...largest, rowCount - 1])) {
    const filled = numbers.filter(({ values }) => !Number.isNaN(values[row]));
    if (filled.length > 0 && filled.every((column) => isHalfOfSum(column, column.values[row])))
      return { row, sources: filled.map(({ name }) => name) };
  }
  return undefined;
}

function isHalfOfSum({ values, extent: { total } }: NumberColumn, value: number): boolean {
  return (
    Math.abs(total - 2 * value) < sumShares.added * Math.abs(total) &&
    indicesWhere(values.length, (row) => !!values[row], 5).length > 4
  );
}
