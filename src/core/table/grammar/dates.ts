import { memoize } from '../../base/memoize';
import { englishMonths, monthReader } from './months';
import { patternRule, rewrite, type Rule, type Trace, wordRule } from './rewrite';

export type DateOrder = 'dmy' | 'mdy' | 'ymd';

/** Abbreviations that stand for several zones, such as CST and IST, are left out. */
const zones: Record<string, string> = {
  EST: '-05',
  EDT: '-04',
  MST: '-07',
  MDT: '-06',
  PST: '-08',
  PDT: '-07',
  CET: '+01',
  CEST: '+02',
  EET: '+02',
  EEST: '+03',
  JST: '+09',
};

/** What every date is rewritten into. Its groups: year, month, day; hour, minute, second; the zone's sign, hours, minutes. */
export const plainDate =
  /^(\d{4})-(\d\d?)-(\d\d?)(?: ([01]?\d|2[0-4]):([0-5]\d)(?::((?:[0-5]\d|60)(?:\.\d+)?))?(?:([-+])(\d\d):?(\d\d)?)?)?$/;

const startsLikeDate =
  /^(?:\p{L}+\.?,? +)?(?:[\p{L}\d]{1,12}(?:[-/.年]|\.? +(?:de )?)[\p{L}\d]{1,12}(?:[-/.月]|\.?,? +(?:de )?)\d|\d\d?[a-z]{3}\d\d)/iu;
/** Only a word where a month would stand is looked up in other languages. */
const namesMonth =
  /^(?:\p{L}+\.?,? +)?(?:\d\d?\.?[-/ ]*(?:de )?\p{L}{3,}\.?[-/ ]+(?:de )?(?:\d\d){1,2}(?!\d)|\p{L}{3,}\.?[- ](?:\d\d?,? )?\d{4}(?!\d))/u;
/** A month or a quarter. */
const startsLikePeriod =
  /^(?:\d{4}(?:[-/ ]?[qm]\d\d?|[-/]\d\d?|[- ]\p{L}{3,12}\.?)|(?:q[1-4]|\p{L}{3,12}\.?|\d\d?)[-/ ]\d{4})$/iu;

/** How a column's dates are written, as far as their text leaves that open. */
export interface DateStyle {
  order: DateOrder;
  /** The first of the hundred years that two digits can mean. */
  firstYear?: number;
  /** The words in them. */
  words?: string[];
}

/** As in POSIX strptime. */
export const usualFirstYear = 1969;

const anyCase = (pattern: string, replacement: string): Rule => patternRule(pattern, replacement, true);
const part = String.raw`(\d{1,4}|[a-z]{3,9})`;

/** These leave the three parts joined by hyphens, then a space and the time. */
const tidyingRules = [
  anyCase('[\u00a0\u202f]', ' '),
  anyCase(String.raw`^(\d{4})(\d\d)(\d\d)$`, '$1-$2-$3'),
  anyCase(String.raw`^(\d{4})(\d\d)(\d\d)(\d\d)$`, '$1-$2-$3 $4:00'),
  anyCase(String.raw`^(\d{4})年(\d\d?)月(\d\d?)日`, '$1-$2-$3'),
  anyCase(' de ', ' '),
  anyCase(String.raw`(?<=\d)T(?=\d\d?:)`, ' '),
  anyCase(String.raw`(:\d\d.*) \([a-z ]+\)$`, '$1'),
  anyCase(String.raw`(:\d\d[\d.,]*(?: *[ap]m)?) *(?:Z$|UTC|GMT)`, '$1'),
  wordRule([String.raw`(?<=[\dm ])`, Object.keys(zones).join('|'), '$'], (name) => zones[name.toUpperCase()], true),
  anyCase(String.raw`(:\d\d[\d.,]*(?: *[ap]m)?) +(?=[-+])`, '$1'),
  anyCase(String.raw`(:\d\d[\d.,]*(?: *[ap]m)?[-+])(?=\d(?::\d\d)?$)`, '$1+0'),
  anyCase(String.raw`(?<=[-+])\+0`, '0'),
  anyCase(String.raw`(?<=:\d\d),(?=\d)`, '.'),
  wordRule(
    ['(?<= )', String.raw`\d\d?`, String.raw`(?=:[\d:.]+ *pm)`],
    (hour) => String((Number(hour) % 12) + 12),
    true,
  ),
  wordRule(['(?<= )', String.raw`\d\d`, String.raw`(?=:[\d:.]+ *am)`], (hour) => String(Number(hour) % 12), true),
  anyCase(String.raw`(:[\d.]+) *[ap]m`, '$1'),
  anyCase('^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +', ''),
  // A weekday in any language, before a day and a month's name.
  anyCase(String.raw`^[^\d ]+ +(?=\d\d?\.? +[a-z]{3,9}\.? +\d{4})`, ''),
  // SAS and Stata write 15JAN2024.
  anyCase(String.raw`^(\d\d?)([a-z]{3})(?=\d\d)`, '$1-$2-'),
  // 1.2.10 is more likely a version than a date.
  anyCase(String.raw`^(?:\d\.\d\d?|\d\d\.\d)[-/., ]+\d{1,3}(?!\d).*`, ''),
  anyCase(String.raw`(?<=\d)(?:st|nd|rd|th)(?=[-/., ])`, ''),
  anyCase(String.raw`^${part}(?:[-/.]|\.? +)${part}(?:[-/.]|\.?,? +)(?=\d)`, '$1-$2-'),
  anyCase(String.raw`(?<=\d),? +(?=\d\d?:)`, ' '),
];

