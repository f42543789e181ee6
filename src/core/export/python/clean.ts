import { isNumeric, type NumberColumn } from '../../table/column';
import { plainDate } from '../../table/grammar/dates';
import { plainDuration } from '../../table/grammar/durations';
import { plainNumber } from '../../table/grammar/numbers';
import { blankLevel } from '../../table/to-categories';
import { argumentsOf, indent, type Paragraph, pythonList, pythonPattern, pythonString } from '../literal';
import { groupsWithPoints, readerOf, type SourceColumn } from '../plan/source-plan';
import { pythonColumn } from './data';

/** Defines `clean`. */
export function pythonCleaning(sources: SourceColumn[]): Paragraph[] {
  const hasAccents = sources.some(({ accented }) => accented.length > 0);
  const numbers = sources.map(({ column }) => column).filter(isNumeric);
  const readers = numbers.map(readerOf);
  const body = [
    `"""Turns the file's columns into what the model needs. What is clean already stays as it is."""`,
    'def text(name, missing=()):',
    '    values = cells.reindex(columns=[name])[name].astype(object).map(str, na_action="ignore").astype(object)',
    String.raw`    values = values.str.strip().str.strip("\u200b\u200e\u200f\ufeff ")` +
      (hasAccents ? '.str.normalize("NFC")' : ''),
    '    return values.mask(values.isin(["", *missing]))\n',
    'data = cells.copy()',
    sources.map((source) => convert(source, sources)),
    'return data',
  ];
  return [
    numbers.some(({ rewrites }) => rewrites.length > 0) && rewriteCells,
    readers.includes('read_numbers') && readNumbers,
    readers.includes('read_dates') && readDates,
    readers.includes('read_seconds') && readSeconds,
    sources.some(({ group }) => group) && oneCategory,
    ['def clean(cells):', indent(body, 4)],
  ];
}

function convert(source: SourceColumn, all: SourceColumn[]): Paragraph {
  const { column, holds, missing, sentinels, merges, group } = source;
  const own = pythonColumn(source.name);
  const name = pythonString(column.name);
  const text = `text(${argumentsOf(name, missing.length > 0 && `missing=${pythonList(missing)}`)})`;
  if (isNumeric(column)) {
    const cleanType = column.type === 'date' ? 'datetime' : column.isDuration && 'number';
    return [
      groupsWithPoints(column) &&
        `assert ${name} not in cells.select_dtypes(float), "Read numbers such as 1.234,5 as text"`,
      cleanType && `if ${name} not in cells.select_dtypes("${cleanType}"):`,
      indent(`${own} = ${pythonValues(column, text)}`, cleanType ? 4 : 0),
      sentinels.length > 0 && `${own} = ${own}.replace(${pythonList(sentinels)}, np.nan)`,
    ];
  }
  const members = all.filter((each) => group?.members.includes(each.column.name)).map((each) => each.name);
  const truths = holds === 'logical' ? '.str.lower().map({"false": False, "true": True})' : '';
  const values = group
    ? `one_category(${argumentsOf(`data[${pythonList(members)}]`, pythonList(group.levels), group.otherwise && pythonString(group.otherwise))})`
    : text + (holds === 'number' ? '.astype(float)' : truths);
  const pairs = merges.map(([from, into]) => `    ${pythonString(from)}: ${pythonString(into)},`);
  return [
    group ? `${own} = ${text} if ${name} in cells else ${values}` : `${own} = ${values}`,
    pairs.length > 0 && [`${own} = ${own}.replace({`, pairs, '})'],
    column.hasBlankLevel && `${own} = ${own}.mask(text(${name}).isna(), ${pythonString(blankLevel)})`,
  ];
}

const oneCategory = `def one_category(columns, levels, otherwise=np.nan):
    """The level whose column is set. A row with a gap, or with several set, is missing."""
    is_set = columns.map(lambda cell: {"0.0": 0, "1.0": 1, "false": 0, "true": 1}.get(str(cell).lower(), np.nan))
    codes = (is_set @ np.arange(1, len(levels) + 1)).where(is_set.sum(axis=1) <= 1)
    return codes.map(dict(enumerate([otherwise, *levels])))`;

/** The code that turns a series of cells into a column's numbers, or its dates. */
function pythonValues(column: NumberColumn, cells: string): string {
  const rules = column.rewrites.map(({ pattern, replacement, ignoresCase }) => {
    const parts = [(ignoresCase ? '(?i)' : '') + pattern, replacement.replace(/\$(\d)/g, '\\g<$1>')];
    return `    (${parts.map(pythonPattern).join(', ')}),\n`;
  });
  const text = rules.length ? `rewrite(${cells}, [\n${rules.join('')}])` : cells;
  const reader = readerOf(column);
  if (reader) return `${reader}(${text})`;
  return column.type === 'date' ? `pd.to_datetime(${text}, format="ISO8601")` : `${text}.astype(float)`;
}

const rewriteCells = `def rewrite(cells, rules):
    """Brings numbers or dates into their plain form."""
    for pattern, replacement in rules:
        cells = cells.map(lambda cell: re.sub(pattern, replacement, cell), na_action="ignore")
    return cells`;

const readNumbers = `def read_numbers(cells):
    """Anything but a plain number is missing."""
    return cells.where(cells.str.match(${pythonPattern(plainNumber.source)}, na=False)).astype(float)`;

const readDates = `def read_dates(cells):
    """Dates in UTC. Anything but a plain date is missing."""
    parts = cells.str.extract(${pythonPattern(plainDate.source)})
    dates = pd.to_datetime(parts[0] + "-" + parts[1] + "-" + parts[2], format="%Y-%m-%d", errors="coerce")
    hour, minute, second, zone_hour, zone_minute = (parts[i].astype(float).fillna(0) for i in (3, 4, 5, 7, 8))
    zone = (60 * zone_hour + zone_minute) * np.where(parts[6] == "-", -1, 1)
    return dates + pd.to_timedelta(60 * (60 * hour + minute - zone) + second, unit="s")`;

const readSeconds = `def read_seconds(cells):
    """Durations such as 1:02:03, in seconds. Anything else is missing."""
    parts = cells.str.extract(${pythonPattern(plainDuration.source)})
    days, hours, minutes, seconds = (parts[i].astype(float) for i in (1, 2, 3, 4))
    sign = np.where(parts[0] == "-", -1, 1)
    return sign * 86400 * days.fillna(0) + np.where(days > 0, 1, sign) * (60 * (60 * hours.fillna(0) + minutes) + seconds)`;
