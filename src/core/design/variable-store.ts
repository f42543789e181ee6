import { memoize, memoizeRecent } from '../base/memoize';
import { isRefusal, type Refusal } from '../base/refusal';
import { type Atom, columnAtom, identityOf } from '../formula/atom';
import type { Scope } from '../formula/scope';
import { indicesWhere } from '../linalg/codes';
import type { Model } from '../model/model';
import type { Table } from '../table/table';
import { evaluate } from './evaluate';
import { noFilter } from './rows/row-filter';
import { RowSet } from './rows/row-set';
import { transforms } from './transforms/transforms';
import { isPresent, markGaps, type NumberVariable, type Variable } from './variable';

/** A table, with the variables and sets of rows that successive models on it share. */
export class VariableStore {
  private readonly variables = new Map<string, Variable>();
  private readonly rowSets = new Map<string, RowSet>();

  /** A factor with more than `eliminateAbove` columns is eliminated before the dense factorisation. */
  constructor(
    readonly table: Table,
    readonly eliminateAbove = 400,
  ) {}

  /** `.` has a collapsed group in the place of its members. It leaves out identifiers, an index, and the `busy` columns, which serve as weights or clusters. */
  scope(busy: string[] = []): Scope {
    const { names, columns, groups, layout } = this.table;
    const groupOf = new Map(groups.flatMap((group) => group.columns.map((member) => [member, group.name])));
    const offered = layout.names.filter(
      (_, index) => columns[index].type !== 'text' && !(layout.hasIndex && index === 0),
    );
    const dot = [...new Set(offered.map((name) => groupOf.get(name) ?? name))].filter((name) => !busy.includes(name));
    return { names, dot, functions: transforms };
  }

  column(name: string): Variable {
    return this.variable(columnAtom(name), { version: 1 }) as Variable;
  }

  /** An atom on all rows, which are also those that it learns from. */
  variable(atom: Atom, stored: Model): Variable | Refusal {
    const variable = this.variables.get(identityOf(atom)) ?? evaluate(atom, { table: this.table, stored });
    if (isRefusal(variable)) return variable;
    return { ...memoizeRecent(this.variables, this.table.columns.length + 32, identityOf(atom), () => variable), atom };
  }

  /** A variable on all rows, after it has learned from those of a row set only. */
  relearn(variable: Variable, rowSet: RowSet, stored: Model, frequencies?: Float64Array): Variable | Refusal {
    const { rows, relearned } = rowSet;
    const { atom, lessons } = variable;
    if ((!rows && !frequencies) || lessons.size === 0) return variable;
    const again = memoize(relearned, identityOf(atom), () => {
      const found = evaluate(atom, { table: this.table, stored, rows, frequencies });
      // As with log(x - mean(x)), the rows that it can use may follow from what it learns. Then the first lesson stands.
      const losesRows = (other: Variable): boolean =>
        (rows ?? this.table.lines.map((_, row) => row)).some(
          (row) => isPresent(variable, row) && !isPresent(other, row),
        );
      return !isRefusal(found) && found.hasGaps && losesRows(found) ? variable : found;
    });
    return isRefusal(again) ? again : { ...again, atom };
  }

  /** The rows that the filter keeps, in which every variable is present and no weight is zero. */
  rowSet(variables: Variable[], weights: NumberVariable[] = [], filter = noFilter, frequency?: Variable): RowSet {
    const gappy = variables.filter(({ hasGaps }) => hasGaps);
    const zeroed = weights.filter(({ values }) => values.includes(0));
    const keys = [gappy, zeroed].map((group) => [...new Set(group.map(({ atom }) => identityOf(atom)))].sort());
    // Frequencies count in what is learned, and a row set keeps that.
    const key = JSON.stringify([keys, filter.key, frequency?.atom.key]);
    return memoizeRecent(this.rowSets, 2, key, () => {
      const { rowCount } = this.table;
      if (gappy.length + zeroed.length + filter.count === 0) return new RowSet(rowCount);
      const isLeftOut = markGaps(gappy, rowCount);
      for (const { values } of zeroed) values.forEach((weight, row) => (isLeftOut[row] |= +(weight === 0)));
      const rows = indicesWhere(rowCount, (row) => !isLeftOut[row] && !filter.isFiltered?.[row]);
      return new RowSet(rows.length, rows, key);
    });
  }
}
