import { isNumeric } from '../../table/column';
import { rArithmetic, rColumn } from '../arithmetic';
import { argumentsOf, rString, rVector, type Paragraph } from '../literal';
import { isFormatted, namedZones, unitPattern, type DataPlan, type FactorPlan, type Source } from '../plan/data-plan';

/** Leaves `data`, the model's variables on the rows used. */
export function rData(plan: DataPlan): Paragraph[] {
  const { sources, derived, factors } = plan;
  return [
    [sources.some(({ missing }) => missing.length > 0) && blankOut],
    [sources.some(({ merges, accented }) => merges.length + accented.length > 0) && recode],
    [sources.some(isFormatted) && readNumbers],
    [sources.some(({ column }) => column.type === 'date') && readDate],
    ['# Types, and the texts that mean missing.', 'data <- cells', ...sources.flatMap(convert)],
    derived.map(({ name, expression }) => `${rColumn(name)} <- ${rArithmetic(expression)}`),
    [
      '# The rows used.',
      plan.mayBeInfinite && 'data[] <- lapply(data, function(column) replace(column, is.infinite(column), NA))',
      // Empty lines, which are no rows to Fullrank, reach a script as empty cells.
      `data <- data[rowSums(cells != "") > 0 & complete.cases(data[${rVector(plan.required)}]), , drop = FALSE]`,
      ...plan.positive.map((name) => `data <- data[${rColumn(name)} > 0, , drop = FALSE]`),
      `stopifnot(nrow(data) == ${plan.rowCount})`,
    ],
    factors.length === 0
      ? []
      : [
          '# Levels, in order.',
          ...factors.flatMap(setLevels),
          'stopifnot("A level is not listed" = !anyNA(Filter(is.factor, data)))',
        ],
  ];
}

function convert(source: Source): Paragraph {
  const { column, missing, sentinels, merges, accented } = source;
  const own = rColumn(column.name);
  const text = missing.length ? `blank_out(${own}, ${rVector(missing)})` : own;
  if (!isNumeric(column)) {
    const decomposed = accented.map((level) => level.normalize('NFD'));
    const merged = new Map(merges.flatMap(({ into, levels }) => levels.map((level) => [level, into] as const)));
    return [
      accented.length > 0 && '# An accent may be written as a character of its own.',
      accented.length > 0 && `${own} <- recode(${own}, from = ${rVector(decomposed)}, to = ${rVector(accented)})`,
      text !== own && `${own} <- ${text}`,
      merged.size > 0 &&
        `${own} <- recode(${own}, from = ${rVector([...merged.keys()])}, to = ${rVector([...merged.values()])})`,
    ];
  }
  const units = unitPattern(column);
  let value = `as.numeric(${column.decimal === ',' ? `chartr(",", ".", ${text})` : text})`;
  if (column.type === 'date') value = `vapply(${text}, read_date, 0, order = "${column.dateOrder}")`;
  else if (isFormatted(source))
    value = `read_numbers(${argumentsOf(text, `decimal = "${column.decimal}"`, units && `units = ${rString(units)}`)})`;
  return [`${own} <- ${value}`, sentinels.length > 0 && `${own} <- blank_out(${own}, ${rVector(sentinels)})`];
}

function setLevels({ name, levels, isNumeric, missingLevel }: FactorPlan): Paragraph {
  const own = rColumn(name);
  const all = rVector(missingLevel === undefined ? levels : [...levels, missingLevel]);
  if (isNumeric) {
    return [
      missingLevel !== undefined && `${own}[is.na(${own})] <- Inf  # Gaps sort last.`,
      `${own} <- factor(match(${own}, sort(unique(${own}))), labels = ${all})`,
    ];
  }
  return [
    missingLevel !== undefined && `${own}[is.na(${own})] <- ${rString(missingLevel)}`,
    `${own} <- factor(${own}, levels = ${all})`,
  ];
}

const blankOut = 'blank_out <- function(values, missing) replace(values, values %in% missing, NA)';

const recode = 'recode <- function(text, from, to) ifelse(text %in% from, to[match(text, from)], text)';

const readNumbers = String.raw`# Reads numbers such as $1,941.50, 12% and (300). Anything else is missing.
read_numbers <- function(text, decimal, units = NULL) {
  if (!is.null(units)) text <- trimws(gsub(units, "", text, perl = TRUE), whitespace = "\\h")
  text <- gsub("\u2212|\u2013", "-", sub("^\\((.*)\\)$", "-\\1", text))
  thousands <- paste0("[", if (decimal == ".") "," else ".", "'\u2019 \u00a0\u2009\u202f]")
  text <- gsub(paste0("(?<=\\d)", thousands, "(?=(\\d\\d,)*\\d{3}(?!\\d))"), "", text, perl = TRUE)
  number <- sprintf("^[-+]?\\h*(\\d+[%s]?\\d*|[%s]\\d+)([eE][-+]?\\d+)?$", decimal, decimal)
  text[!grepl(number, text, perl = TRUE)] <- NA
  as.numeric(chartr(",", ".", gsub("\\h", "", text, perl = TRUE)))
}`;

const readDate = String.raw`# Days since 1970-01-01 UTC. The order of day, month and year settles what the text leaves open.
read_date <- function(text, order) {
  pattern <- paste0(
    "^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?",
    "(\\d+|[a-z]{3,})(?:st|nd|rd|th)?[-/. ]+(\\d+|[a-z]{3,})(?:st|nd|rd|th)?[-/., ]+(\\d+)",
    "(?:[t, ]+(\\d+):(\\d\\d)(?::([\\d.,]+))? *([ap]m)? *(?:z|utc|gmt)?(?:([-+])(\\d\\d):?(\\d\\d)?)?)?$"
  )
  text <- sub("^(\\d\\d?)([a-z]{3})(?=\\d\\d)", "\\1 \\2 ", tolower(text), perl = TRUE)
  text <- sub(" \\([a-z ]+\\)$", "", text)
  zones <- c(${namedZones.map(([name, offset]) => `${name} = "${offset}"`).join(', ')})
  word <- sub(".*[^a-z]", "", text)
  if (word %in% names(zones)) text <- sub("[a-z]+$", zones[[word]], text)
  parts <- regmatches(text, regexec(pattern, text, perl = TRUE))[[1]][-1]
  if (length(parts) == 0) return(NA_real_)
  is_name <- grepl("[a-z]", parts)
  if (is_name[1]) {
    order <- "mdy"
  } else if (nchar(parts[1]) == 4) {
    order <- "ymd"
  } else if ((order == "mdy" && is_name[2]) || (order == "ymd" && nchar(parts[3]) == 4)) {
    order <- "dmy"
  }
  ymd <- parts[match(c("y", "m", "d"), strsplit(order, "")[[1]])]
  if (grepl("[a-z]", ymd[2])) ymd[2] <- pmatch(ymd[2], tolower(month.name))
  date <- as.Date(paste(ymd, collapse = " "), if (nchar(ymd[1]) == 4) "%Y %m %d" else "%y %m %d")
  clock <- as.numeric(paste0("0", chartr(",", ".", parts[c(4:6, 9:10)])))
  hours <- if (parts[7] == "") clock[1] else clock[1] %% 12 + 12 * (parts[7] == "pm")
  zone <- (60 * clock[4] + clock[5]) * (if (parts[8] == "-") -1 else 1)
  as.numeric(date) + (60 * (60 * hours + clock[2] - zone) + clock[3]) / 86400
}`;
