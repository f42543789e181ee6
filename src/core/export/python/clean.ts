import { isNumeric } from '../../table/column';
import { blankLevel } from '../../table/to-categories';
import { argumentsOf, indent, type Paragraph, pythonList, pythonString } from '../literal';
import { groupsWithPoints, type SourceColumn } from '../plan/source-plan';
import { pythonColumn } from './data';
import { pythonReaders, pythonValues } from './values';

/** Defines `clean`. */
export function pythonCleaning(sources: SourceColumn[]): Paragraph[] {
  const hasAccents = sources.some(({ accented }) => accented.length > 0);
  const body = [
    `"""Turns the file's columns into what the model needs. What is clean already stays as it is."""`,
    'def text(name, missing=()):',
    '    values = cells.reindex(columns=[name])[name].astype(object).map(str, na_action="ignore").astype(object)',
    String.raw`    values = values.str.strip().str.strip("\u200b\u200e\u200f\ufeff ")` +
      (hasAccents ? '.str.normalize("NFC")' : ''),
    '    return values.mask(values.isin(["", *missing]))\n',
    'data = cells.copy()',
    ...sources.flatMap((source) => convert(source, sources)),
    'return data',
  ];
  return [
    ...pythonReaders(sources.map(({ column }) => column).filter(isNumeric)),
    [sources.some(({ group }) => group) && oneCategory],
    ['def clean(cells):', indent(body.filter(Boolean).join('\n'), 4)],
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
  const members = group && all.filter((each) => group.members.includes(each.column.name)).map((each) => each.name);
  const conversion = {
    text: '',
    date: '',
    number: '.astype(float)',
    logical: '.str.lower().map({"false": False, "true": True})',
  };
  const values = group
    ? `one_category(${argumentsOf(`data[${pythonList(members ?? [])}]`, pythonList(group.levels), group.otherwise && pythonString(group.otherwise))})`
    : text + conversion[holds];
  const pairs = merges.map(([from, into]) => `    ${pythonString(from)}: ${pythonString(into)},`);
  return [
    group ? `${own} = ${text} if ${name} in cells else ${values}` : `${own} = ${values}`,
    pairs.length > 0 && [`${own} = ${own}.replace({`, ...pairs, '})'].join('\n'),
    column.hasBlankLevel && `${own} = ${own}.mask(text(${name}).isna(), ${pythonString(blankLevel)})`,
  ];
}

const oneCategory = `def one_category(columns, levels, otherwise=np.nan):
    """The level whose column is set. A row with a gap, or with several set, is missing."""
    is_set = columns.map(lambda cell: {"0.0": 0, "1.0": 1, "false": 0, "true": 1}.get(str(cell).lower(), np.nan))
    codes = (is_set @ np.arange(1, len(levels) + 1)).where(is_set.sum(axis=1) <= 1)
    return codes.map(dict(enumerate([otherwise, *levels])))`;
