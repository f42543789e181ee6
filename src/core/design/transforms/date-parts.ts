// The parts of a date, in UTC as dates are read.
import { range } from '../../linalg/vector';
import { levelsOf, numbersOf, type Call, type Transform } from './transform';

function partOf(call: Call, read: (date: Date) => number): Float64Array {
  const date = new Date(0);
  return call.dates(0).map((days) => (date.setTime(Math.round(days * 86_400_000)), read(date)));
}

/** A category in calendar order. With `first`, its levels also count as numbers from that one up. */
function cyclic(name: string, names: string[], read: (date: Date) => number, first?: number): Transform {
  return {
    name,
    aliases: [`${name}s`],
    summary: `the ${name} of a date, as a category`,
    parameters: ['date'],
    menu: { title: name, type: 'date' },
    apply(call) {
      const parts = partOf(call, read);
      const value = levelsOf(names, parts.length, (row) => parts[row]);
      return first === undefined
        ? value
        : { ...value, numbers: value.levels.map((level) => first + names.indexOf(level)) };
    },
    spelling: { r: ([x]) => x },
  };
}

const year: Transform = {
  name: 'year',
  summary: 'the year of a date, as a number',
  parameters: ['date'],
  menu: { title: 'year', type: 'date' },
  apply: (call) => numbersOf(partOf(call, (date) => date.getUTCFullYear())),
  spelling: { r: ([x]) => x },
};

const asDate: Transform = {
  name: 'as.Date',
  summary: "a date without its time, as in as.Date('2021-09-01')",
  parameters: ['x'],
  apply: (call) => ({ ...numbersOf(call.dates(0).map(Math.floor)), isDate: true }),
  spelling: { r: ([x]) => `floor(${x})` },
};

export const dateParts: Transform[] = [
  year,
  cyclic('quarter', ['Q1', 'Q2', 'Q3', 'Q4'], (date) => Math.floor(date.getUTCMonth() / 3), 1),
  cyclic('month', 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' '), (date) => date.getUTCMonth(), 1),
  // Libraries disagree on how to number weekdays, so they have names only.
  cyclic('weekday', 'Mon Tue Wed Thu Fri Sat Sun'.split(' '), (date) => (date.getUTCDay() + 6) % 7),
  cyclic('hour', range(24).map(String), (date) => date.getUTCHours(), 0),
  asDate,
];
