import { type Refusal, refuse } from '../../base/refusal';
import { isNumeric } from '../../table/column';
import { spaceRuns } from '../../table/split/row-splitter';
import type { Table } from '../../table/table';
import { callOf, type Paragraph, pythonList, pythonString } from '../literal';
import { isOrdinary, type ReadingPlan } from '../plan/reading-plan';
import type { ScriptPlan } from '../plan/script-plan';
import { sparkSql } from '../sql/dialect';

/** Leaves `cells`, with the text of the table's rows, and `cell`, which gives a column of it by position. */
export function sparkCells({ reading, design, data }: ScriptPlan): Paragraph[] | Refusal {
  const { table } = design.store;
  const hasBreaks = table.columns.some((column) =>
    [column.name, ...(isNumeric(column) ? [] : column.levels)].some((text) => text.includes('\n')),
  );
  const isWide = reading.encoding.startsWith('UTF-16');
  const isRegular = data.removed.rows.length === 0 && suitsCsvReader(table, reading);
  if (!isRegular && (hasBreaks || isWide))
    return refuse(
      'unsuitable-export',
      `Spark must read this file line by line, to leave out or split lines as Fullrank does, and cannot, since ${isWide ? 'it is in UTF-16' : 'some cells span lines'}. Export to another target, or save it as a plain CSV in UTF-8.`,
    );
  const isUtf8 = reading.encoding === 'UTF-8';
  // Java knows the Windows code pages by other names.
  const charset = pythonString(
    reading.encoding
      .replace(/^CP(125\d)$/, 'windows-$1')
      .replace(/^CP(9\d\d|874)$/, 'MS$1')
      .replace('MAC-CYRILLIC', 'MacCyrillic')
      .replace(/^UTF-16.E$/, 'UTF-16'),
  );
  const start = [
    'spark = SparkSession.builder.appName("Fullrank").getOrCreate()',
    !isUtf8 && 'spark.conf.set("spark.sql.legacy.javaCharsets", True)',
    `path = ${pythonString(reading.path.replace(/[*?[\]{}]/g, '\\$&'))}  # A file, or a folder of files like it.`,
  ];
  if (!isRegular) return [start, byLines(reading, data.removed.lines, isUtf8 ? undefined : charset)];
  const options = [
    'path',
    `sep=${pythonString(reading.delimiter)}, header=True, escape='"'`,
    !isUtf8 && `encoding=${charset}`,
    // Under multiLine Spark cannot find the header by itself in a file with brackets in its name.
    (hasBreaks || isWide) &&
      `multiLine=True, ignoreLeadingWhiteSpace=True, ignoreTrailingWhiteSpace=True, schema=${pythonString(table.layout.names.map((name) => `${sparkSql.name(name)} STRING`).join(', '))}`,
    'enforceSchema=False, mode="FAILFAST"',
  ];
  return [
    start,
    [
      '# Read text, so that nothing is guessed. Stop at a file with another header, or a row of another width.',
      'spark.conf.set("spark.sql.csv.parser.columnPruning.enabled", False)',
      callOf('cells = spark.read.csv', options, 4),
      'cells = cells.toDF(*(f"cell{position}" for position in range(len(cells.columns))))',
      'cell = lambda position: F.col(f"cell{position}")',
    ],
  ];
}

/** Whether the file is a header and rows of its width, with quotes that Spark reads as Fullrank does. */
function suitsCsvReader(table: Table, { leftOut, quotes, delimiter, text }: ReadingPlan): boolean {
  const { hasHeader, dataLine, hasIndex, hasRowNames, isCommented, renamed, trailing, mostRows } = table.layout;
  // Spark renames columns whose names differ only in case, and then finds that the header is not its own.
  const hasTwins = new Set(table.names.map((name) => name.toLowerCase())).size < table.names.length;
  if (hasTwins || hasIndex || isCommented) return false;
  if (text && !mostRows) return isOrdinary(text, table, []);
  const hasPlainHeader = hasHeader && dataLine === 1 && !hasRowNames && renamed.length === 0;
  const hasPlainRows = trailing !== 'always' && leftOut.length + table.padded.count === 0 && quotes !== 'leading';
  return hasPlainHeader && hasPlainRows && /^[,;|\t]$/.test(delimiter);
}

function byLines(plan: ReadingPlan, removed: number[], charset?: string): Paragraph {
  const { skip, skipped, cellPattern, delimiter, width, quotes } = plan;
  const leftOut = [...plan.leftOut, ...removed].sort((a, b) => a - b);
  const isNumbered = skip > 0 || leftOut.length > 0;
  return [
    "# Spark's CSV reader would not find this file's rows and cells, so split its lines here.",
    charset && 'spark.conf.set("spark.sql.legacy.codingErrorAction", True)',
    'lines = spark.read.text(path)',
    leftOut.length > 0 &&
      'assert len(lines.inputFiles()) == 1, "The lines that are left out below are those of one file"',
    isNumbered &&
      'lines = lines.select("value", "_metadata.file_path", "_metadata.file_block_start", F.monotonically_increasing_id().alias("id"))',
    isNumbered &&
      'lines = lines.withColumn("line", F.row_number().over(Window.partitionBy("file_path").orderBy("file_block_start", "id")))',
    skip > 0 && `lines = lines.where(F.col("line") > ${skip})  # ${skipped}`,
    leftOut.length > 0 &&
      `lines = lines.where(~F.col("line").isin(${pythonList(leftOut)}))  # Lines that are no rows of the model.`,
    `line = ${charset ? `F.decode(F.col("value").cast("binary"), ${charset})` : 'F.col("value")'}`,
    `line = F.concat(${delimiter === spaceRuns ? 'F.ltrim(line)' : 'line'}, F.lit("\\n"))`,
    `pattern = F.lit(${pythonString(cellPattern)})`,
    'quoted, bare = (F.regexp_extract_all(line, pattern, group) for group in (1, 2))',
    quotes !== 'leading' &&
      `bare = F.transform(bare, lambda each: F.when(each.startswith('"'), F.raise_error("A cell spans lines")).otherwise(each))`,
    `cells = lines.select(F.zip_with(quoted, bare, lambda a, b: F.concat(F.replace(a, F.lit('""'), F.lit('"')), b)).alias("row"))`,
    `cells = cells.where(F.trim(F.array_join(F.slice("row", ${width + 1}, F.size("row")), "")) == "")  # Not a row with more cells.`,
    'cells = cells.where(F.trim(F.array_join("row", "")) != "")',
    'cell = lambda position: F.get("row", position)',
  ];
}
