import { type Atom, columnAtom, toAtom } from '../../formula/atom';
import { callOn, type Expression, mapChildren } from '../../formula/syntax';
import type { Term } from '../../formula/terms';
import { indicesWhere } from '../../linalg/codes';
import { largest } from '../../linalg/vector';
import { type CategoryColumn, cellOf, columnOn, isMissing, isNumeric } from '../../table/column';
import { columnNamed, type Table } from '../../table/table';
import type { Design } from '../design';
import type { Roles } from '../roles';
import { isGap } from '../transforms/choices';
import { fill } from '../transforms/fill';
import { quantilesOf } from '../transforms/sample';
import { sourcesOf, type Variable } from '../variable';
import { filled } from './made-up-rows';
import type { RowSet } from './row-set';

// `--missing fill`: a missing number gets the median of the rows used, and an indicator.

/** The atom with fill() around each column of numbers that has gaps. It keeps its key and its name. */
export function filledAtom(table: Table, atom: Atom): Atom {
  const filled = (expression: Expression): Expression => {
    if (expression.kind === 'call' && [isGap.name, fill.name].includes(expression.name)) return expression;
    if (expression.kind !== 'column') return mapChildren(expression, filled);
    const column = columnNamed(table, expression.name);
    return isNumeric(column) && column.missing > 0 ? callOn(fill.name, expression) : expression;
  };
  return { ...atom, expression: filled(atom.expression), isFilled: true };
}

/** The indicators that some predictors call for: of each column that is filled in a row used. */
export function indicatorAtoms(table: Table, predictors: Variable[], { rows }: RowSet): Atom[] {
  const needed = sourcesOf(predictors.filter(({ atom }) => atom.isFilled)).filter((name) => {
    const column = columnNamed(table, name);
    return isNumeric(column) && (rows?.some((row) => isMissing(column, row)) ?? column.missing > 0);
  });
  return needed
    .map((name) => ({ ...toAtom(callOn(isGap.name, columnAtom(name).expression)), marksFill: true as const }))
    .filter(({ key }) => !predictors.some(({ atom }) => atom.key === key));
}

export function withIndicators(terms: Term[], { predictors }: Roles): Term[] {
  return [...terms, ...predictors.flatMap(({ atom }) => (atom.marksFill ? [[atom]] : []))].sort(
    (a, b) => a.length - b.length,
  );
}

/** New rows with the median or the commonest level of training in the gaps of columns that had none there. */
export function withUsualCells({ store, rowSet, roles, model }: Design, table: Table): Table {
  if (model.stored.missing !== 'fill') return table;
  const inputs = sourcesOf([...roles.predictors, ...roles.absorbed]);
  const columns = table.columns.map((column) => {
    if (!inputs.includes(column.name) || !indicesWhere(table.rowCount, (row) => isMissing(column, row), 1).length)
      return column;
    const whole = columnNamed(store.table, column.name);
    const own = rowSet.rows ? columnOn(whole, rowSet.rows) : whole;
    if (indicesWhere(rowSet.rowCount, (row) => isMissing(own, row), 1).length) return column;
    if (isNumeric(own)) {
      const [median] = quantilesOf({ values: own.values, frequencies: roles.frequency?.values }, [0.5]);
      return filled(column, table.rowCount, (row) => (isMissing(column, row) ? median : Number(cellOf(column, row))));
    }
    const { levels, codes } = column as CategoryColumn;
    const usual = own.levels[own.counts.indexOf(largest(own.counts))];
    const all = [...new Set([...levels, usual])];
    return filled({ ...(column as CategoryColumn), levels: all }, table.rowCount, (row) =>
      codes[row] < levels.length ? codes[row] : all.indexOf(usual),
    );
  });
  return { ...table, columns };
}
