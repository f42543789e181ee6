import { type Calendar, type Sql, sqlCases } from '../../design/transforms/spelling';
import type { NumberColumn } from '../../table/column';
import { rewritten } from '../../table/grammar/rewrite';
import { asDouble, textOf } from './dialect';

/**
 * A date or a timestamp is cast to ISO text, which for a type with a zone has the database's own offset. Any other text
 * is a gap. Each part is cast only where the whole is a date, since a database may compute it ahead of any test.
 */
export function dateCell(column: NumberColumn): Sql & { isPresent: string } {
  const { name, hasTimes, clock, values } = column;
  const written = textOf(name);
  const isCompact = rewritten('20240115', column) === '2024-01-15';
  const cell = isCompact
    ? `(SUBSTR(${written}, 1, 4) || '-' || SUBSTR(${written}, 5, 2) || '-' || SUBSTR(${written}, 7))`
    : written;
  const rest = `REPLACE(RTRIM(SUBSTR(${cell}, 12), 'Z'), ' ', '')`;
  const zone = `LTRIM(${rest}, '0123456789:.')`;
  const time = `SUBSTR(${rest}, 1, LENGTH(${rest}) - LENGTH(${zone}))`;
  const digits = (text: string): string =>
    asDouble(`CASE WHEN LTRIM(${text}, '0123456789.') = '' THEN '0' || ${text} END`);
  const [year, month, day] = ['1, 4', '6, 2', '9, 2'].map((place) => digits(`SUBSTR(${cell}, ${place})`));
  const [hour, minute, second] = ['1, 2', '4, 2', '7'].map((place) => digits(`SUBSTR(${time}, ${place})`));
  const offset = `(CASE WHEN ${zone} LIKE '-%' THEN -1 ELSE 1 END * (60 * ${digits(`SUBSTR(${zone}, 2, 2)`)} + ${digits(`LTRIM(SUBSTR(${zone}, 4), ':')`)}))`;
  // The year is counted from March, so that a leap day ends it.
  const dayBefore = (own: string): string => {
    const fromMarch = `(${year} + FLOOR((${own} - 3) / 12))`;
    return `367 * ${year} - FLOOR(7 * (${fromMarch} + 1) / 4) - FLOOR(3 * (FLOOR(${fromMarch} / 100) + 1) / 4) + FLOOR(275 * ${own} / 9) - 719559`;
  };
  const days = `${dayBefore(month)} + ${day}`;
  const tests = [
    `${cell} LIKE '____-__-__%' AND LTRIM(SUBSTR(${cell}, 1, 10), '0123456789-') = ''`,
    `${month} BETWEEN 1 AND 12 AND ${day} BETWEEN 1 AND 31`,
    `SUBSTR(${cell}, 6, 5) NOT IN ('02-30', '02-31', '04-31', '06-31', '09-31', '11-31')`,
    `(SUBSTR(${cell}, 6, 5) <> '02-29' OR (${dayBefore('3e0')}) - (${dayBefore('2e0')}) = 29)`,
    `(${time} = '' OR ${time} LIKE '__:__%' AND SUBSTR(${time}, 1, 2) <= '24' AND SUBSTR(${time}, 4, 1) <= '5')`,
    // Where training had only dates, nothing says whether an offset is the cell's or the database's.
    `LTRIM(${zone}, '${hasTimes ? '0123456789' : '0'}:+-') = ''`,
  ].join(' AND ');
  const minutes = `(60 * ${hour} + ${minute} - ${offset})`;
  const moment = (own: string): string => `(${days} + (60 * ${own} + ${second}) / 86400)`;
  const byClock = moment(`(60 * ${hour} + ${minute})`);
  const asWritten: Calendar = (part) => ({ year, month, hour })[part];
  if (!hasTimes) return { text: byClock, kind: 'number', calendar: asWritten, isPresent: tests };
  if (clock) {
    // A type with a zone has lost the cell's own clock. That shows wherever its offset is none that training had.
    const known = [...new Set(clock.map((own, row) => Math.round(1440 * (own - values[row]))))].filter(Number.isFinite);
    const onOwnClock = (part: string): string => sqlCases([`${offset} IN (${known.join(', ')})`, part]);
    const calendar: Calendar = (part) => onOwnClock(asWritten(part));
    return { text: moment(minutes), kind: 'number', calendar, clock: onOwnClock(byClock), isPresent: tests };
  }
  // In UTC, the day may lie in the month before or after the one that is written.
  const utcDay = `${day} + FLOOR(${minutes} / 1440)`;
  const step = `CASE WHEN ${utcDay} < 1 THEN -1 WHEN ${utcDay} > (${dayBefore(`(${month} + 1)`)}) - (${dayBefore(month)}) THEN 1 ELSE 0 END`;
  const wrapped = (value: string, size: number): string => `(${value} - ${size} * FLOOR((${value}) / ${size}))`;
  const parts = {
    year: `(${year} + FLOOR((${month} + ${step} - 1) / 12))`,
    month: `(1 + ${wrapped(`${month} + ${step} - 1`, 12)})`,
    hour: wrapped(`FLOOR(${minutes} / 60)`, 24),
  };
  return { text: moment(minutes), kind: 'number', calendar: (part) => parts[part], isPresent: tests };
}
