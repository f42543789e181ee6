import type { Sql } from '../../design/transforms/spelling';
import { isNumeric } from '../../table/column';
import { plainDate } from '../../table/grammar/dates';
import { plainNumber } from '../../table/grammar/numbers';
import { blankLevel } from '../../table/to-categories';
import { argumentsOf, indent, type Paragraph, pythonList, pythonPattern, pythonString } from '../literal';
import type { ScriptPlan } from '../plan/script-plan';
import type { SourceColumn } from '../plan/source-plan';
import { sqlGroup, sqlRecoded } from '../sql/cells';
import { sparkSql } from '../sql/dialect';
import type { SqlScope } from '../sql/operand';

const reservedNames = ['features', 'label', 'weight', 'offset', 'prediction', 'probability', 'rawprediction'];

/** Names that Spark takes as they are: plain, and distinct whatever their case. */
export class SparkNames {
  private readonly taken = new Set(reservedNames);

  after(label: string): string {
    const stem = label
      .replace(/\W+/g, '_')
      .replace(/^_|_$/g, '')
      .slice(0, 40)
      .replace(/^(?![A-Za-z])/, 'v');
    let name = stem;
    for (let count = 2; this.taken.has(name.toLowerCase()); count++) name = `${stem}_${count}`;
    this.taken.add(name.toLowerCase());
    return name;
  }
}

/** Leaves `data`, with the file's columns that the model reads, as numbers, days or levels. */
export function sparkColumns({ data: { sources }, design }: ScriptPlan): { steps: Paragraph[]; scope: SqlScope } {
  const written = sources.filter(({ group }) => !group);
  const sparkNames = new SparkNames();
  const names = new Map(written.map(({ column }) => [column.name, sparkNames.after(column.name)]));
  const nameOf = (name: string): string => sparkSql.name(names.get(name) ?? name);
  const types = new Set(written.map(({ column }) => column.type));
  const columns = written.map(
    (source) =>
      `${read(source, design.store.table.layout.names.indexOf(source.column.name))}.alias("${names.get(source.column.name)}")`,
  );
  const column = (name: string): Sql => {
    const source = sources.find((each) => each.column.name === name) as SourceColumn;
    if (source.group)
      return { text: sqlGroup(source, (member) => `STRING(${nameOf(member)})`, sparkSql), kind: 'text' };
    const text = nameOf(name);
    if (!isNumeric(source.column)) return { text: sqlRecoded(text, source, sparkSql), kind: 'text' };
    if (source.column.type !== 'date') return { text, kind: 'number' };
    const date = `DATE_FROM_UNIX_DATE(INT(FLOOR(${text})))`;
    const hour = `FLOOR(ROUND((${text} - FLOOR(${text})) * 864e5) / 36e5)`;
    return {
      text,
      kind: 'number',
      calendar: (part) => (part === 'hour' ? hour : `DOUBLE(${part.toUpperCase()}(${date}))`),
    };
  };
  const select = `data = cells.select(\n${indent(columns.join(',\n'), 4)}\n)`;
  const steps = [readText, types.has('number') && readNumber, types.has('date') && readDays, select];
  return { steps, scope: { dialect: sparkSql, design, column } };
}

function read({ column }: SourceColumn, position: number): string {
  if (!isNumeric(column))
    return `text(${argumentsOf(String(position), `missing=${pythonList(column.meansMissing)}`, column.hasBlankLevel && `blank=${pythonString(blankLevel)}`)})`;
  const rules = column.rewrites.map(
    ({ pattern, replacement, ignoresCase }) =>
      `    (${pythonPattern((ignoresCase ? '(?i)' : '') + pattern)}, ${pythonString(replacement)}),\n`,
  );
  // Any other text that means missing is no number or date anyway.
  const missing = column.meansMissing.filter((text) => /^\d{4}\D|\d\D\d.*\d$/.test(text));
  const text = `text(${argumentsOf(String(position), missing.length > 0 && `missing=${pythonList(missing)}`, rules.length > 0 && `rules=[\n${rules.join('')}]`)})`;
  const sentinels = column.sentinels.filter(Number.isFinite);
  return column.type === 'date'
    ? `days(${text})`
    : `number(${argumentsOf(text, sentinels.length > 0 && `missing=${pythonList(sentinels)}`)})`;
}

const readText = String.raw`def text(position, missing=(), blank=None, rules=()):
    space = r"[\s\h\u200b\u200e\u200f\ufeff]+"
    value = F.regexp_replace(F.coalesce(cell(position), F.lit("")), f"^{space}|{space}$", "")
    value = F.when(value == "", F.lit(blank)).when(~value.isin(*missing), value)
    for pattern, replacement in rules:
        value = F.regexp_replace(value, pattern, replacement)
    return value`;

const readNumber = `def number(value, missing=()):
    """Anything but a plain number is missing."""
    value = F.when(value.rlike(${pythonPattern(plainNumber.source)}), value).cast("double")
    return F.when(~value.isin(*missing), value) if missing else value`;

const readDays = `def days(value):
    """Days since 1970-01-01 in UTC. Anything but a plain date is missing."""
    part = lambda group: F.regexp_extract(value, ${pythonPattern(plainDate.source)}, group)
    date = F.concat_ws("-", part(1), part(2), part(3)).try_cast("date")
    hour, minute, second, zone_hour, zone_minute = (F.concat(F.lit("0"), part(i)).cast("double") for i in (4, 5, 6, 8, 9))
    zone = (60 * zone_hour + zone_minute) * F.when(part(7) == "-", -1).otherwise(1)
    return F.unix_date(date) + (60 * (60 * hour + minute - zone) + second) / 86400`;
