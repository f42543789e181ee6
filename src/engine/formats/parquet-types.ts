import { type FileMetaData, parquetSchema, type SchemaElement } from 'hyparquet';
import { memoize } from '../../core/base/memoize';
import { formatDate } from '../../core/table/grammar/dates';
import { formatDuration } from '../../core/table/grammar/durations';

/** What a Parquet column's values mean. An `other` one is left out. */
export type ValueType =
  | { kind: 'number' | 'text' | 'other' }
  | { kind: 'time'; zone?: string }
  | { kind: 'duration'; perSecond: number }
  | { kind: 'period'; frequency: string };

const perSecond = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

export function valueTypes(metadata: FileMetaData): { name: string; type: ValueType }[] {
  const noted = new Map([...arrowTypes(noteOf(metadata, 'ARROW:schema')), ...periodTypes(noteOf(metadata, 'pandas'))]);
  const typeOf = (element: SchemaElement): ValueType => {
    const { name, type = '', converted_type: converted, logical_type: logical, repetition_type: repetition } = element;
    const meaning = logical?.type ?? converted ?? '';
    if (!type || repetition === 'REPEATED' || /^(JSON|BSON|INTERVAL|GEO)/.test(meaning)) return { kind: 'other' };
    if (type === 'INT96' || /^(DATE|TIMESTAMP)/.test(meaning)) return noted.get(name) ?? { kind: 'time' };
    if (meaning.startsWith('TIME'))
      return {
        kind: 'duration',
        perSecond: perSecond[logical?.type === 'TIME' ? logical.unit : type === 'INT32' ? 'MILLIS' : 'MICROS'],
      };
    const isNumber = /^(INT|FLOAT|DOUBLE)/.test(type) || /^(DECIMAL|FLOAT16)/.test(meaning);
    return noted.get(name) ?? { kind: isNumber ? 'number' : 'text' };
  };
  return parquetSchema(metadata).children.map(({ element }) => ({ name: element.name, type: typeOf(element) }));
}

function noteOf({ key_value_metadata: notes }: FileMetaData, name: string): string | undefined {
  return notes?.find(({ key }) => key === name)?.value;
}

/** The library would round decimals to doubles. This strikes their type from the schema, and gives their scales. */
export function takeDecimals(metadata: FileMetaData): Map<string, number> {
  const scales = new Map<string, number>();
  for (const { element } of parquetSchema(metadata).children) {
    const { logical_type: logical, converted_type: converted } = element;
    if ((logical?.type ?? converted) !== 'DECIMAL') continue;
    scales.set(element.name, logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0));
    element.converted_type = undefined;
  }
  return scales;
}

/** A decimal is stored as an integer, or as its big-endian bytes. A whole one keeps every digit, since it may be an id. */
export function decimalReader(scale: number): (stored: unknown) => bigint | number | null {
  const one = 10n ** BigInt(scale);
  return (stored) => {
    if (stored === null || stored === undefined) return null;
    const digits =
      stored instanceof Uint8Array
        ? BigInt.asIntN(8 * stored.length, BigInt(`0x0${Buffer.from(stored).toString('hex')}`))
        : BigInt(stored as number | bigint);
    return digits % one === 0n ? digits / one : Number(`${digits}e-${scale}`);
  };
}

/** pandas stores a period as its count since 1970, and notes a type such as period[M] or period[W-SUN]. */
function periodTypes(note = ''): [string, ValueType][] {
  if (!note.includes('"period[')) return [];
  const { columns = [] } = JSON.parse(note) as { columns?: { field_name: string; numpy_type?: string }[] };
  return columns.flatMap(({ field_name: name, numpy_type: type }): [string, ValueType][] => {
    const frequency = /^period\[\d*(.+)\]$/.exec(type ?? '')?.[1];
    return frequency ? [[name, periodSpeller(frequency) ? { kind: 'period', frequency } : { kind: 'other' }]] : [];
  });
}

