import { isNumeric } from '../../table/column';
import { pythonColumn, spellVariable } from '../arithmetic';
import { pythonList, pythonString, type Paragraph } from '../literal';
import type { DataPlan, FactorPlan, Source } from '../plan/data-plan';
import { pythonReaders, pythonValues } from './values';

/** Leaves `data`, the model's variables on the rows used. */
export function pythonData(plan: DataPlan): Paragraph[] {
  const { sources, derived, factors } = plan;
  return [
    ...pythonReaders(sources.map(({ column }) => column).filter(isNumeric)),
    [
      '# Types, and the texts that mean missing.',
      'data = pd.DataFrame(index=cells.index)',
      ...sources.flatMap(convert),
    ],
    derived.map(({ name, variable }) => `${pythonColumn(name)} = ${spellVariable(variable, 'python')}`),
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
  return [
    `${own} = ${pythonValues(column, text)}`,
    sentinels.length > 0 && `${own} = ${own}.replace(${pythonList(sentinels)}, np.nan)`,
  ];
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
