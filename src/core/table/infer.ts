import { byColumn, findName } from '../base/names';
import { range, sum } from '../linalg/vector';
import type { ColumnChoice, ReadOptions } from '../model/model';
import type { NumberStyle } from './column';
import { type DateOrder, isCompactDate, parseDate, periodsOf } from './grammar/dates';
import { isDuration, plainDuration } from './grammar/durations';
import { defaultMissing, isPlaceholder, missingTexts } from './grammar/missing';
import { type DecimalMark, isTooLong, mayBeNumber, parseNumber } from './grammar/numbers';
import { rewriter } from './grammar/rewrite';
import { findSuffixes, manyCells, type Suffixes, suffixRewrites } from './grammar/suffixes';
import { mayBeTicks } from './grammar/ticks';
import type { Convention, Reading } from './reading';
import type { RawColumn } from './split/column-builder';
import type { RawTable } from './split/raw-table';
import { cleanCell } from './split/rows';

/** What a column's cells say about how to read it. Counts are of rows. */
export interface Evidence {
  /** The raw column's texts, trimmed and normalised. */
  texts: string[];
  /** The texts that would mean missing among numbers or dates. */
  tokens: Set<string>;
  /** The codes of the other texts. */
  codes: number[];
  present: number;
  numbers: Record<DecimalMark, number>;
  /** The only decimal mark that suits the column, if its cells tell. */
  provenMark?: DecimalMark;
  ambiguous?: string;
  /** Its numbers are codes: too long for a double, or of one width with leading zeros, such as `padded`. */
  hasCodes: boolean;
  padded?: string;
  suffixes?: Suffixes;
  /** Cells such as 1,2 may list ticked boxes. */
  isTicks: boolean;
}

/** How a column will be read. */
export type ColumnReading = NumberReading | { type: 'levels' };

export interface NumberReading extends NumberStyle {
  provesOrder?: boolean;
  /** How training wrote it. */
  expected: Convention;
}

const valueShare = 0.8;
/** So few cells of a column are slips, and say nothing of the others. */
const oddShare = 0.1;
/** Durations with no more values than the hours of a day are levels, if those recur. */
const mostClockLevels = 24;

export function weighEvidence(raw: RawColumn, choice: ColumnChoice | undefined, read: ReadOptions): Evidence {
  const texts = raw.texts.map(cleanCell);
  const tokens = missingTexts(() => [...defaultMissing, ...texts.filter(isPlaceholder)], choice, read);
  const [plain] = raw.counts;
  const numbers = { '.': plain, ',': plain };
  const proofs = { '.': 0, ',': 0 };
  if (raw.mark && raw.provesMark) proofs[raw.mark] = 1;
  let { ambiguous } = raw;
  const codes = range(texts.length).filter((code) => code > 0 && !tokens.has(texts[code]));
  const present = codes.reduce((rows, code) => rows + raw.counts[code], plain);
  const suffixes = findSuffixes(codes, texts, raw.counts, present);
  const bare = rewriter(suffixRewrites(suffixes));
  let hasLongNumbers = false;
  let hasFractions = raw.provesMark || !!raw.ambiguous;
  let padded: string | undefined;
  const both = { '.': 0, ',': 0 };
  for (const code of codes) {
    if (!mayBeNumber(texts[code])) continue;
    const text = bare(texts[code]);
    const count = raw.counts[code];
    const point = parseNumber(text, '.');
    const comma = parseNumber(text, ',');
    const hasPoint = !Number.isNaN(point);
    const hasComma = !Number.isNaN(comma);
    if (hasPoint) numbers['.'] += count;
    if (hasComma) numbers[','] += count;
    if (hasPoint !== hasComma) proofs[hasPoint ? '.' : ','] += count;
    else if (!Object.is(point, comma)) {
      ambiguous ??= text;
      both[text.includes(',') ? ',' : '.'] += count;
    }
    hasLongNumbers ||= isTooLong(text);
    if (/^0\d+$/.test(text)) padded ??= text;
    hasFractions ||= !Object.is(point, comma);
  }
  if (hasFractions || (padded && !hasOneWidth(raw, texts, padded.length, present))) padded = undefined;
  const hasCodes = !hasFractions && (hasLongNumbers || padded !== undefined);
  // One slip of a mark must not turn all the other cells' decimals into thousands.
  if (raw.mark && raw.ambiguous) both[raw.mark] += plain;
  const isSlip = (mark: DecimalMark): boolean =>
    proofs[mark] <= oddShare * both[mark === '.' ? ',' : '.'] && !texts.some((text) => /[.,].*[.,]/.test(text));
  for (const mark of ['.', ','] as const) if (isSlip(mark)) proofs[mark] = 0;
  const provenMark = proofs['.'] + proofs[','] === 0 ? undefined : proofs[','] > proofs['.'] ? ',' : '.';
  const isTicks =
    provenMark === ',' &&
    !raw.provesMark &&
    texts.length < 2000 &&
    mayBeTicks(
      codes.map((code) => texts[code]),
      raw.numbers,
    );
  return { texts, tokens, codes, present, numbers, provenMark, ambiguous, hasCodes, padded, suffixes, isTicks };
}

