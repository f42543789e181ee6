import { isNumeric } from '../../table/column';
import { pythonArithmetic, pythonColumn } from '../arithmetic';
import { argumentsOf, pythonList, pythonString, type Paragraph } from '../literal';
import { isFormatted, namedZones, unitPattern, type DataPlan, type FactorPlan, type Source } from '../plan/data-plan';

/** Leaves `data`, the model's variables on the rows used. */
export function pythonData(plan: DataPlan): Paragraph[] {
  const { sources, derived, factors } = plan;
  return [
    [sources.some(isFormatted) && readNumbers],
    [sources.some(({ column }) => column.type === 'date') && readDate],
    [
      '# Types, and the texts that mean missing.',
      'data = pd.DataFrame(index=cells.index)',
      ...sources.flatMap(convert),
    ],
    derived.map(({ name, expression }) => `${pythonColumn(name)} = ${pythonArithmetic(expression)}`),
    [
      '# The rows used.',
      plan.mayBeInfinite && 'data = data.replace([np.inf, -np.inf], np.nan)',
      `data = data.dropna(subset=${pythonList(plan.required)})`,
      ...plan.positive.map((name) => `data = data.loc[${pythonColumn(name)} > 0].copy()`),
      `assert len(data) == ${plan.rowCount}, f"Fullrank used ${plan.rowCount} rows, not {len(data)}"`,
    ],
    factors.length === 0
      ? []
      : [
          '# Levels, in order.',
          ...factors.flatMap(setLevels),
          'assert data.select_dtypes("category").notna().all(axis=None), "A level is not listed"',
        ],
  ];
}

function convert(source: Source): Paragraph {
  const { column, missing, sentinels, merges, accented } = source;
  const own = pythonColumn(column.name);
  const cells = `cells[${pythonString(column.name)}]${accented.length ? '.str.normalize("NFC")' : ''}`;
  const tokens = missing.filter((token) => token !== '');
  const text = tokens.length ? `${cells}.replace(${pythonList(tokens)}, np.nan)` : cells;
  if (!isNumeric(column)) {
    const pairs = merges.flatMap(({ into, levels }) =>
      levels.map((level) => `    ${pythonString(level)}: ${pythonString(into)},`),
    );
    return [`${own} = ${text}`, pairs.length > 0 && [`${own} = ${own}.replace({`, ...pairs, '})'].join('\n')];
  }
  const units = unitPattern(column);
  let value = `${text}${column.decimal === ',' ? '.str.replace(",", ".")' : ''}.astype(float)`;
  if (column.type === 'date') value = `${text}.fillna("").apply(read_date, order="${column.dateOrder}")`;
  else if (isFormatted(source))
    value = `read_numbers(${argumentsOf(text, `decimal="${column.decimal}"`, units && `units=${pythonString(units)}`)})`;
  return [`${own} = ${value}`, sentinels.length > 0 && `${own} = ${own}.replace(${pythonList(sentinels)}, np.nan)`];
}

function setLevels({ name, levels, isNumeric, missingLevel }: FactorPlan): Paragraph {
  const own = pythonColumn(name);
  const gaps = missingLevel !== undefined && pythonString(missingLevel);
  if (isNumeric) {
    return [
      `${own} = pd.Categorical(${own}).rename_categories(${pythonList(levels)})`,
      gaps && `${own} = ${own}.cat.add_categories(${gaps}).fillna(${gaps})`,
    ];
  }
  const all = missingLevel === undefined ? levels : [...levels, missingLevel];
  return [`${own} = pd.Categorical(${own}${gaps ? `.fillna(${gaps})` : ''}, ${pythonList(all)})`];
}

const readNumbers = String.raw`def read_numbers(text, decimal, units=None):
    """Reads numbers such as $1,941.50, 12% and (300). Anything else is missing."""
    if units:
        text = text.str.replace(units, "", regex=True).str.strip()
    text = text.str.replace(r"^\((.*)\)$", r"-\1", regex=True).str.replace("[\u2212\u2013]", "-", regex=True)
    thousands = "[" + ("," if decimal == "." else ".") + "'\u2019 \u00a0\u2009\u202f]"
    text = text.str.replace(rf"(?<=\d){thousands}(?=(\d\d,)*\d{{3}}(?!\d))", "", regex=True)
    is_number = text.str.fullmatch(rf"[-+]?\s*(\d+[{decimal}]?\d*|[{decimal}]\d+)([eE][-+]?\d+)?\s*", na=False)
    return text.where(is_number).str.replace(r"\s", "", regex=True).str.replace(",", ".").astype(float)`;

const readDate = String.raw`def read_date(text, order):
    """Days since 1970-01-01 UTC. The order of day, month and year settles what the text leaves open."""
    text = re.sub(r"^(\d\d?)([a-z]{3})(?=\d\d)", r"\1 \2 ", text.lower())
    text = re.sub(r" \([a-z ]+\)$", "", text)
    zones = {${namedZones.map(([name, offset]) => `"${name}": "${offset}"`).join(', ')}}
    text = re.sub(r"[a-z]+$", lambda word: zones.get(word[0], word[0]), text)
    match = re.fullmatch(
        r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
        r"(\d+|[a-z]{3,})(?:st|nd|rd|th)?[-/. ]+(\d+|[a-z]{3,})(?:st|nd|rd|th)?[-/., ]+(\d+)"
        r"(?:[t, ]+(\d+):(\d\d)(?::([\d.,]+))? *([ap]m)? *(?:z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?)?",
        text,
    )
    if not match:
        return np.nan
    *parts, hour, minute, second, half, sign, zone_hour, zone_minute = match.groups("0")
    if parts[0].isalpha():
        order = "mdy"
    elif len(parts[0]) == 4:
        order = "ymd"
    elif (order == "mdy" and parts[1].isalpha()) or (order == "ymd" and len(parts[2]) == 4):
        order = "dmy"
    year, month, day = (parts[order.index(part)] for part in "ymd")
    layout = ("%Y" if len(year) == 4 else "%y") + (" %b" if month.isalpha() else " %m") + " %d"
    try:
        date = datetime.strptime(f"{year} {month[:3]} {day}", layout)
    except ValueError:
        return np.nan
    hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "pm")
    zone = (60 * int(zone_hour) + int(zone_minute)) * (-1 if sign == "-" else 1)
    seconds = 60 * (60 * hours + int(minute) - zone) + float(second.replace(",", "."))
    return (date - datetime(1970, 1, 1)).days + seconds / 86400`;
