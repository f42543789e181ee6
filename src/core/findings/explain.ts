import { formatNumber, listOf, plural } from '../base/wording';
import { type Columns, labelOf, levelsOfCell } from '../design/columns/columns';
import { type Factor, isFactor, type Variable } from '../design/variable';
import { range } from '../linalg/vector';
import { type RelationPart, partLabel, relationParts, writeEquation } from '../rank/relation';
import type { DependentSet } from '../rank/sets';
import { cellCounts } from '../rank/structure';
import type { CrossTable } from '../report/dependency';
import { formatDate } from '../table/grammar/dates';
import { groupName, prefixOf } from '../table/one-hot/groups';

/** A dependent set in words. */
export interface Explanation {
  title: string;
  equation: string;
  /** What holds, and what that means. */
  statement: string;
  /** The variable that a person would do without. */
  spare?: Variable;
  /** Whether the relation ties some levels only, so that leaving out a whole column would lose information. */
  isAmongLevels?: boolean;
  crossTable?: CrossTable;
}

export function explain(design: Columns, set: DependentSet): Explanation {
  const { variables, relations } = set;
  const names = variables.map(({ atom }) => atom.label);
  const [first, second] = names;
  const shortest = relations
    .slice(0, 50)
    .map((relation) => relationParts(design.columns, relation))
    .reduce((a, b) => (b.parts.length < a.parts.length ? b : a));
  const { text: equation, subject } = writeEquation(shortest);
  const days = variables.some((variable) => !isFactor(variable) && variable.isDate)
    ? ', with dates as days since 1970-01-01'
    : '';
  const crossTable = tabulate(design, variables);
  const rows = plural(design.rowSet.rowCount, 'row');
  switch (set.cause) {
    case 'constant': {
      const value = valueAt(variables[0], 0);
      const statement = `${first} is ${value} in all ${rows}, so it adds nothing.`;
      return { title: `${first} is always ${value}`, equation: `${first} = ${value}`, statement, spare: variables[0] };
    }
    case 'empty-cell':
      return { ...explainEmptyCells(design, variables.filter(isFactor)), crossTable };
    case 'dummy-trap':
      return explainTrap(design, set);
    case 'one-hot-group': {
      const title = `${prefixOf(names) ? `${groupName(names)}: ${plural(names.length, 'column')}` : listOf(names, 3)} are one category`;
      const statement = `Exactly one of ${listOf(names, 4)} is set in each of the ${rows}, so they are the levels of one category, and sum to the intercept.`;
      return { title, equation: `${sumOf(names)} = 1`, statement, spare: variables[0] };
    }
    case 'equivalent': {
      const spare = variables.every(isFactor) ? variables[1] : (subject?.piece.variables[0] ?? variables[1]);
      if (!variables.some(isFactor)) {
        const statement = `${equation} in all ${rows}${days}, so the two columns carry the same information.`;
        return { title: equation, equation, statement, spare };
      }
      const pairs = examplePairs(variables[0], variables[1], '↔');
      const statement = `${first} and ${second} are the same information under other labels (${pairs}).`;
      return { title: `${second} relabels ${first}`, equation: pairs, statement, spare, crossTable };
    }
    case 'nested': {
      const title = `${first} determines ${second}`;
      const pairs = examplePairs(variables[0], variables[1], '→');
      const statement = `${title} in all ${rows} (${pairs}), so ${second} adds nothing to a model that has ${first}.`;
      return { title, equation: pairs, statement, spare: variables[1], crossTable };
    }
    case 'too-few-rows': {
      const title = `${plural(design.columns.length, 'column')} for ${rows}`;
      const statement = `The design has ${title}, and so few rows cannot tell more than ${plural(design.rowSet.rowCount, 'column')} apart, whatever they hold.`;
      return { title, equation: title, statement };
    }
    case 'combination':
      return {
        title: equation,
        equation,
        statement: stateCombination(design, set, shortest.parts, equation, rows + days),
        spare: subject?.piece.variables[0],
        isAmongLevels: shortest.parts.every(isIndicator),
        crossTable,
      };
  }
}

function isIndicator({ piece }: RelationPart): boolean {
  return piece.numbers.length === 0;
}