/** Decides how to read each column. `expected` holds for all of them, or for none once one proves it wrong. */
export function chooseReadings(
  { columns, layout }: RawTable,
  evidence: Evidence[],
  choices: (ColumnChoice | undefined)[],
  { read = {}, conventions = [], time }: Reading,
): ColumnReading[] {
  const proven = new Set(
    evidence.flatMap(({ provenMark, numbers, present, isTicks }) =>
      provenMark && !isTicks && numbers[provenMark] > present / 2 ? [provenMark] : [],
    ),
  );
  // A stored number says nothing of how a text is written, and a stated mark is not about it.
  const { stored } = layout;
  const file = stored
    ? { read, delimiter: '' }
    : { read, delimiter: layout.delimiter, fileMark: proven.size === 1 ? [...proven][0] : undefined };
  const ofDoubles = { ...file, read: { ...read, decimal: '.' as const } };
  const timeAt = time === undefined ? -1 : findName(layout.names, time);
  const expected = byColumn(layout.names, conventions);
  const choose = (refuted: (keyof Convention)[]): ColumnReading[] =>
    alignDateOrders(
      columns.map((column, index): ColumnReading => {
        if (stored?.isText?.[index] && !choices[index]?.type && index !== timeAt) return { type: 'levels' };
        const { texts, codes } = evidence[index];
        const isPeriods = index === timeAt && periodsOf(codes.map((code) => texts[code]));
        const type = choices[index]?.type ?? (isPeriods ? 'date' : undefined);
        const trusted = { ...expected[index], ...Object.fromEntries(refuted.map((key) => [key, undefined])) };
        const own = stored?.format === 'parquet' && column.mark ? ofDoubles : file;
        return chooseReading(column, evidence[index], type, own, trusted);
      }),
    );

  const keys = ['decimal', 'dateOrder'] as const;
  const differs = (reading: ColumnReading, index: number, key: (typeof keys)[number]): boolean => {
    const found = 'convention' in reading && reading.convention[key];
    const wanted = expected[index]?.[key];
    const matters = key !== 'decimal' || (evidence[index].provenMark ?? evidence[index].ambiguous);
    return !!found && !!wanted && found !== wanted && !!matters;
  };
  const readings = choose([]);
  const refuted = keys.filter((key) => readings.some((reading, index) => differs(reading, index, key)));
  if (refuted.length === 0) return readings;
  return choose(refuted).map((reading, index) => ({
    ...reading,
    departs: keys.some((key) => differs(reading, index, key)),
  }));
}

/** `fileMark` is the one decimal mark that the file's other columns prove, if there is one. */
function chooseReading(
  raw: RawColumn,
  evidence: Evidence,
  type: ColumnChoice['type'],
  file: { read: ReadOptions; delimiter: string; fileMark?: DecimalMark },
  expected: Convention,
): ColumnReading {
  if (type && type !== 'number' && type !== 'date') return { type: 'levels' };
  const isEuropean = file.delimiter === ';';
  const own = file.read.decimal ?? evidence.provenMark ?? expected.decimal;
  const known = own ?? file.fileMark;
  const isComma = evidence.ambiguous?.includes(',');
  const decimal = known ?? (isEuropean && isComma ? ',' : '.');
  const enough = Math.max(1, valueShare * evidence.present);
  const isNumber = evidence.numbers[decimal] >= enough && !evidence.hasCodes;
  const usual: NumberReading = { type: 'number', decimal, dateOrder: 'ymd', convention: {}, expected };
  if (type !== 'date' && areDurations(raw, evidence, type === 'number')) return { ...usual, isDuration: true };
  if (!type && isNumber && areCompactDates(raw, evidence)) return { ...usual, type: 'date' };
  if (type === 'number' || (!type && isNumber)) {
    // A comma cannot well be both the delimiter and the decimal mark, so there another column's word is not enough.
    const isSettled = own ?? (file.fileMark === '.' || (file.fileMark && file.delimiter !== ','));
    const ambiguous = isSettled ? undefined : evidence.ambiguous;
    const convention = (known ?? evidence.ambiguous) ? { decimal } : {};
    const mayList = evidence.isTicks && ![file.read.decimal, file.fileMark, expected.decimal].includes(',');
    const ticks = mayList ? evidence.texts.find((text) => text.includes(',')) : undefined;
    return { ...usual, convention, ambiguous, ticks, isOpen: file.delimiter !== ',' };
  }
  const dates = weighDates(raw, evidence, file.read.dateOrder, isEuropean);
  if (type !== 'date' && dates.count < enough) return { type: 'levels' };
  const inherited = dates.isProven ? undefined : expected.dateOrder;
  const dateOrder = file.read.dateOrder ?? inherited ?? dates.order;
  const convention = (file.read.dateOrder ?? inherited ?? dates.ambiguous) || dates.isProven ? { dateOrder } : {};
  const ambiguous = inherited ? undefined : dates.ambiguous;
  const isOpen = !/^\d+\.\d+\.\d{4}/.test(ambiguous ?? '');
  return { ...usual, type: 'date', dateOrder, convention, ambiguous, isOpen, provesOrder: dates.isProven };
}

