import { type Atom, columnAtom, toAtom } from '../../formula/atom';
import { callOn, type Expression, mapChildren } from '../../formula/syntax';
import type { Term } from '../../formula/terms';
import { isMissing, isNumeric } from '../../table/column';
import { columnNamed, type Table } from '../../table/table';
import type { Roles } from '../roles';
import { isGap } from '../transforms/choices';
import { fill } from '../transforms/fill';
import { sourcesOf, type Variable } from '../variable';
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
