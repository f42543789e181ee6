import { isNumeric, type NumberColumn } from '../../table/column';
import { plainDate } from '../../table/grammar/dates';
import { plainDuration } from '../../table/grammar/durations';
import { plainNumber } from '../../table/grammar/numbers';
import { blankLevel } from '../../table/to-categories';
import { daysOf } from '../code/helpers';
import type { Context } from '../code/operand';
import { argumentsOf, indent, type Paragraph, rString, rVector } from '../literal';
import { groupsWithPoints, readerOf, type SourceColumn } from '../plan/source-plan';
import { rNativeNames } from './cells';

/** Defines `clean`, and leaves `data`. */
export function rCleaning(context: Context): Paragraph[] {
  const { sources } = context.data;
  const numbers = sources.map(({ column }) => column).filter(isNumeric);
  const readers = numbers.map(readerOf);
  const body = [
    'text <- function(name, missing = NULL) {',
    '  values <- if (name %in% names(cells)) as.character(cells[[name]]) else rep(NA, nrow(cells))',
    String.raw`  values <- trimws(values, whitespace = "[\\h\\v\u200b\u200e\u200f\ufeff]")`,
    '  replace(values, values %in% c("", missing), NA)',
    '}',
    'data <- cells',
    sources.map((source) => convert(source, context)),
    rNativeNames(sources.map(({ name }) => name)),
    'data',
  ];
  return [
    sources.some(({ merges, accented }) => merges.length + accented.length > 0) && recode,
    sources.some(({ group }) => group) && oneCategory,
    numbers.some(({ rewrites }) => rewrites.length > 0) && rewriteCells,
    readers.includes('read_numbers') && readNumbers,
    readers.includes('read_dates') && readDates,
    readers.includes('read_seconds') && readSeconds,
    [
      "# Turns the file's columns into what the model needs. What is clean already stays as it is.",
      'clean <- function(cells) {',
      indent(body, 2),
      '}',
      'data <- clean(cells)',
    ],
  ];
}

/** Makes `fit` predict from the file's own columns. */
export const rCleanPrediction: Paragraph = [
  "# So that predict(fit, rows) takes the file's own columns.",
  'class(fit) <- c("cleaning_fit", class(fit))',
  'predict.cleaning_fit <- function(object, newdata = NULL, ...) {',
  '  class(object) <- class(object)[-1]',
  '  if (is.null(newdata)) predict(object, ...) else predict(object, clean(newdata), ...)',
  '}',
];

function convert(source: SourceColumn, context: Context): Paragraph {
  const { column, holds, missing, sentinels, merges, accented, group } = source;
  const own = `data[[${rString(source.name)}]]`;
  const name = rString(column.name);
  const tokens = [...missing, ...missing.map((text) => text.normalize('NFD'))];
  const text = `text(${argumentsOf(name, missing.length > 0 && `missing = ${rVector([...new Set(tokens)])}`)})`;
  if (isNumeric(column)) {
    const cleanType = column.type === 'date' ? 'Date' : column.isDuration && 'numeric';
    return [
      groupsWithPoints(column) && `stopifnot("Read numbers such as 1.234,5 as text" = !is.double(cells[[${name}]]))`,
      `${cleanType ? `if (!inherits(cells[[${name}]], "${cleanType}")) ` : ''}${own} <- ${rValues(column, text, context)}`,
      sentinels.length > 0 && `${own}[${own} %in% ${rVector(sentinels)}] <- NA`,
    ];
  }
  const members = context.data.sources
    .filter((each) => group?.members.includes(each.column.name))
    .map((each) => each.name);
  const typed = holds === 'text' ? text : `as.${holds === 'logical' ? 'logical' : 'numeric'}(${text})`;
  const values = group
    ? `if (${name} %in% names(cells)) ${text} else one_category(${argumentsOf(`data[${rVector(members)}]`, rVector(group.levels), group.otherwise && rString(group.otherwise))})`
    : typed;
  const recoding = (pairs: string[][]): string | false =>
    pairs.length > 0 &&
    `${own} <- recode(${own}, from = ${rVector(pairs.map(([from]) => from))}, to = ${rVector(pairs.map(([, to]) => to))})`;
  return [
    `${own} <- ${values}`,
    accented.length > 0 && '# An accent may be written as a character of its own.',
    recoding(accented.map((level) => [level.normalize('NFD'), level])),
    recoding(merges),
    column.hasBlankLevel && `${own}[is.na(text(${name}))] <- ${rString(blankLevel)}`,
  ];
}

const recode = 'recode <- function(text, from, to) ifelse(text %in% from, to[match(text, from)], text)';

const oneCategory = `# The level whose column is set. A row with a gap, or with several set, is missing.
one_category <- function(columns, levels, otherwise = NA) {
  is_set <- do.call(cbind, lapply(unname(columns), function(x) c(0, 1, 0, 1)[match(tolower(x), c(0, 1, "false", "true"))]))
  ifelse(rowSums(is_set) > 1, NA, c(otherwise, levels)[1 + drop(is_set %*% seq_along(levels))])
}`;

/** The code that turns a vector of cells into a column's numbers, or its dates. */
function rValues(column: NumberColumn, cells: string, { definitions }: Context): string {
  const rules = column.rewrites.map(({ pattern, replacement, ignoresCase }) => {
    const parts = [(ignoresCase ? '(?i)' : '') + pattern, replacement.replace(/\$(\d)/g, '\\$1')];
    return `  c(${parts.map(rString).join(', ')})`;
  });
  const text = rules.length ? `rewrite(${cells}, list(\n${rules.join(',\n')}\n))` : cells;
  const reader = readerOf(column);
  if (reader) return `${reader}(${text})`;
  return column.type === 'date' ? `.Date(${definitions.use(daysOf)}(${text}))` : `as.numeric(${text})`;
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