/** Dates that read both ways are guessed to follow the file's other dates, if those agree. */
function alignDateOrders(readings: ColumnReading[]): ColumnReading[] {
  const orders = new Set(
    readings.flatMap((each) => (each.type === 'date' && each.provesOrder ? [each.dateOrder] : [])),
  );
  if (orders.size !== 1) return readings;
  const [dateOrder] = orders;
  return readings.map((each) =>
    each.type === 'date' && each.ambiguous ? { ...each, dateOrder, convention: { dateOrder }, isOpen: false } : each,
  );
}

function weighDates(
  raw: RawColumn,
  { texts, codes, present }: Evidence,
  stated: DateOrder | undefined,
  isEuropean: boolean,
): { count: number; order: DateOrder; isProven: boolean; ambiguous?: string } {
  const counts = { dmy: 0, mdy: 0 };
  let failures = raw.counts[0];
  let ambiguous: string | undefined;
  for (const code of codes) {
    if (failures > (1 - valueShare) * present + 1) break;
    const dayFirst = parseDate(texts[code], stated ?? 'dmy');
    const monthFirst = stated || /^\d{4}/.test(texts[code]) ? dayFirst : parseDate(texts[code], 'mdy');
    if (!Number.isNaN(dayFirst)) counts.dmy += raw.counts[code];
    if (!Number.isNaN(monthFirst)) counts.mdy += raw.counts[code];
    if (Number.isNaN(dayFirst) && Number.isNaN(monthFirst)) failures += raw.counts[code];
    if (Math.abs(dayFirst - monthFirst) > 0) ambiguous ??= texts[code];
  }
  const count = Math.max(counts.dmy, counts.mdy);
  const usual = isEuropean || /^\d+\./.test(ambiguous ?? '') ? 'dmy' : 'mdy';
  // One cell among many may be a slip.
  const isProven = Math.abs(counts.dmy - counts.mdy) > Number(!!ambiguous && present >= manyCells);
  const order = counts.dmy !== counts.mdy ? (counts.dmy > counts.mdy ? 'dmy' : 'mdy') : (stated ?? usual);
  if (isProven) ambiguous = undefined;
  if (!stated && count >= valueShare * present) ambiguous ??= yearFirstExample(texts, order);
  return { count, order, isProven, ambiguous };
}

/** 24-01-15 may start with its year. That is suspected if all the dates can be read so, and then lie closer together. */
function yearFirstExample(texts: string[], order: DateOrder): string | undefined {
  const dates = texts.filter((text) => /^\d\d[-/.]\d\d?[-/.]\d\d?(?!\d)/.test(text));
  const span = (reading: DateOrder): number => {
    const days = dates.map((text) => parseDate(text, reading));
    return days.reduce((a, b) => Math.max(a, b), -Infinity) - days.reduce((a, b) => Math.min(a, b), Infinity);
  };
  const yearFirst = span('ymd');
  return Number.isNaN(yearFirst) || yearFirst >= span(order) ? undefined : dates[0];
}

function hasOneWidth({ numbers, counts }: RawColumn, texts: string[], width: number, present: number): boolean {
  const plain =
    numbers?.reduce((count, value) => count + Number(value >= 10 ** (width - 1) && value < 10 ** width), 0) ?? 0;
  const written = counts.filter((_, code) => texts[code].length === width && /^\d+$/.test(texts[code]));
  const padded = sum(counts.filter((_, code) => texts[code].startsWith('0')));
  return plain + sum(written) >= (1 - oddShare) * present && (width > 2 || padded > 1 || present < 1 / oddShare);
}

function areCompactDates({ numbers = new Float64Array(), counts }: RawColumn, { texts, codes }: Evidence): boolean {
  const written = codes.map((code) => Number(texts[code])).filter((value) => !Number.isNaN(value));
  return (
    counts[0] + written.length > 0 &&
    numbers.every((value) => Number.isNaN(value) || isCompactDate(value)) &&
    written.every(isCompactDate)
  );
}

function areDurations({ counts }: RawColumn, { texts, codes, present }: Evidence, isStated: boolean): boolean {
  if (!texts.slice(0, 50).some((text) => (isStated ? plainDuration.test(text) : isDuration(text)))) return false;
  const durations = codes.filter((code) => plainDuration.test(texts[code]));
  const recur = durations.length <= Math.min(mostClockLevels, present / 2);
  return sum(durations.map((code) => counts[code])) >= valueShare * present && (isStated || !recur);
}
