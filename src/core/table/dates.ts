export type DateOrder = 'dmy' | 'mdy' | 'ymd';

const months = 'january february march april may june july august september october november december'.split(' ');
const clock = String.raw`(?:(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))? *([ap]m)? *(?:Z|(?:UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?))?`;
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
  const match = pattern.exec(text);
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
  const zone = (sign === '-' ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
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

export function formatDate(days: number): string {
  return new Date(Math.round(days * 86_400_000)).toISOString().replace(/(T00:00:00)?\.000Z$/, '');
}
