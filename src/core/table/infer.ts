import { byColumn, findName } from '../base/names';
import { range, sum } from '../linalg/vector';
import type { ColumnChoice, ReadOptions } from '../model/model';
import type { NumberColumn } from './column';
import { type DateOrder, isCompactDate, parseDate, periodsOf } from './grammar/dates';
import { isDuration, plainDuration } from './grammar/durations';
import { defaultMissing, isPlaceholder, missingTexts } from './grammar/missing';
import { type DecimalMark, isTooLong, mayBeNumber, parseNumber } from './grammar/numbers';
import { findSuffixes, manyCells, type Suffixes, withoutSuffix } from './grammar/suffixes';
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
  mayBeTicks: boolean;
}

/** How a column will be read. */
export type ColumnReading =
  | (Pick<
      NumberColumn,
      'type' | 'decimal' | 'dateOrder' | 'convention' | 'ambiguous' | 'ticks' | 'departs' | 'isOpen' | 'isDuration'
    > & {
      provesOrder?: boolean;
      /** How training wrote it. */
      expected: Omit<Convention, 'name'>;
    })
  | { type: 'levels' };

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
  const cells = function* (): Generator<[string, number]> {
    for (let code = 1; code < texts.length; code++) if (!tokens.has(texts[code])) yield [texts[code], raw.counts[code]];
  };
  const present = raw.counts.reduce((rows, count, code) => (code > 0 && tokens.has(texts[code]) ? rows : rows + count));
  const suffixes = findSuffixes(cells(), plain, present);
  const bare = withoutSuffix(suffixes);
  let hasCodes = false;
  let hasFractions = false;
  let padded: string | undefined;
  const both = { '.': 0, ',': 0 };
  for (let code = 1; code < texts.length; code++) {
    if (!mayBeNumber(texts[code]) || tokens.has(texts[code])) continue;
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
    hasCodes ||= isTooLong(text);
    if (/^0\d+$/.test(text)) padded ??= text;
    hasFractions ||= !Object.is(point, comma);
  }
  if (hasFractions || raw.provesMark || raw.ambiguous) [hasCodes, padded] = [false, undefined];
  if (padded !== undefined && !hasOneWidth(raw, texts, padded.length, present)) padded = undefined;
  hasCodes ||= padded !== undefined;
  // One slip of a mark must not turn all the other cells' decimals into thousands.
  if (raw.mark && raw.ambiguous) both[raw.mark] += plain;
  for (const [mark, other] of [
    ['.', ','],
    [',', '.'],
  ] as const)
    if (proofs[mark] <= oddShare * both[other] && !texts.some((text) => /[.,].*[.,]/.test(text))) proofs[mark] = 0;
  const provenMark = proofs['.'] + proofs[','] === 0 ? undefined : proofs[','] > proofs['.'] ? ',' : '.';
  const isTicks =
    provenMark === ',' &&
    !raw.provesMark &&
    texts.length < 2000 &&
    mayBeTicks(
      Array.from(cells(), ([text]) => text),
      () => raw.numbers ?? [],
    );
  return { texts, tokens, present, numbers, provenMark, ambiguous, hasCodes, padded, suffixes, mayBeTicks: isTicks };
}

