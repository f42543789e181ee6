import { type Variable, wholeKey } from '../design/variable';
import { areOpposites, namedGroups } from '../table/one-hot/groups';
import { asIndicator, coverOf, type Indicator } from '../table/one-hot/indicators';

function indicatorsOf(variables: Variable[]): Indicator[] {
  return variables.flatMap((variable) =>
    variable.atom.expression.kind === 'column' && wholeKey(variable) === variable.atom.key
      ? (asIndicator(variable.atom.label, variable) ?? [])
      : [],
  );
}

/** The groups with a common prefix among some variables on the same rows, of which every row has exactly one set. */
export function groupsAmong(variables: Variable[], rowCount: number): Variable[][] {
  const byName = new Map(variables.map((variable) => [variable.atom.label, variable]));
  return namedGroups(indicatorsOf(variables), rowCount)
    .filter(({ other }) => !other)
    .map(({ columns }) => columns.map((name) => byName.get(name) as Variable));
}

/** Whether they are columns of 0 and 1, of which each row has exactly one set. */
export function isOneHot(variables: Variable[], rowCount: number): boolean {
  const indicators = indicatorsOf(variables);
  return (
    variables.length > 1 &&
    indicators.length === variables.length &&
    coverOf(indicators, rowCount) === rowCount &&
    !areOpposites(indicators)
  );
}
