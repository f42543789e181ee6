import { isNumeric } from '../../table/column';
import { blankLevel } from '../../table/to-categories';
import { argumentsOf, indent, type Paragraph, rString, rVector } from '../literal';
import { groupsWithPoints, type SourceColumn } from '../plan/source-plan';
import { rNativeNames } from './cells';
import { rReaders, rValues } from './values';

/** Defines `clean`, and leaves `data`. */
export function rCleaning(sources: SourceColumn[]): Paragraph[] {
  const body = [
    'text <- function(name, missing = NULL) {',
    '  values <- if (name %in% names(cells)) as.character(cells[[name]]) else rep(NA, nrow(cells))',
    String.raw`  values <- trimws(values, whitespace = "[\\h\\v\u200b\u200e\u200f\ufeff]")`,
    '  replace(values, values %in% c("", missing), NA)',
    '}',
    'data <- cells',
    ...sources.flatMap((source) => convert(source, sources)),
    rNativeNames(sources.map(({ name }) => name)),
    'data',
  ];
  return [
    [sources.some(({ merges, accented }) => merges.length + accented.length > 0) && recode],
    [sources.some(({ group }) => group) && oneCategory],
    ...rReaders(sources.map(({ column }) => column).filter(isNumeric)),
    [
      "# Turns the file's columns into what the model needs. What is clean already stays as it is.",
      'clean <- function(cells) {',
      indent(body.filter(Boolean).join('\n'), 2),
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

function convert(source: SourceColumn, all: SourceColumn[]): Paragraph {
  const { column, holds, missing, sentinels, merges, accented, group } = source;
  const own = `data[[${rString(source.name)}]]`;
  const name = rString(column.name);
  const tokens = [...missing, ...missing.map((text) => text.normalize('NFD'))];
  const text = `text(${argumentsOf(name, missing.length > 0 && `missing = ${rVector([...new Set(tokens)])}`)})`;
  if (isNumeric(column)) {
    const cleanType = column.type === 'date' ? 'Date' : column.isDuration && 'numeric';
    return [
      groupsWithPoints(column) && `stopifnot("Read numbers such as 1.234,5 as text" = !is.double(cells[[${name}]]))`,
      `${cleanType ? `if (!inherits(cells[[${name}]], "${cleanType}")) ` : ''}${own} <- ${rValues(column, text)}`,
      sentinels.length > 0 && `${own}[${own} %in% ${rVector(sentinels)}] <- NA`,
    ];
  }
  const members = group && all.filter((each) => group.members.includes(each.column.name)).map((each) => each.name);
  const values = group
    ? `one_category(${argumentsOf(`data[${rVector(members ?? [])}]`, rVector(group.levels), group.otherwise && rString(group.otherwise))})`
    : holds === 'text'
      ? text
      : `as.${holds === 'logical' ? 'logical' : 'numeric'}(${text})`;
  const recoding = (pairs: string[][]): string | false =>
    pairs.length > 0 &&
    `${own} <- recode(${own}, from = ${rVector(pairs.map(([from]) => from))}, to = ${rVector(pairs.map(([, to]) => to))})`;
  return [
    group ? `${own} <- if (${name} %in% names(cells)) ${text} else ${values}` : `${own} <- ${values}`,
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
