import { characterOf, spaceRuns } from '../../table/split/row-splitter';
import { argumentsOf, type Paragraph, pythonList, pythonString } from '../literal';
import type { ReadingPlan, StoredRows } from '../plan/reading-plan';

/** Leaves `data`, as pandas reads an ordinary file. */
export function pythonPlainReading({ path, delimiter, isGzipped }: ReadingPlan): string {
  const options = [delimiter !== ',' && `sep=${pythonString(delimiter)}`, isGzipped && 'compression="gzip"'];
  return `data = pd.read_csv(${argumentsOf(pythonString(path), options)}, float_precision="round_trip", low_memory=False)`;
}

/** Leaves `cells`, a data frame of text with the table's rows. */
export function pythonCells(plan: ReadingPlan): Paragraph {
  if (plan.stored) return pythonStoredCells(plan, plan.stored);
  const { path, encoding, mayBeUndecodable, skip, skipped, leftOut, positions, names, width, delimiter } = plan;
  const codec = encoding === 'UTF-8' ? 'utf-8-sig' : encoding.toLowerCase();
  const options = argumentsOf(`encoding=${pythonString(codec)}`, mayBeUndecodable && 'errors="replace"');
  const isAligned = delimiter === spaceRuns;
  const separator = isAligned ? 'sep=r"\\s+"' : `sep=${pythonString(delimiter)}`;
  const readCsv = [
    `header = ${pythonString(characterOf(delimiter))}.join(map(str, range(${width})))  # It tells pandas how wide a row is.`,
    'cells = pd.read_csv(',
    `    ${argumentsOf('io.StringIO(header + "\\n" + text)', separator, characterOf(delimiter) !== ' ' && 'skipinitialspace=True')},`,
    `    usecols=range(${width}), index_col=False, dtype=str, keep_default_na=False,`,
    ').fillna("")',
  ];
  const splitCells = [
    '# A quote counts as quoting only where it encloses a whole cell.',
    `cell = ${pythonString(plan.cellPattern)}`,
    'rows = [[]]',
    `for quoted, bare, end in re.findall(cell, ${isAligned ? 're.sub("(?m)^ +", "", text)' : 'text'} + "\\n"):`,
    `    rows[-1].append(quoted.replace('""', '"') + bare)`,
    '    if end == "\\n":',
    '        rows.append([])',
    `cells = pd.DataFrame([(row + [""] * ${width})[:${width}] for row in rows])`,
  ];
  return [
    '# Read the columns that the model uses, as text, so that nothing is guessed.',
    `path = ${pythonString(path)}`,
    `names = ${pythonList(names)}`,
    `positions = ${pythonList(positions)}`,
    `with ${plan.isGzipped ? 'gzip.open(path, "rt", ' : 'open(path, '}${options}) as file:`,
    '    lines = file.readlines()',
    leftOut.length > 0 && `left_out = set(${pythonList(leftOut)})  # Lines that are no rows of the model.`,
    leftOut.length > 0 && 'lines = [line for number, line in enumerate(lines, 1) if number not in left_out]',
    skip > 0 ? `text = "".join(lines[${skip}:])  # ${skipped}` : 'text = "".join(lines).lstrip("\\ufeff")',
    // pandas loses the quotes of a cell such as `"Big" Joe`, and splits quickly only at a single byte.
    plan.quotes !== 'leading' && !/[^\t -~]/.test(delimiter) ? readCsv : splitCells,
    'is_row = cells.apply(lambda column: column.str.strip() != "").any(axis=1)',
    'cells = cells[is_row].iloc[:, positions].set_axis(names, axis=1).reset_index(drop=True)',
    plan.firstRows !== undefined && `cells = cells.head(${plan.firstRows})`,
  ];
}

function pythonStoredCells({ path, positions, names, leftOut }: ReadingPlan, stored: StoredRows): Paragraph {
  const { sheet, firstRow, lastRow, firstColumn = 0 } = stored;
  return [
    '# Read the cells as text, so that nothing is guessed.',
    `names = ${pythonList(names)}`,
    sheet === undefined
      ? `cells = pd.read_parquet(${pythonString(path)}, columns=names, dtype_backend="pyarrow").reset_index()[names].head(${lastRow})`
      : [
          `sheet = pd.read_excel(${pythonString(path)}, ${pythonString(sheet)}, header=None, dtype=object, keep_default_na=False, na_values=[""])`,
          `sheet = sheet.iloc[${firstRow - 1}:${lastRow}].drop(index=${pythonList(leftOut.map((line) => line - 1))}, errors="ignore").dropna(how="all")`,
          `cells = sheet.iloc[:, ${pythonList(positions.map((position) => position + firstColumn))}].set_axis(names, axis=1).reset_index(drop=True)`,
        ],
    String.raw`cells = cells.astype(object).map(lambda cell: "" if pd.isna(cell) else re.sub(r" 00:00:00(\+00:00)?$|[\r\n]+", " ", str(cell)))`,
  ];
}
