import type { NumberColumn } from '../../table/column';
import { plainDate } from '../../table/grammar/dates';
import { plainDuration } from '../../table/grammar/durations';
import { plainNumber } from '../../table/grammar/numbers';
import { type Paragraph, pythonPattern } from '../literal';
import { isSimple, readerOf } from '../plan/source-plan';

/** The code that turns a series of cells into a column's numbers, or its dates. */
export function pythonValues(column: NumberColumn, cells: string): string {
  const rules = column.rewrites.map(({ pattern, replacement, ignoresCase }) => {
    const parts = [(ignoresCase ? '(?i)' : '') + pattern, replacement.replace(/\$(\d)/g, '\\g<$1>')];
    return `    (${parts.map(pythonPattern).join(', ')}),\n`;
  });
  const text = rules.length ? `rewrite(${cells}, [\n${rules.join('')}])` : cells;
  if (!isSimple(column)) return `${readerOf(column)}(${text})`;
  return column.type === 'date' ? `pd.to_datetime(${text}, format="%Y-%m-%d")` : `${text}.astype(float)`;
}

/** The functions that those columns call. */
export function pythonReaders(columns: NumberColumn[]): Paragraph[] {
  const readers = columns.map(readerOf);
  return [
    [columns.some(({ rewrites }) => rewrites.length > 0) && rewriteCells],
    [readers.includes('read_numbers') && readNumbers],
    [readers.includes('read_dates') && readDates],
    [readers.includes('read_seconds') && readSeconds],
  ];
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
