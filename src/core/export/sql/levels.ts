import { sqlCases } from '../../design/transforms/sql-spelling';
import type { SourceColumn } from '../plan/source-plan';
import { chained, type Dialect, lookUp, withoutPadding } from './dialect';

// From the text of cells to the levels of a category, in any dialect.

/** With merged levels under their new name, and `aliases` and decomposed accents under the level that they spell. */
export function sqlRecoded(
  cell: string,
  { merges, accented }: SourceColumn,
  dialect: Dialect,
  aliases: string[][] = [],
): string {
  const merged = new Map(merges);
  const spellings = [...aliases, ...accented.map((level) => [level.normalize('NFD'), level])];
  const pairs = [...merges, ...spellings.map(([text, level]) => [text, merged.get(level) ?? level])];
  return lookUp(
    cell,
    pairs.map((pair) => pair.map((text) => dialect.quote(text))),
    cell,
  );
}

/** The level of a one-hot group whose column is set. A row with a gap, or with several set, is a gap. */
export function sqlGroup({ group, merges }: SourceColumn, textOf: (name: string) => string, dialect: Dialect): string {
  const { members = [], levels = [], otherwise } = group ?? {};
  const merged = new Map(merges);
  const named = (level: string): string => dialect.quote(merged.get(level) ?? level);
  const flags = members.map((name) => {
    const cell = `LOWER(${withoutPadding(textOf(name), dialect)})`;
    return sqlCases([`${cell} IN ('1', 'true')`, '1'], [`${cell} IN ('0', 'false')`, '0']);
  });
  const chosen = sqlCases(...flags.map((flag, at) => [`${flag} = 1`, named(levels[at])]));
  return lookUp(chained(flags, ' + '), [['1', chosen], ...(otherwise === undefined ? [] : [['0', named(otherwise)]])]);
}
