import { plural } from '../../base/wording';
import { argumentsOf, pythonList, pythonString, type Paragraph } from '../literal';
import type { ReadingPlan } from '../plan/reading-plan';

/** pandas pads short rows, and it and the csv module both lose the quotes of a cell such as `"Big" Joe`. */
export function pythonReader({ quotes, delimiter, raggedRows }: ReadingPlan): 'pandas' | 'csv' | 're' {
  if (quotes === 'leading' || /[^\t -~]/.test(delimiter)) return 're';
  return raggedRows > 0 ? 'csv' : 'pandas';
}

/** Leaves `cells`, a data row set of trimmed text. */
export function pythonCells(plan: ReadingPlan): Paragraph[] {
  const { path, encoding, mayBeUndecodable, skip, skipped, positions, names } = plan;
  const codec = encoding === 'UTF-8' ? 'utf-8-sig' : encoding.toLowerCase();
  const options = argumentsOf(`encoding=${pythonString(codec)}`, mayBeUndecodable && 'errors="replace"');
  const reader = pythonReader(plan);
  const delimiter = pythonString(plan.delimiter);
  const spaces = plan.delimiter !== ' ' && 'skipinitialspace=True';
  const read = {
    pandas: [
      '    cells = pd.read_csv(',
      `        ${argumentsOf('file', `sep=${delimiter}`, spaces, 'header=None', 'usecols=positions')},`,
      '        dtype=str, keep_default_na=False,',
      '    ).set_axis(names, axis=1)',
    ],
    csv: [`    rows = list(csv.reader(${argumentsOf('file', `delimiter=${delimiter}`, spaces)}))`],
    re: [
      '    # A quote counts as quoting only where it encloses a whole cell.',
      `    cell = ${pythonString(plan.cellPattern)}`,
      '    rows = [[]]',
      '    for quoted, bare, end in re.findall(cell, file.read() + "\\n"):',
      `        rows[-1].append(quoted.replace('""', '"') + bare)`,
      '        if end == "\\n":',
      '            rows.append([])',
    ],
  }[reader];
  return [
    [
      '# Read the columns that the model uses, as text, so that nothing is guessed.',
      `path = ${pythonString(path)}`,
      `names = ${pythonList(names)}`,
      `positions = ${pythonList(positions)}`,
      `with open(path, ${options}) as file:`,
      skip === 1 && `    file.readline()  # ${skipped}`,
      skip > 1 && `    for _ in range(${skip}):  # ${skipped}\n        file.readline()`,
      skip === 0 &&
        encoding.startsWith('UTF-16') &&
        '    if file.read(1) != "\\ufeff":  # Skip a byte-order mark.\n        file.seek(0)',
      ...read,
      ...(reader === 'pandas' ? [] : keepWholeRows(plan)),
      'cells = cells.apply(lambda column: column.str.strip().str.strip("\\u200b\\u200e\\u200f\\ufeff "))',
      'cells = cells.replace("", np.nan)',
    ],
  ];
}

function keepWholeRows({ width, trailing, raggedRows }: ReadingPlan): Paragraph {
  const endsEmpty = `not "".join(row[${width}:]).strip()`;
  const isWhole = {
    never: `len(row) == ${width}`,
    allowed: `len(row) >= ${width} and ${endsEmpty}`,
    always: `len(row) > ${width} and ${endsEmpty} or len(row) == ${width} and row[-1].strip()`,
  }[trailing];
  return [
    raggedRows > 0 && `# Leave out ${plural(raggedRows, 'row')} with the wrong number of cells.`,
    `rows = [row for row in rows if ${isWhole}]`,
    'cells = pd.DataFrame(rows)[positions].set_axis(names, axis=1)',
  ];
}
