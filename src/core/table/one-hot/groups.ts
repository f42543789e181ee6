import { memoize } from '../../base/memoize';
import type { Group } from '../../model/model';
import type { Table } from '../table';
import { asIndicator, coverOf, type Indicator } from './indicators';

// Columns that get_dummies or its like has made of one category.

/** Flags start so, each with a question of its own. Two that never meet are not levels for that. */
const askingPrefix = /^(is|has|was|had|did|can|in|on|no|not|with|uses?|flag)[=_.]$/i;

const separators = ['=', '_', '.'];

/** What the names have in common, up to and with a separator. */
export function prefixOf(names: string[]): string {
  const common = commonStart(names);
  const separator = separators.find((each) => common.includes(each, 1));
  return separator ? common.slice(0, common.lastIndexOf(separator) + 1) : '';
}

/** R's model.matrix puts nothing between a column's name and its level. */
function stemOf(names: string[]): string {
  const common = commonStart(names);
  return prefixOf(names) || (common.length >= 3 ? common : '');
}

function commonStart(names: string[]): string {
  const [first] = names;
  let length = 0;
  while (names.every((name) => length + 1 < name.length && name[length] === first[length])) length++;
  return first.slice(0, length);
}

export function groupName(names: string[]): string {
  const stem = stemOf(names);
  return (askingPrefix.test(stem) ? '' : stem).replace(/[=_.]+$/, '') || `${names[0]}_to_${names.at(-1)}`;
}

export function levelNames(names: string[], members = names): string[] {
  const { length } = stemOf(names);
  return members.map((name) => name.slice(length));
}

/** The groups with a common prefix of which no row has two set. `rowsOf` counts the rows without a gap in some of them. */
export function namedGroups(
  indicators: Indicator[],
  rowCount: number,
  rowsOf: (members: Indicator[]) => number = () => rowCount,
): Group[] {
  const asGroup = (members: Indicator[]): Group[] => {
    const cover = members.length > 1 ? coverOf(members, rowCount) : -1;
    const columns = members.map(({ name }) => name);
    const isPartial = cover < rowsOf(members);
    if (cover <= 0 || (isPartial && askingPrefix.test(prefixOf(columns)))) return [];
    return [{ name: groupName(columns), columns, ...(isPartial && { other: true }) }];
  };
  /** All the `members` share their first `length` characters. */
  const search = (members: Indicator[], length: number): Group[] => {
    const together = (some: Indicator[]): Group[] => (length > 0 ? asGroup(some) : []);
    const whole = together(members);
    if (whole.length > 0) return whole;
    const branches = new Map<string, Indicator[]>();
    for (const member of members) {
      const [start] = /^.+?[=_.](?=.)/s.exec(member.name.slice(length)) ?? [];
      if (start) memoize(branches, start, () => []).push(member);
    }
    const inner = [...branches].flatMap(([start, some]) =>
      some.length > 1 ? search(some, length + start.length) : [],
    );
    // Heating_QC_Ex and its like leave Heating_Wall, and perhaps Heating_Gas_A and Heating_Gas_W with it.
    for (const taken of [inner.filter(({ other }) => !other), inner]) {
      const used = new Set(taken.flatMap(({ columns }) => columns));
      const rest = together(members.filter(({ name }) => !used.has(name)));
      if (rest.length > 0) return [...taken, ...rest];
    }
    return inner;
  };
  return search(indicators, 0);
}

/** Neighbours without a common prefix, of which every row has exactly one set. */
function unnamedGroups(run: Indicator[], rowCount: number): Group[] {
  const groups: Group[] = [];
  for (let first = 0; first + 1 < run.length; first++) {
    let last = first;
    let count = run[first].rows().length;
    while (count < rowCount && last + 1 < run.length) count += run[++last].rows().length;
    const members = run.slice(first, last + 1);
    if (last === first || count !== rowCount || coverOf(members, rowCount) < 0 || areOpposites(members)) continue;
    groups.push({ name: groupName(members.map(({ name }) => name)), columns: members.map(({ name }) => name) });
    first = last;
  }
  return groups;
}

/** The groups among a table's columns that are not yet read as one, in the order of the file, each under a free name. */
export function findGroups({ columns, names, rowCount, groups: known }: Table): Group[] {
  const taken = new Set(known.flatMap((group) => group.columns));
  const indicators = columns.flatMap((column) =>
    taken.has(column.name) ? [] : (asIndicator(column.name, column) ?? []),
  );
  const places = new Map(names.map((name, index) => [name, index]));
  const placeOf = (name: string): number => places.get(name) as number;
  const named = namedGroups(
    indicators,
    rowCount,
    (members) => rowCount - Math.max(...members.map(({ name }) => columns[placeOf(name)].missing)),
  );
  const grouped = new Set(named.flatMap((group) => group.columns));
  const others = indicators.filter(({ name }) => !grouped.has(name));
  return [...named, ...unnamedGroups(others, rowCount)]
    .sort((a, b) => placeOf(a.columns[0]) - placeOf(b.columns[0]))
    .reduce<Group[]>((all, group) => [...all, withFreeName(group, [...names, ...all.map(({ name }) => name)])], []);
}

export function withFreeName(group: Group, taken: string[]): Group {
  return taken.includes(group.name) ? withFreeName({ ...group, name: `${group.name}_` }, taken) : group;
}

/** As `survived` and `alive_no`: one is a level of some other column, so the two only say the same. */
export function areOpposites(members: Indicator[]): boolean {
  const names = members.map(({ name }) => name);
  return (
    names.length === 2 && !prefixOf(names) && names.some((name) => /[=_.](yes|no|y|n|true|false|0|1)$/i.test(name))
  );
}