function stateCombination(
  design: Columns,
  { relations, variables }: DependentSet,
  parts: RelationPart[],
  equation: string,
  rows: string,
): string {
  const more =
    relations.length > 1
      ? ` ${plural(relations.length - 1, 'more such relation holds', 'more such relations hold')} among ${listOf(variables.map(({ atom }) => atom.label))}.`
      : '';
  const [first, second] = parts.slice(0, 2).map(partLabel);
  if (parts.length === 2 && parts.every(isIndicator) && equation === `${second} = ${first}`) {
    const count = cellCounts(design, parts[0].piece.factors)[parts[0].cell];
    return `${second} and ${first} mark exactly the same ${count === 1 ? 'row' : plural(count, 'row')}, so their effects cannot be told apart.${more}`;
  }
  const level = parts.find(isIndicator);
  const key = level ? `, where a level such as ${partLabel(level)} counts 1 in its rows and 0 elsewhere` : '';
  return `${equation} in all ${rows}${key}. Any one of them follows from the rest, so their effects cannot be told apart.${more}`;
}

function explainEmptyCells(design: Columns, factors: Factor[]): Omit<Explanation, 'spare'> {
  const counts = cellCounts(design, factors);
  const empty = range(counts.length).filter((cell) => counts[cell] === 0);
  const cells = empty.slice(0, 4).map((cell) => {
    const [level, ...others] = levelsOfCell(factors, cell).map((name, at) => levelInWords(factors[at], name));
    return `no ${level} on ${others.join(' with ')}`;
  });
  const equation = listOf(cells, 4, empty.length);
  const statement = `${labelOf(factors)} has ${plural(empty.length, 'combination')} without rows (${equation}), and the data say nothing about what never occurs.`;
  return { title: `${labelOf(factors)}: ${listOf(cells, 1, empty.length)}`, equation, statement };
}

/** A level that is a number says nothing without its factor's name. */
export function levelInWords({ atom }: Factor, level: string): string {
  return /^[-\d.]+$/.test(level) ? `${atom.label} ${level}` : level;
}

function explainTrap({ columns }: Columns, { relations }: DependentSet): Explanation {
  const { indices, values } = relations[0];
  const [low, high] = [-1, 1].map((sign) =>
    indices.filter((_, at) => values[at] === sign).map((index) => columns[index]),
  );
  const equation = [high, low].map((side) => sumOf(side.map(({ name }) => name))).join(' = ');
  const term = labelOf(high[0].piece.variables);
  const whole = low.length === 1 ? low[0].name : `the same as ${labelOf(low[0].piece.variables)}'s`;
  const title = `${term}: ${plural(high.length, high[0].piece.numbers.length ? 'column' : 'indicator')} sum to ${whole}`;
  const statement = `Every level of ${term} is kept, and on each row they sum to ${whole} (the dummy trap).`;
  return { title, equation, statement };
}

function sumOf(names: string[]): string {
  return (names.length > 4 ? [names[0], names[1], '…', names.at(-1)] : names).join(' + ');
}

function valueAt(variable: Variable, row: number): string {
  if (isFactor(variable)) return variable.levels[variable.codes[row]];
  return variable.isDate ? formatDate(variable.values[row]) : formatNumber(variable.values[row], 10);
}

/** A few values of one variable with the value of the other that goes with each. */
function examplePairs(from: Variable, to: Variable, arrow: string): string {
  const examples = new Map<string, number>();
  const order = isFactor(from) ? from.codes : from.values;
  const rowCount = Math.min(5000, order.length);
  for (let row = 0; row < rowCount && examples.size < 4; row++)
    if (!examples.has(valueAt(to, row))) examples.set(valueAt(to, row), row);
  const pairs = [...examples]
    .sort(([, a], [, b]) => order[a] - order[b])
    .map(([value, row]) => `${valueAt(from, row)} ${arrow} ${value}`);
  const hasMore = pairs.length > 3 || (isFactor(from) && from.levels.length > pairs.length);
  return pairs.slice(0, 3).join(', ') + (hasMore ? ', …' : '');
}

const mostRows = 10;
const mostColumns = 6;

function tabulate({ rowSet }: Columns, variables: Variable[]): CrossTable | undefined {
  if (variables.length !== 2 || !variables.every(isFactor)) return undefined;
  const [a, b] = variables[0].levels.length >= variables[1].levels.length ? variables : [variables[1], variables[0]];
  const rows = a.levels.slice(0, mostRows);
  const columns = b.levels.slice(0, mostColumns);
  const counts = rows.map(() => columns.map(() => 0));
  for (let row = 0; row < rowSet.rowCount; row++)
    if (a.codes[row] < mostRows && b.codes[row] < mostColumns) counts[a.codes[row]][b.codes[row]]++;
  const isCut = a.levels.length > mostRows || b.levels.length > mostColumns;
  return { names: [a.atom.label, b.atom.label], rows, columns, counts, isCut };
}
