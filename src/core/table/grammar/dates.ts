export type DateOrder = 'dmy' | 'mdy' | 'ymd';

const months = 'january february march april may june july august september october november december'.split(' ');
/** Hours east of UTC. Abbreviations that stand for several zones, such as CST and IST, are left out. */
const zones: Record<string, number> = {
  EST: -5,
  EDT: -4,
  MST: -7,
  MDT: -6,
  PST: -8,
  PDT: -7,
  CET: 1,
  CEST: 2,
  EET: 2,
  EEST: 3,
  JST: 9,
};
const clock = String.raw`(?:(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))? *([ap]m)? *(?:Z|(${Object.keys(zones).join('|')})|(?:UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?)(?: \([a-z ]+\))?)?`;
const part = String.raw`(\d{1,4}|[a-z]{3,9})`;
const pattern = new RegExp(
  String.raw`^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?${part}(?:st|nd|rd|th)?([-/.]|\.? +)${part}(?:st|nd|rd|th)?(?:[-/.]|\.?,? +)(\d{1,4})${clock}$`,
  'i',
);

/**
 * Days since 1970-01-01 UTC, or NaN. `order` settles only what the text leaves open. A time without a zone is taken
 * as UTC, so the result is the same on every machine.
 */
export function parseDate(text: string, order: DateOrder): number {
  if (text.length > 100) return NaN;
  // SAS and Stata write 15JAN2024.
  const match = pattern.exec(text) ?? pattern.exec(text.replace(/^(\d\d?)([a-z]{3})(?=\d\d)/i, '$1 $2 '));
  if (!match) return NaN;
  const [
    ,
    first,
    separator,
    second,
    third,
    hour = '0',
    minute = '0',
    seconds = '0',
    half,
    zoneName,
    sign,
    zoneHours = '0',
    zoneMinutes = '0',
  ] = match;
  // 1.2.10 is more likely a version than a date.
  if (separator === '.' && first.length < 4 && third.length < 4 && first.length + second.length < 4) return NaN;
  const [year, month, day] = arrange([first, second, third], order);
  const midnight = calendarDay(year, month, day);
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const wholeSeconds = Number(seconds.replace(',', '.'));
  if (hours > 24 || Number(minute) > 59 || wholeSeconds >= 61) return NaN;
  const zone = zoneName
    ? 60 * zones[zoneName.toUpperCase()]
    : (sign === '-' ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  return midnight + (60 * (60 * hours + Number(minute) - zone) + wholeSeconds) / 86_400;
}

function arrange([first, second, third]: string[], order: DateOrder): string[] {
  if (/^\d{4}$/.test(first)) return [first, second, third];
  if (/^\D/.test(first)) return [third, first, second];
  if (order === 'ymd' && third.length < 4) return [first, second, third];
  return order === 'mdy' && /^\d/.test(second) ? [third, first, second] : [third, second, first];
}

function calendarDay(yearText: string, monthText: string, dayText: string): number {
  if (!/^(\d\d){1,2}$/.test(yearText) || monthText.length > 9) return NaN;
  const written = Number(yearText);
  // Two-digit years turn at 69, as in POSIX strptime.
  const year = yearText.length === 4 ? written : written + (written < 69 ? 2000 : 1900);
  const name = monthText.toLowerCase();
  const month = /^\d/.test(name) ? Number(name) - 1 : months.findIndex((each) => each.startsWith(name));
  const date = new Date(Date.UTC(year, month, Number(dayText)));
  return date.getUTCMonth() === month && date.getUTCFullYear() === year ? date.getTime() / 86_400_000 : NaN;
}

/** Whether a date with a two-digit year was put in 2040 to 2068, where the century before is as likely. */
export function hasDoubtfulCentury(text: string, days: number): boolean {
  return days >= Date.UTC(2040, 0, 1) / 86_400_000 && !/(?<![+\d])\d{4}/.test(text);
}

export function formatDate(days: number): string {
  return new Date(Math.round(days * 86_400_000)).toISOString().replace(/(T00:00:00)?\.000Z$/, '');
}
