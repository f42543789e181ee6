import { spaceRuns } from '../../table/split/row-splitter';
import { rString, rVector, type Paragraph } from '../literal';
import type { ReadingPlan } from '../plan/reading-plan';

/** Leaves `cells`, a data row set of trimmed text. */
export function rCells(plan: ReadingPlan): Paragraph[] {
  const { path, encoding, mayBeUndecodable, delimiter, skip, skipped, leftOut, positions, names, width } = plan;
  // read.csv opens a quotation in the middle of a cell, and splits at single bytes only.
  const suitsReadCsv = plan.quotes === 'none' && !/[^\t -~]/.test(delimiter);
  return [
    [
      '# Read the columns that the model uses, as text, so that nothing is guessed.',
      `path <- ${rString(path)}`,
      `positions <- ${rVector(positions.map((position) => position + 1))}`,
      ...(encoding === 'UTF-8' && !mayBeUndecodable
        ? ['lines <- readLines(path, encoding = "UTF-8", warn = FALSE)']
        : [
            'bytes <- readBin(path, "raw", file.size(path))',
            plan.isGzipped && 'bytes <- memDecompress(bytes, "gzip")',
            `text <- iconv(list(bytes), ${rString(encoding)}, "UTF-8", sub = "\\xef\\xbf\\xbd")`,
            'lines <- strsplit(gsub("\\r\\n?", "\\n", text), "\\n", fixed = TRUE)[[1]]',
          ]),
      leftOut.length > 0 && `lines <- lines[-${rVector(leftOut)}]  # Lines that are no rows of the model.`,
      skip > 0
        ? `lines <- tail(lines, -${skip})  # ${skipped}`
        : 'lines[1] <- sub("^\\ufeff", "", lines[1])  # Skip a byte-order mark.',
      ...(suitsReadCsv
        ? [
            'cells <- read.csv(',
            `  text = lines, sep = ${rString(delimiter === spaceRuns ? '' : delimiter)}, header = FALSE, col.names = 1:${width}, flush = TRUE,`,
            '  colClasses = "character", na.strings = character()',
            ')[positions]',
          ]
        : splitCells(plan)),
      `names(cells) <- ${rVector(names)}`,
      'cells[] <- lapply(cells, trimws, whitespace = "[\\\\h\\\\v\\u200b\\u200e\\u200f\\ufeff]")',
    ],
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
    `cells <- as.data.frame(do.call(rbind, lapply(rows, function(row) c(row, character(${width}))[positions])))`,
  ];
}
