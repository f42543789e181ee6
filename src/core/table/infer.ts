import type { ColumnChoice, ReadOptions } from '../model/model';
import { parseDate, type DateOrder } from './grammar/dates';
import { defaultMissing, placeholders } from './grammar/missing';
import { isCode, parseNumber, type DecimalMark } from './grammar/numbers';
import type { RawColumn } from './split/column-builder';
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
  hasCodes: boolean;
}

/** How a column will be read. */
export type Reading =
  | { type: 'number' | 'date'; decimal: DecimalMark; dateOrder: DateOrder; ambiguous?: string; provesOrder?: boolean }
  | { type: 'category' | 'text' | 'levels' };

const valueShare = 0.8;

export function weighEvidence(raw: RawColumn, na: string[] | undefined): Evidence {
  const texts = raw.texts.map(cleanCell);
  const tokens = new Set(['', ...(na?.map(cleanCell) ?? [...defaultMissing, ...placeholders])]);
  const [plain] = raw.counts;
  const numbers = { '.': plain, ',': plain };
  const proofs = { '.': 0, ',': 0 };
  if (raw.mark && raw.provesMark) proofs[raw.mark] = 1;
  let { ambiguous } = raw;
  let present = plain;
  let hasCodes = false;
  let hasFractions = false;
  for (let code = 1; code < texts.length; code++) {
    const text = texts[code];
    if (tokens.has(text)) continue;
    const count = raw.counts[code];
    present += count;
    const [point, comma] = [parseNumber(text, '.'), parseNumber(text, ',')];
    if (point) numbers['.'] += count;
    if (comma) numbers[','] += count;
    if (!point !== !comma) proofs[point ? '.' : ','] += count;
    else if (point?.value !== comma?.value) ambiguous ??= text;
    hasCodes ||= isCode(text);
    hasFractions ||= point?.value !== comma?.value;
  }
  hasCodes &&= !hasFractions && !raw.provesMark && !raw.ambiguous;
  const provenMark = proofs['.'] + proofs[','] === 0 ? undefined : proofs[','] > proofs['.'] ? ',' : '.';
  return { texts, tokens, present, numbers, provenMark, ambiguous, hasCodes };
}

/** `fileMark` is the one decimal mark that the file's other columns prove, if there is one. */
export function chooseReading(
  raw: RawColumn,
  evidence: Evidence,
  choice: ColumnChoice | undefined,
  file: { read: ReadOptions; delimiter: string; fileMark?: DecimalMark },
): Reading {
  if (choice?.type === 'category' || choice?.type === 'text') return { type: choice.type };
  const isEuropean = file.delimiter === ';';
  const known = file.read.decimal ?? evidence.provenMark ?? file.fileMark;
  const isComma = evidence.ambiguous?.includes(',');
  const decimal = known ?? (isEuropean && isComma ? ',' : '.');
  const enough = Math.max(1, valueShare * evidence.present);
  const isNumber = evidence.numbers[decimal] >= enough && !evidence.hasCodes;
  if (choice?.type === 'number' || (!choice?.type && isNumber)) {
    // A comma cannot well be both the delimiter and the decimal mark, so there another column's word is not enough.
    const isSettled =
      file.read.decimal ?? evidence.provenMark ?? (file.fileMark === '.' || (file.fileMark && file.delimiter !== ','));
    const ambiguous = isSettled ? undefined : evidence.ambiguous;
    return { type: 'number', decimal, dateOrder: 'ymd', ambiguous };
  }
  const dates = weighDates(raw, evidence, file.read.dateOrder, isEuropean);
  if (choice?.type === 'date' || dates.count >= enough) {
    return { type: 'date', decimal, dateOrder: dates.order, ambiguous: dates.ambiguous, provesOrder: dates.isProven };
  }
  return { type: 'levels' };
}

/** Dates that read both ways are guessed to follow the file's other dates, if those agree. */
export function alignDateOrders(readings: Reading[]): Reading[] {
  const orders = new Set(
    readings.flatMap((each) => (each.type === 'date' && each.provesOrder ? [each.dateOrder] : [])),
  );
  if (orders.size !== 1) return readings;
  const [dateOrder] = orders;
  return readings.map((each) => (each.type === 'date' && each.ambiguous ? { ...each, dateOrder } : each));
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
  const isProven = counts.dmy !== counts.mdy;
  const order = isProven ? (counts.dmy > counts.mdy ? 'dmy' : 'mdy') : (stated ?? usual);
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