/** These give a period's first day. */
const periodRules = [
  anyCase(String.raw`^(q[1-4]|[a-z]{3,9}|\d\d?)\.?[-/ ](\d{4})$`, '$2-$1'),
  wordRule([String.raw`(?<=^\d{4})`, '[-/ ]?q[1-4]', '$'], (quarter) => `-${3 * Number(quarter.at(-1)) - 2}`, true),
  anyCase(String.raw`^(\d{4})(?:[-/ ]?m(?=\d)|[-/ ])(\d\d?|[a-z]{3,9})\.?$`, '$1-$2-01'),
  anyCase(String.raw`^(\d{4})$`, '$1-01-01'),
];

function rulesFor({ order, firstYear = usualFirstYear, words }: DateStyle): Rule[] {
  const monthOf = monthReader(words);
  const inEnglish = (word: string): string =>
    /^[a-z]+$/i.test(word) && englishMonths[monthOf(word)]?.startsWith(word.toLowerCase())
      ? word
      : (englishMonths[monthOf(word)] ?? word);
  const [tens, ones] = String(firstYear).slice(2);
  const century = Math.floor(firstYear / 100);
  const earlyYears = String.raw`${tens}[${ones}-9]${tens === '9' ? '' : String.raw`|[${Number(tens) + 1}-9]\d`}`;
  const centuries = Object.entries({ [century]: earlyYears, [century + 1]: String.raw`\d\d` });
  return [
    {
      ...wordRule(
        [String.raw`(?<![^-/. \d])`, String.raw`\p{L}{3,}`, String.raw`(?=\.?[-/ ]+(?:de )?\d+(?![\d:.]))`],
        inEnglish,
      ),
      matcher: namesMonth,
    },
    ...periodRules,
    ...tidyingRules,
    ...(order === 'ymd' ? centuries : []).map(([own, year]) =>
      anyCase(String.raw`^(${year})(?=-\w+-\d{1,3}(?!\d))`, `${own}$1`),
    ),
    ...centuries.map(([own, year]) => anyCase(String.raw`^(\d\d?|[a-z]+)-(\w+)-(${year})(?!\d)`, `$1-$2-${own}$3`)),
    anyCase(String.raw`^(${order === 'mdy' ? String.raw`\d\d?|` : ''}[a-z]+)-(\d+)-(\d{4})`, '$3-$1-$2'),
    anyCase(String.raw`^(\d\d?)-(\w+)-(\d{4})`, '$3-$2-$1'),
    wordRule(
      [String.raw`(?<=^\d{4}-)`, '[a-z]{3,9}', '(?=-)'],
      (word) => String(englishMonths.findIndex((month) => month.startsWith(word.toLowerCase())) + 1 || word),
      true,
    ),
  ];
}