/** Writes periods as pandas does, if their frequency is a usual one. */
function periodSpeller(frequency: string): ((count: number) => string) | undefined {
  const [unit, lastDay] = frequency.split('-');
  const weekEnd = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'].indexOf(lastDay) - 4;
  const seconds = { D: 86_400, h: 3600, H: 3600, min: 60, T: 60, s: 1, S: 1 }[unit];
  if (unit === 'Y' || unit === 'A') return (years) => String(1970 + years);
  if (unit === 'Q') return (quarters) => `${1970 + Math.floor(quarters / 4)}Q${(quarters & 3) + 1}`;
  if (unit === 'M') return (months) => new Date(Date.UTC(1970, months)).toISOString().slice(0, 7);
  if (unit === 'W') return (weeks) => `${formatDate(7 * weeks + weekEnd - 6)}/${formatDate(7 * weeks + weekEnd)}`;
  const spellTime = timeSpeller();
  return seconds ? (count) => spellTime(1000 * seconds * count) : undefined;
}

/** The places of what is read in Arrow's Message.fbs and Schema.fbs, and the codes of two types. */
const arrow = { header: 2, fields: 1, name: 0, typeCode: 2, type: 3, unit: 0, zone: 1, timestamp: 10, duration: 18 };

/** Parquet has neither zones nor durations. pandas and polars keep them in Arrow's schema, which is a FlatBuffer. */
function arrowTypes(note = ''): Map<string, ValueType> {
  const bytes = Buffer.from(note, 'base64');
  const types = new Map<string, ValueType>();
  if (bytes.length === 0) return types;
  const follow = (at: number): number => at + bytes.readUInt32LE(at);
  /** Where a table has a field, or 0 if that has its default. */
  const placeIn = (table: number, field: number): number => {
    const index = table - bytes.readInt32LE(table);
    const offset = 4 + 2 * field < bytes.readUInt16LE(index) ? bytes.readUInt16LE(index + 4 + 2 * field) : 0;
    return offset && table + offset;
  };
  const textAt = (at: number): string | undefined =>
    at ? bytes.toString('utf8', follow(at) + 4, follow(at) + 4 + bytes.readUInt32LE(follow(at))) : undefined;
  const message = follow(bytes.readInt32LE(0) === -1 ? 8 : 4);
  const fields = follow(placeIn(follow(placeIn(message, arrow.header)), arrow.fields));
  for (let at = 1; at <= bytes.readUInt32LE(fields); at++) {
    const field = follow(fields + 4 * at);
    const name = textAt(placeIn(field, arrow.name)) ?? '';
    const code = bytes[placeIn(field, arrow.typeCode)];
    const type = follow(placeIn(field, arrow.type));
    if (code === arrow.timestamp) types.set(name, { kind: 'time', zone: textAt(placeIn(type, arrow.zone)) });
    if (code !== arrow.duration) continue;
    const unit = placeIn(type, arrow.unit);
    types.set(name, { kind: 'duration', perSecond: 1000 ** (unit ? bytes[unit] : 1) });
  }
  return types;
}

/** Writes values as a CSV would have them. */
export function spellerOf(type: ValueType): (value: unknown) => string {
  if (type.kind === 'time') return timeSpeller(type.zone === 'UTC' ? undefined : type.zone);
  if (type.kind === 'period') {
    const spell = periodSpeller(type.frequency);
    return (value) => spell?.(Number(value)) ?? '';
  }
  if (type.kind === 'duration') return (value) => formatDuration(Number(value) / type.perSecond);
  return (value) => (typeof value === 'boolean' ? (value ? 'True' : 'False') : String(value));
}

/** A time with a zone is written by its own clock, with its offset. */
function timeSpeller(timeZone = ''): (value: unknown) => string {
  const format = /^[a-z]/i.test(timeZone) && new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  const offsets = new Map<number, string>();
  return (value) => {
    const time = Number(value);
    if (!(Math.abs(time) < 2.5e14)) return '';
    const offset = format
      ? memoize(offsets, Math.floor(time / 900_000), () => /[-+]\d\d:\d\d/.exec(format.format(time))?.[0] ?? '+00:00')
      : timeZone;
    const shift = offset ? -Date.parse(`1970-01-01T00:00${offset}`) : 0;
    const text = new Date(time + shift)
      .toISOString()
      .replace('T', ' ')
      .replace(/(\.000)?Z$/, '');
    return offset ? text + offset : text.replace(/ 00:00:00$/, '');
  };
}
