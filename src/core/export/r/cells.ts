import { isNumeric } from '../../table/column';
import { spaceRuns } from '../../table/split/row-splitter';
import { argumentsOf, type Paragraph, rPositions, rString, rVector } from '../literal';
import type { ReadingPlan, StoredRows } from '../plan/reading-plan';
import type { ScriptPlan } from '../plan/script-plan';

/** Leaves `data`, as R reads an ordinary file. */
export function rPlainReading({ reading: { path, delimiter, names }, data }: ScriptPlan): Paragraph {
  const texts = data.sources.flatMap(({ column }) => [column.name, ...(isNumeric(column) ? [] : column.levels)]);
  const separator = delimiter !== ',' && `sep = ${rString(delimiter)}`;
  const encoding = texts.some((text) => /[^ -~]/.test(text)) && 'encoding = "UTF-8"';
  return [
    `data <- read.csv(${argumentsOf(rString(path), separator, 'check.names = FALSE', encoding)})`,
    rNativeNames(names),
  ];
}

/** A name in a formula is in the locale's encoding, and so must that of its column be. */
export function rNativeNames(names: string[]): Paragraph {
  const isAscii = !names.some((name) => /[^\0-~]/.test(name));
  return !isAscii && 'Encoding(names(data)) <- "unknown"  # So that formulas find them in any locale.';
}

/** Leaves `cells`, a data frame of text with the table's rows. */
export function rCells(plan: ReadingPlan): Paragraph {
  if (plan.stored) return rStoredCells(plan, plan.stored);
  const { path, encoding, mayBeUndecodable, delimiter, skip, skipped, leftOut, positions, names, width } = plan;
  const decode = [
    'bytes <- readBin(path, "raw", file.size(path))',
    plan.isGzipped && 'bytes <- memDecompress(bytes, "gzip")',
    `text <- iconv(list(bytes), ${rString(encoding)}, "UTF-8", sub = "\\xef\\xbf\\xbd")`,
    'lines <- strsplit(gsub("\\r\\n?", "\\n", text), "\\n", fixed = TRUE)[[1]]',
  ];
  const readCsv = [
    'cells <- read.csv(',
    `  text = lines, sep = ${rString(delimiter === spaceRuns ? '' : delimiter)}, header = FALSE, col.names = 1:${width}, flush = TRUE,`,
    '  colClasses = "character", na.strings = character()',
    ')',
  ];
  return [
    '# Read the columns that the model uses, as text, so that nothing is guessed.',
    `path <- ${rString(path)}`,
    `positions <- ${rPositions(positions)}`,
    encoding === 'UTF-8' && !mayBeUndecodable ? 'lines <- readLines(path, encoding = "UTF-8", warn = FALSE)' : decode,
    leftOut.length > 0 && `lines <- lines[-${rVector(leftOut)}]  # Lines that are no rows of the model.`,
    skip > 0
      ? `lines <- tail(lines, -${skip})  # ${skipped}`
      : 'lines[1] <- sub("^\\ufeff", "", lines[1])  # Skip a byte-order mark.',
    // read.csv opens a quotation in the middle of a cell, and splits at single bytes only.
    plan.quotes === 'none' && !/[^\t -~]/.test(delimiter) ? readCsv : splitCells(plan),
    'cells <- cells[rowSums(trimws(as.matrix(cells)) != "") > 0, positions, drop = FALSE]',
    plan.firstRows !== undefined && `cells <- head(cells, ${plan.firstRows})`,
    `names(cells) <- ${rVector(names)}`,
  ];
}

function splitCells({ cellPattern, width, delimiter }: ReadingPlan): Paragraph {
  return [
    '# Split the cells here: read.csv() misreads a quote inside a cell.',
    delimiter === spaceRuns && 'lines <- trimws(lines, "left")',
    `cell <- ${rString(cellPattern)}`,
    'text <- paste0(lines, "\\n", collapse = "")',
    'Encoding(text) <- "bytes"',
    'found <- gregexpr(cell, text, perl = TRUE, useBytes = TRUE)[[1]]',
    'starts <- attr(found, "capture.start")',
    'parts <- matrix(substring(text, starts, starts + attr(found, "capture.length") - 1), ncol = 3)',
    'Encoding(parts) <- "UTF-8"',
    'ends_row <- parts[, 3] == "\\n"',
    `rows <- split(paste0(gsub('""', '"', parts[, 1]), parts[, 2]), cumsum(ends_row) - ends_row)`,
    `cells <- as.data.frame(do.call(rbind, lapply(rows, function(row) c(row, character(${width}))[1:${width}])))`,
  ];
}

function rStoredCells({ path, positions, names, leftOut, width }: ReadingPlan, stored: StoredRows): Paragraph {
  const { sheet, firstRow, lastRow, firstColumn = 0 } = stored;
  const range = `range = readxl::cell_limits(c(${firstRow}, ${firstColumn + 1}), c(${lastRow}, ${firstColumn + width}))`;
  return [
    '# Read the cells as text, so that nothing is guessed.',
    'as_text <- function(x) {',
    '  if (inherits(x, "POSIXt")) return(sub(" 00:00:00", "", format(x, "%Y-%m-%d %H:%M:%S", tz = "UTC")))',
    '  if (is.numeric(x)) ifelse(x == trunc(x), sprintf("%.0f", x), as.character(x)) else as.character(x)',
    '}',
    sheet === undefined
      ? `cells <- as.data.frame(lapply(nanoparquet::read_parquet(${rString(path)})[1:${lastRow}, ${rVector(names)}, drop = FALSE], as_text))`
      : [
          `sheet <- readxl::read_excel(${rString(path)}, ${rString(sheet)}, ${range}, col_names = FALSE, col_types = "list", .name_repair = "minimal")`,
          String.raw`cells <- as.data.frame(lapply(unname(as.list(sheet)), function(column) gsub("[\r\n]+", " ", vapply(column, as_text, ""))))`,
          `is_row <- rowSums(!is.na(cells)) > 0${leftOut.length ? ` & !${firstRow}:${lastRow} %in% ${rVector(leftOut)}` : ''}`,
          `cells <- cells[is_row, ${rPositions(positions)}, drop = FALSE]`,
        ],
    `names(cells) <- ${rVector(names)}`,
  ];
}