/** A moment in days since 1970-01-01 UTC, and how far the clock in its cell is ahead of that. */
export interface Moment {
  days: number;
  offset: number;
}

const noMoment: Moment = { days: NaN, offset: 0 };

/**
 * Reads the cells of a column of dates, where a period is its first day and digits alone may be a date. A time without
 * a zone is taken as UTC, so the result is the same on every machine.
 */
export function dateReader(style: DateStyle): (text: string, trace?: Trace) => Moment {
  const rules = rulesFor(style);
  return (text, trace) => {
    const match = text.length <= 100 && plainDate.exec(rewrite(text, rules, plainDate, trace));
    if (!match) return noMoment;
    const [, year, month, day, hour, minute, second, , zoneHours, zoneMinutes] = match.map((group = '0') =>
      Number(group),
    );
    const midnight = new Date(Date.UTC(year, month - 1, day));
    if (midnight.getUTCMonth() !== month - 1 || midnight.getUTCFullYear() !== year) return noMoment;
    const zone = (match[7] === '-' ? -1 : 1) * (60 * zoneHours + zoneMinutes);
    return {
      days: midnight.getTime() / 86_400_000 + (60 * (60 * hour + minute - zone) + second) / 86_400,
      offset: zone / 1440,
    };
  };
}

const readers = new Map<DateOrder, ReturnType<typeof dateReader>>();

function daysOf(text: string, order: DateOrder): number {
  return memoize(readers, order, () => dateReader({ order }))(text).days;
}

/** The days of a text that shows by itself that it is a date, or NaN. `order` settles only what it leaves open. */
export function parseDate(text: string, order: DateOrder): number {
  return text.length <= 100 && startsLikeDate.test(text) ? daysOf(text, order) : NaN;
}

export function isDate(text: string): boolean {
  return !Number.isNaN(parseDate(text, 'dmy')) || !Number.isNaN(parseDate(text, 'mdy'));
}

/** The labels' first days, if all are months or quarters, such as `Jan 2024` or `2024 Q1`. */
export function periodsOf(labels: string[]): number[] | undefined {
  if (labels.length < 2 || !labels.every((label) => startsLikePeriod.test(label))) return undefined;
  const days = labels.map((label) => daysOf(label, 'ymd'));
  return days.includes(NaN) ? undefined : days;
}

/** Whether a number is a day or an hour in digits, as 20240115 and 2024011509 are. */
export function isCompactDate(value: number): boolean {
  if (value > 1e9 && value % 100 > 23) return false;
  const date = value > 1e9 ? Math.floor(value / 100) : value;
  const [year, month, day] = [date / 1e4, (date / 100) % 100, date % 100].map(Math.floor);
  const isInRange = year >= 1900 && year <= 2100 && month >= 1 && month <= 12;
  return Number.isInteger(value) && isInRange && new Date(Date.UTC(year, month - 1, day)).getUTCDate() === day;
}

/** A stretch of two-digit years ends by this one. */
const latestYear = 2039;

/** Where the hundred years start that keep a column's two-digit years in one unbroken stretch. */
export function firstYearOf(texts: string[], order: DateOrder): number {
  const years = texts
    .filter((text) => !/(?<![-+:\d])\d{4}|^.{0,10}\d{4}/.test(text))
    .map((text) => new Date(86_400_000 * parseDate(text, order)).getUTCFullYear() % 100);
  const sorted = [...new Set(years.filter(Number.isFinite))].sort((a, b) => a - b);
  if (sorted.length === 0) return usualFirstYear;
  const gaps = sorted.map((year, at) => (sorted[at + 1] ?? sorted[0] + 100) - year);
  const last = sorted[gaps.indexOf(Math.max(...gaps))];
  const end = 2000 + last > latestYear ? 1900 + last : 2000 + last;
  const start = end - (100 - Math.max(...gaps));
  return start >= usualFirstYear ? usualFirstYear : Math.round((start + end) / 2) - 49;
}

export function formatDate(days: number): string {
  return new Date(Math.round(days * 86_400_000)).toISOString().replace(/(T00:00:00)?\.000Z$/, '');
}