/** Decides how to read each column. `expected` holds for all of them, or for none once one proves it wrong. */
export function chooseReadings(
  { columns, layout }: RawTable,
  evidence: Evidence[],
  choices: (ColumnChoice | undefined)[],
  { read = {}, conventions = [], time }: Reading,
): ColumnReading[] {
  const proven = new Set(
    evidence.flatMap(({ provenMark, numbers, present, mayBeTicks: isTicks }) =>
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
  const keys = ['decimal', 'dateOrder'] as const;
  const choose = (trusted: (keyof Convention)[]): ColumnReading[] =>
    alignDateOrders(
      columns.map((column, index): ColumnReading =>
        stored?.isText?.[index] && !choices[index]?.type && index !== timeAt
          ? { type: 'levels' }
          : chooseReading(
              column,
              evidence[index],
              index === timeAt && periodsOf(evidence[index].texts.filter((text) => !evidence[index].tokens.has(text)))
                ? { name: '', type: 'date', ...choices[index] }
                : choices[index],
              stored?.format === 'parquet' && column.mark ? ofDoubles : file,
              {
                ...expected[index],
                ...Object.fromEntries(
                  keys.map((key) => [key, trusted.includes(key) ? expected[index]?.[key] : undefined]),
                ),
              },
            ),
      ),
    );

  const differs = (reading: ColumnReading, index: number, key: (typeof keys)[number]): boolean => {
    const found = 'convention' in reading && reading.convention[key];
    const wanted = expected[index]?.[key];
    const matters = key !== 'decimal' || (evidence[index].provenMark ?? evidence[index].ambiguous);
    return !!found && !!wanted && found !== wanted && !!matters;
  };
  const readings = choose([...keys]);
  const trusted = keys.filter((key) => !readings.some((reading, index) => differs(reading, index, key)));
  if (trusted.length === keys.length) return readings;
  return choose(trusted).map((reading, index) => ({
    ...reading,
    departs: keys.some((key) => differs(reading, index, key)),
  }));
}

/** `fileMark` is the one decimal mark that the file's other columns prove, if there is one. */
function chooseReading(
  raw: RawColumn,
  evidence: Evidence,
  choice: ColumnChoice | undefined,
  file: { read: ReadOptions; delimiter: string; fileMark?: DecimalMark },
  expected: Omit<Convention, 'name'> = {},
): ColumnReading {
  if (choice?.type && choice.type !== 'number' && choice.type !== 'date') return { type: 'levels' };
  const isEuropean = file.delimiter === ';';
  const own = file.read.decimal ?? evidence.provenMark ?? expected.decimal;
  const known = own ?? file.fileMark;
  const isComma = evidence.ambiguous?.includes(',');
  const decimal = known ?? (isEuropean && isComma ? ',' : '.');
  const enough = Math.max(1, valueShare * evidence.present);
  const isNumber = evidence.numbers[decimal] >= enough && !evidence.hasCodes;
  if (choice?.type !== 'date' && areDurations(raw, evidence, choice?.type === 'number'))
    return { type: 'number', isDuration: true, decimal, dateOrder: 'ymd', convention: {}, expected };
  if (!choice?.type && isNumber && areCompactDates(raw, evidence))
    return { type: 'date', decimal, dateOrder: 'ymd', convention: {}, expected };
  if (choice?.type === 'number' || (!choice?.type && isNumber)) {
    // A comma cannot well be both the delimiter and the decimal mark, so there another column's word is not enough.
    const isSettled = own ?? (file.fileMark === '.' || (file.fileMark && file.delimiter !== ','));
    const ambiguous = isSettled ? undefined : evidence.ambiguous;
    const convention = (known ?? evidence.ambiguous) ? { decimal } : {};
    const mayList = evidence.mayBeTicks && ![file.read.decimal, file.fileMark, expected.decimal].includes(',');
    const ticks = mayList ? evidence.texts.find((text) => text.includes(',')) : undefined;
    return {
      type: 'number',
      decimal,
      dateOrder: 'ymd',
      convention,
      ambiguous,
      ticks,
      expected,
      isOpen: file.delimiter !== ',',
    };
  }
  const dates = weighDates(raw, evidence, file.read.dateOrder, isEuropean);
  if (choice?.type === 'date' || dates.count >= enough) {
    const inherited = dates.isProven ? undefined : expected.dateOrder;
    const dateOrder = file.read.dateOrder ?? inherited ?? dates.order;
    const convention = (file.read.dateOrder ?? inherited ?? dates.ambiguous) || dates.isProven ? { dateOrder } : {};
    const ambiguous = inherited ? undefined : dates.ambiguous;
    return {
      type: 'date',
      decimal,
      dateOrder,
      convention,
      ambiguous,
      provesOrder: dates.isProven,
      expected,
      isOpen: !/^\d+\.\d+\.\d{4}/.test(ambiguous ?? ''),
    };
  }
  return { type: 'levels' };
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
  { texts, tokens, present }: Evidence,
  stated: DateOrder | undefined,
  isEuropean: boolean,
): { count: number; order: DateOrder; isProven: boolean; ambiguous?: string } {
  const counts = { dmy: 0, mdy: 0 };
  let failures = raw.counts[0];
  let ambiguous: string | undefined;
  for (let code = 1; code < texts.length && failures <= (1 - valueShare) * present + 1; code++) {
    if (tokens.has(texts[code])) continue;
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

function areCompactDates({ numbers = new Float64Array(), counts }: RawColumn, { texts, tokens }: Evidence): boolean {
  const written = texts
    .filter((text) => !tokens.has(text))
    .map(Number)
    .filter((value) => !Number.isNaN(value));
  return (
    counts[0] + written.length > 0 &&
    numbers.every((value) => Number.isNaN(value) || isCompactDate(value)) &&
    written.every(isCompactDate)
  );
}

function areDurations({ counts }: RawColumn, { texts, tokens, present }: Evidence, isStated: boolean): boolean {
  if (!texts.slice(0, 50).some((text) => (isStated ? plainDuration.test(text) : isDuration(text)))) return false;
  const codes = range(texts.length).filter((code) => !tokens.has(texts[code]) && plainDuration.test(texts[code]));
  const recur = codes.length <= Math.min(mostClockLevels, present / 2);
  return sum(codes.map((code) => counts[code])) >= valueShare * present && (isStated || !recur);
}
