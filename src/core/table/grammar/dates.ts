import { patternRule, rewrite, wordRule, type Rule, type Trace } from './rewrite';

export type DateOrder = 'dmy' | 'mdy' | 'ymd';

const months = 'january february march april may june july august september october november december'.split(' ');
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

const startsLikeDate = /^(?:[a-z]+,? +)?(?:\w{1,9}(?:[-/.]|\.? +)\w{1,9}(?:[-/.]|\.?,? +)\d|\d\d?[a-z]{3}\d\d)/i;
const anyCase = (pattern: string, replacement: string): Rule => patternRule(pattern, replacement, true);
const part = String.raw`(\d{1,4}|[a-z]{3,9})`;

/** These leave the three parts joined by hyphens, then a space and the time. */
const tidyingRules = [
  anyCase(String.raw`(?<=\d)T(?=\d\d?:)`, ' '),
  anyCase(String.raw`(:\d\d.*) \([a-z ]+\)$`, '$1'),
  anyCase(String.raw`(:\d\d[\d.,]*(?: *[ap]m)?) *(?:Z$|UTC|GMT)`, '$1'),
  wordRule([String.raw`(?<=[\dm ])`, Object.keys(zones).join('|'), '$'], (name) => zones[name.toUpperCase()], true),
  anyCase(String.raw`(:\d\d[\d.,]*(?: *[ap]m)?) +(?=[-+])`, '$1'),
  anyCase(String.raw`(?<=:\d\d),(?=\d)`, '.'),
  wordRule(
    ['(?<= )', String.raw`\d\d?`, String.raw`(?=:[\d:.]+ *pm)`],
    (hour) => String((Number(hour) % 12) + 12),
    true,
  ),
  wordRule(['(?<= )', String.raw`\d\d`, String.raw`(?=:[\d:.]+ *am)`], (hour) => String(Number(hour) % 12), true),
  anyCase(String.raw`(:[\d.]+) *[ap]m`, '$1'),
  anyCase('^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +', ''),
  // SAS and Stata write 15JAN2024.
  anyCase(String.raw`^(\d\d?)([a-z]{3})(?=\d\d)`, '$1-$2-'),
  // 1.2.10 is more likely a version than a date.
  anyCase(String.raw`^(?:\d\.\d\d?|\d\d\.\d)[-/., ]+\d{1,3}(?!\d).*`, ''),
  anyCase(String.raw`(?<=\d)(?:st|nd|rd|th)(?=[-/., ])`, ''),
  anyCase(String.raw`^${part}(?:[-/.]|\.? +)${part}(?:[-/.]|\.?,? +)(?=\d)`, '$1-$2-'),
  anyCase(String.raw`(?<=\d),? +(?=\d\d?:)`, ' '),
];

function rulesFor(order: DateOrder): Rule[] {
  // Two-digit years turn at 69, as in POSIX strptime.
  const centuries = (spell: (year: string) => string, replace: (century: string) => string): Rule[] =>
    [
      [String.raw`69|[7-9]\d`, '19'],
      [String.raw`\d\d`, '20'],
    ].map(([year, century]) => anyCase(spell(year), replace(century)));
  return [
    ...tidyingRules,
    ...(order === 'ymd'
      ? centuries(
          (year) => String.raw`^(${year})(?=-\w+-\d{1,3}(?!\d))`,
          (century) => `${century}$1`,
        )
      : []),
    ...centuries(
      (year) => String.raw`^(\d\d?|[a-z]+)-(\w+)-(${year})(?!\d)`,
      (century) => `$1-$2-${century}$3`,
    ),
    anyCase(String.raw`^(${order === 'mdy' ? String.raw`\d\d?|` : ''}[a-z]+)-(\d+)-(\d{4})`, '$3-$1-$2'),
    anyCase(String.raw`^(\d\d?)-(\w+)-(\d{4})`, '$3-$2-$1'),
    wordRule([String.raw`(?<=^\d{4}-)`, '[a-z]{3,9}', '(?=-)'], monthNumber, true),
  ];
}

function monthNumber(name: string): string {
  return String(months.findIndex((month) => month.startsWith(name.toLowerCase())) + 1 || name);
}

const dateRules = { dmy: rulesFor('dmy'), mdy: rulesFor('mdy'), ymd: rulesFor('ymd') };

/**
 * Days since 1970-01-01 UTC, or NaN. `order` settles only what the text leaves open. A time without a zone is taken
 * as UTC, so the result is the same on every machine.
 */
export function parseDate(text: string, order: DateOrder, trace?: Trace): number {
  if (text.length > 100 || !startsLikeDate.test(text)) return NaN;
  const match = plainDate.exec(rewrite(text, dateRules[order], plainDate, trace));
  if (!match) return NaN;
  const [, year, month, day, hour, minute, second, , zoneHours, zoneMinutes] = match.map((group = '0') =>
    Number(group),
  );
  const midnight = new Date(Date.UTC(year, month - 1, day));
  if (midnight.getUTCMonth() !== month - 1 || midnight.getUTCFullYear() !== year) return NaN;
  const zone = (match[7] === '-' ? -1 : 1) * (60 * zoneHours + zoneMinutes);
  return midnight.getTime() / 86_400_000 + (60 * (60 * hour + minute - zone) + second) / 86_400;
}

/** Whether a date with a two-digit year was put in 2040 to 2068, where the century before is as likely. */
export function hasDoubtfulCentury(text: string, days: number): boolean {
  return days >= Date.UTC(2040, 0, 1) / 86_400_000 && !/(?<![+\d])\d{4}/.test(text);
}

export function formatDate(days: number): string {
  return new Date(Math.round(days * 86_400_000)).toISOString().replace(/(T00:00:00)?\.000Z$/, '');
}
