import type { NumberColumn } from '../../table/column';
import { plainDate } from '../../table/grammar/dates';
import { plainDuration } from '../../table/grammar/durations';
import { plainNumber } from '../../table/grammar/numbers';
import { type Paragraph, rString } from '../literal';
import { isSimple, readerOf } from '../plan/source-plan';

/** The code that turns a vector of cells into a column's numbers, or its dates. */
export function rValues(column: NumberColumn, cells: string): string {
  const rules = column.rewrites.map(({ pattern, replacement, ignoresCase }) => {
    const parts = [(ignoresCase ? '(?i)' : '') + pattern, replacement.replace(/\$(\d)/g, '\\$1')];
    return `  c(${parts.map(rString).join(', ')})`;
  });
  const text = rules.length ? `rewrite(${cells}, list(\n${rules.join(',\n')}\n))` : cells;
  if (!isSimple(column)) return `${readerOf(column)}(${text})`;
  return column.type === 'date' ? `as.Date(${text}, "%Y-%m-%d")` : `as.numeric(${text})`;
}

/** The functions that those columns call. */
export function rReaders(columns: NumberColumn[]): Paragraph[] {
  const readers = columns.map(readerOf);
  return [
    [columns.some(({ rewrites }) => rewrites.length > 0) && rewriteCells],
    [readers.includes('read_numbers') && readNumbers],
    [readers.includes('read_dates') && readDates],
    [readers.includes('read_seconds') && readSeconds],
  ];
}

const rewriteCells = `# Brings numbers or dates into their plain form.
rewrite <- function(cells, rules) Reduce(function(text, rule) gsub(rule[1], rule[2], text, perl = TRUE), rules, cells)`;

const readNumbers = `# Anything but a plain number is missing.
read_numbers <- function(cells) as.numeric(ifelse(grepl(${rString(plainNumber.source)}, cells, perl = TRUE), cells, NA))`;

const readDates = String.raw`# Dates in UTC, with the time as a fraction of a day. Anything but a plain date is missing.
read_dates <- function(cells) {
  plain <- ${rString(plainDate.source)}
  part <- function(groups) ifelse(grepl(plain, cells, perl = TRUE), sub(plain, groups, cells, perl = TRUE), NA)
  number <- function(group) as.numeric(part(paste0("0\\", group)))
  zone <- (60 * number(8) + number(9)) * ifelse(part("\\7") == "-", -1, 1)
  as.Date(part("\\1-\\2-\\3"), "%Y-%m-%d") + (60 * (60 * number(4) + number(5) - zone) + number(6)) / 86400
}`;

const readSeconds = String.raw`# Durations such as 1:02:03, in seconds. Anything else is missing.
read_seconds <- function(cells) {
  plain <- ${rString(plainDuration.source)}
  part <- function(group) as.numeric(ifelse(grepl(plain, cells, perl = TRUE), sub(plain, paste0("0\\", group), cells, perl = TRUE), NA))
  sign <- ifelse(startsWith(cells, "-"), -1, 1)
  sign * 86400 * part(2) + ifelse(part(2) > 0, 1, sign) * (60 * (60 * part(3) + part(4)) + part(5))
}`;
