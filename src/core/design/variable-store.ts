import { memoize, memoizeRecent } from '../base/memoize';
import { isRefusal, type Refusal } from '../base/refusal';
import { columnAtom, type Atom } from '../formula/atom';
import type { Scope } from '../formula/scope';
import { indicesWhere } from '../linalg/codes';
import type { Model } from '../model/model';
import type { Table } from '../table/table';
import { evaluate } from './evaluate';
import { RowSet } from './row-set';
import { transforms } from './transforms/transforms';
import { markGaps, type NumberVariable, type Variable } from './variable';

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
    const variable = this.variables.get(atom.key) ?? evaluate(atom, { table: this.table, stored });
    if (isRefusal(variable)) return variable;
    return { ...memoizeRecent(this.variables, this.table.columns.length + 32, atom.key, () => variable), atom };
  }

  /** A variable on all rows, after it has learned from those of a row set only. */
  relearn(variable: Variable, { rows, relearned }: RowSet, stored: Model): Variable | Refusal {
    const { atom, lessons } = variable;
    if (!rows || lessons.size === 0) return variable;
    const again = memoize(relearned, atom.key, () => evaluate(atom, { table: this.table, stored, rows }));
    return isRefusal(again) ? again : { ...again, atom };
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
