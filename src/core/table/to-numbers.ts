import { indicesWhere } from '../linalg/codes';
import { extentOf } from '../linalg/vector';
import type { ColumnChoice } from '../model/model';
import type { NumberColumn } from './column';
import { dateReader, firstYearOf, usualFirstYear } from './grammar/dates';
import { parseDuration } from './grammar/durations';
import { type DecimalMark, isNumber, parseNumber, percentAsShare, unitOf } from './grammar/numbers';
import { rewriter, Trace } from './grammar/rewrite';
import { hasSuffix, knownSuffixes, manyCells, suffixRewrites } from './grammar/suffixes';
import type { Evidence, NumberReading } from './infer';
import { sight, sightTokens } from './sightings';
import type { RawColumn } from './split/column-builder';
import { linesShown } from './split/part-reader';

/** What each distinct text of a column is worth, and what was learned on the way. */
type Parsed = Pick<NumberColumn, 'rewrites' | 'units' | 'unitCells' | 'convention'> & {
  worth: Float64Array;
  offsets?: Float64Array;
  hasOtherUnit?: (code: number) => boolean;
};

export function toNumberColumn(
  name: string,
  raw: RawColumn,
  evidence: Evidence,
  reading: NumberReading,
  choice?: ColumnChoice,
): NumberColumn {
  const { texts, tokens } = evidence;
  const suffixes = knownSuffixes(evidence.suffixes, reading.expected.units);
  const isDate = reading.type === 'date';
  const { worth, offsets, hasOtherUnit, ...learned } = isDate
    ? parseDates(evidence, reading)
    : parseNumbers(raw, { ...evidence, suffixes }, reading, choice);
  // A token such as -999 also stands for -999.0.
  const sentinels = isDate
    ? []
    : [...tokens].map((token) => parseNumber(token, reading.decimal)).filter((value) => !Number.isNaN(value));
  const { codes, numbers } = raw;
  let values = numbers ?? new Float64Array(codes?.length ?? 0);
  let missing = 0;
  if (codes || sentinels.length) {
    values = values.slice();
    for (let row = 0; row < values.length; row++) {
      if (codes?.[row]) values[row] = worth[codes[row]];
      if (sentinels.length && sentinels.includes(values[row])) values[row] = NaN;
      if (Number.isNaN(values[row])) missing++;
    }
  }
  const isUnreadable = (code: number): boolean =>
    Number.isNaN(worth[code]) && !tokens.has(texts[code]) && !hasOtherUnit?.(code);
  const extent = extentOf(values);
  return {
    name,
    ...reading,
    ...learned,
    values,
    extent,
    missing,
    clock:
      codes && offsets?.some(Boolean)
        ? values.map((days, row) => Math.round(864e5 * (days + offsets[codes[row]])) / 864e5)
        : undefined,
    meansMissing: [...tokens].slice(1),
    missingTokens: sightTokens(raw, texts, tokens),
    unreadable: sight(raw, texts, isUnreadable),
    unreadableTexts: Array.from(indicesWhere(texts.length, isUnreadable, linesShown), (code) => texts[code]),
    unreadableAt: (row) => (codes?.[row] && isUnreadable(codes[row]) ? texts[codes[row]] : undefined),
    otherUnit: hasOtherUnit && sight(raw, texts, hasOtherUnit),
    earlyYears:
      learned.convention.firstYear === undefined ? undefined : sight(raw, texts, (code) => worth[code] === extent.low),
    sentinels,
    hasTimes: isDate && texts.some((text) => /:|^\d{10}$/.test(text)),
    suffixes: isDate || reading.isDuration ? undefined : suffixes,
    respelled: () => findRespelled(raw, texts, values, reading.decimal),
  };
}

