// The parts of a date, by the clock in its cell.
import { range } from '../../linalg/vector';
import { type CallWriter, type Helper, inBoth, type SqlWriter } from './spelling';
import type { Call, Transform } from './transform';
import { levelsOf, numbersOf } from './value';

function partOf(call: Call, read: (date: Date) => number): Float64Array {
  const date = new Date(0);
  return call.dates(0).map((days) => (date.setTime(Math.round(days * 86_400_000)), read(date)));
}

/** A part as a number: in R from the list `time`, and in pandas by its own name. */
function spellPart(name: string, r: string): (call: CallWriter) => string {
  const helper: Helper = {
    name,
    r: (own) => `${own} <- function(days) {
  time <- as.POSIXlt(.POSIXct(round(days * 86400, 3), "UTC"))
  ${r}
}`,
    python: (own) => `def ${own}(days):
    times = np.round(np.atleast_1d(days) * 86_400_000.0).astype("datetime64[ms]")
    return pd.DatetimeIndex(times).${name}.to_numpy(float)`,
  };
  return (call) => `${call.define(helper)}(${call.number(0)})`;
}

const sqlParts: Record<string, (call: SqlWriter) => string> = {
  year: (call) => call.calendar('year'),
  quarter: (call) => `CEILING(${call.calendar('month')} / 3e0)`,
  month: (call) => call.calendar('month'),
  // 1970-01-01 was a Thursday.
  weekday: (call) => `(FLOOR(${call.number(0)}) + 3 - 7 * FLOOR((${call.number(0)} + 3) / 7e0))`,
  hour: (call) => call.calendar('hour'),
};

/** A category in calendar order. With `first`, its levels also count as numbers from that one up. */
function cyclic(name: string, names: string[], read: (date: Date) => number, r: string, first?: number): Transform {
  const spell = spellPart(name, r);
  const numbering = new Map(names.map((level, at) => [level, at + (first ?? 0)]));
  return {
    name,
    aliases: [`${name}s`],
    summary: `the ${name} of a date, as a category`,
    parameters: ['date'],
    menu: { title: name, type: 'date', isAdded: true },
    apply(call) {
      const parts = partOf(call, read);
      const value = levelsOf(names, parts.length, (row) => parts[row]);
      if (first === undefined) return value;
      return { ...value, numbers: value.levels.map((level) => first + names.indexOf(level)) };
    },
    spelling: inBoth(
      (call) => ({ text: spell(call), kind: 'number', numbering }),
      (call) => ({ text: sqlParts[name](call), kind: 'number', numbering }),
    ),
  };
}

const year: Transform = {
  name: 'year',
  summary: 'the year of a date, as a number',
  parameters: ['date'],
  menu: { title: 'year', type: 'date', isAdded: true },
  apply: (call) => numbersOf(partOf(call, (date) => date.getUTCFullYear())),
  spelling: inBoth(spellPart('year', 'time$year + 1900'), sqlParts.year),
};

const asDate: Transform = {
  name: 'as.Date',
  summary: "a date without its time, as in as.Date('2021-09-01')",
  parameters: ['x'],
  apply: (call) => ({ ...numbersOf(call.dates(0).map(Math.floor)), isDate: true }),
  spelling: {
    r: (call) => `floor(${call.number(0)})`,
    python: (call) => `np.floor(${call.number(0)})`,
    sql: (call) => ({
      text: `FLOOR(${call.number(0)})`,
      kind: 'number',
      calendar: (part) => (part === 'hour' ? '0e0' : call.calendar(part)),
    }),
  },
};

const months = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const weekdays = 'Mon Tue Wed Thu Fri Sat Sun'.split(' ');

export const dateParts: Transform[] = [
  year,
  cyclic('quarter', ['Q1', 'Q2', 'Q3', 'Q4'], (date) => Math.floor(date.getUTCMonth() / 3), 'time$mon %/% 3 + 1', 1),
  cyclic('month', months, (date) => date.getUTCMonth(), 'time$mon + 1', 1),
  // Libraries disagree on how to number weekdays, so they have names only.
  cyclic('weekday', weekdays, (date) => (date.getUTCDay() + 6) % 7, '(time$wday + 6) %% 7'),
  cyclic('hour', range(24).map(String), (date) => date.getUTCHours(), 'time$hour', 0),
  asDate,
].map((part) => ({ ...part, spelling: { ...part.spelling, readsClock: true } }));
