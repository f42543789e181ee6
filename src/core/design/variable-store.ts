import { memoizeRecent } from '../base/memoize';
import { findName } from '../base/names';
import { isRefusal, type Refusal } from '../base/notice';
import type { Atom, Scope } from '../formula/terms';
import { indicesWhere } from '../linalg/codes';
import { clusterOf, type Model } from '../model/model';
import type { Table } from '../table/table';
import { RowSet } from './row-set';
import { evaluate, markGaps, type NumberVariable, type Variable } from './variable';

/** A table, with the variables and rowSets that successive models on it share. */
export class VariableStore {
  private readonly variables = new Map<string, Variable>();
  private readonly rowSets = new Map<string, RowSet>();

  /** A factor with more than `eliminateAbove` columns is eliminated before the dense factorisation. */
  constructor(
    readonly table: Table,
    readonly eliminateAbove = 400,
  ) {}

  /** `.` leaves out identifiers, an index, and columns that serve as weights or clusters. */
  scope(model: Model): Scope {
    const { names, hasIndex } = this.table.layout;
    const busy = [model.weights, model.frequency, clusterOf(model)].map((name) =>
      name === undefined ? -1 : findName(names, name),
    );
    const dot = names.filter(
      (_, index) => this.table.columns[index].type !== 'text' && !busy.includes(index) && !(hasIndex && index === 0),
    );
    return { names, dot };
  }

  variable(atom: Atom, model: Model): Variable | Refusal {
    const variable = this.variables.get(atom.key) ?? evaluate(atom, this.table, model);
    if (isRefusal(variable)) return variable;
    return { ...memoizeRecent(this.variables, this.table.columns.length + 32, atom.key, () => variable), atom };
  }

  /** The rows in which every variable is present and no weight is zero. */
  rowSet(variables: Variable[], weights: NumberVariable[] = []): RowSet {
    const gappy = variables.filter(({ hasGaps }) => hasGaps);
    const zeroed = weights.filter(({ values }) => values.includes(0));
    const key = JSON.stringify([gappy, zeroed].map((group) => [...new Set(group.map(({ atom }) => atom.key))].sort()));
    return memoizeRecent(this.rowSets, 2, key, () => {
      const { rowCount } = this.table;
      if (gappy.length + zeroed.length === 0) return new RowSet(rowCount);
      const isLeftOut = markGaps(gappy, rowCount);
      for (const { values } of zeroed) values.forEach((weight, row) => (isLeftOut[row] |= +(weight === 0)));
      const rows = indicesWhere(rowCount, (row) => !isLeftOut[row]);
      return new RowSet(rows.length, rows);
    });
  }
}