function parseDates({ texts, tokens }: Evidence, { dateOrder: order, convention, expected }: NumberReading): Parsed {
  const firstYear = expected.firstYear ?? (expected.units ? usualFirstYear : firstYearOf(texts, order));
  const words = [...new Set(texts.slice(0, 2000).flatMap((text) => text.match(/\p{L}{3,}/gu) ?? []))];
  const read = dateReader({ order, firstYear, words });
  const trace = new Trace();
  const offsets = new Float64Array(texts.length);
  const worth = Float64Array.from(texts, (text, code) => {
    if (tokens.has(text)) return NaN;
    const { days, offset } = read(text, trace);
    offsets[code] = offset;
    return days;
  });
  const learned = firstYear === usualFirstYear ? convention : { ...convention, firstYear };
  return { worth, offsets, units: [], rewrites: trace.rewrites, convention: learned };
}

function parseNumbers(raw: RawColumn, evidence: Evidence, reading: NumberReading, choice?: ColumnChoice): Parsed {
  const { texts, tokens, suffixes, present } = evidence;
  const { decimal, convention, expected } = reading;
  if (reading.isDuration) {
    const worth = Float64Array.from(texts, (text) => (tokens.has(text) ? NaN : parseDuration(text)));
    return { worth, units: [], rewrites: [], convention };
  }
  const first = [...suffixRewrites(suffixes), ...(choice?.percent === 'share' ? [percentAsShare] : [])];
  const bare = texts.map(rewriter(first));
  const unitsOf = bare.map((text, code) =>
    code > 0 && !tokens.has(texts[code]) && isNumber(text, decimal) ? unitOf(text) : undefined,
  );
  // Nothing is nothing in any unit.
  const tally = new Map(raw.numbers?.some((value) => Math.abs(value) > 0) ? [['', raw.counts[0]]] : []);
  unitsOf.forEach(
    (unit, code) =>
      unit !== undefined && /[1-9]/.test(bare[code]) && tally.set(unit, (tally.get(unit) ?? 0) + raw.counts[code]),
  );
  const signs = [...tally.keys()].filter(Boolean);
  const isSlip = (unit?: string): boolean =>
    !!unit && !choice?.type && present >= manyCells && tally.get(unit) === 1 && (unit === '%' || signs.length > 1);
  const known = expected.units;
  const isForeign = (unit?: string): boolean =>
    !!unit && !!known && !known.includes(unit) && (unit === '%' || known.some(Boolean));
  const hasOtherUnit = (code: number): boolean =>
    unitsOf[code] === undefined ? !!known?.some(Boolean) && hasSuffix(bare[code]) : isForeign(unitsOf[code]);
  const trace = new Trace();
  if (raw.counts[0] && raw.mark === ',') parseNumber('0,5', ',', trace);
  const worth = Float64Array.from(bare, (text, code) =>
    unitsOf[code] === undefined || isSlip(unitsOf[code]) || hasOtherUnit(code)
      ? NaN
      : parseNumber(text, decimal, trace),
  );
  const units = [...tally.keys()].filter(
    (unit) => !isSlip(unit) && !isForeign(unit) && !(unit === '' && present >= manyCells && tally.get(unit) === 1),
  );
  const unitCells = units.map((unit) =>
    unitsOf.includes(unit) ? texts[unitsOf.indexOf(unit)] : String(raw.numbers?.find(Boolean)),
  );
  const rewrites = [...first, ...trace.rewrites];
  return { worth, units, unitCells, convention, rewrites, hasOtherUnit: known && hasOtherUnit };
}

function findRespelled(raw: RawColumn, texts: string[], values: Float64Array, mark: DecimalMark): string[] {
  const padded = new Map(raw.zeroPadded);
  if (texts.length < 2000)
    texts.forEach(
      (text, code) => /^\d+[.,]\d*0$/.test(text) && padded.set(text, (padded.get(text) ?? 0) + raw.counts[code]),
    );
  const rows = new Map([...padded.keys()].map((text) => [parseNumber(text.trim(), mark), 0]));
  for (const value of rows.size ? values : []) if (rows.has(value)) rows.set(value, (rows.get(value) ?? 0) + 1);
  return [...padded]
    .filter(([text, count]) => count < (rows.get(parseNumber(text.trim(), mark)) ?? 0))
    .map(([text]) => text.trim());
}
