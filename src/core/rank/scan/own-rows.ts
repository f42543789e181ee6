import type { Checkpoint } from '../../base/checkpoint';
import { type Columns, createColumns } from '../../design/columns/columns';
import { splitTerms } from '../../design/columns/pieces';
import { fitsLimits } from '../../design/columns/width';
import { RowSet } from '../../design/rows/row-set';
import { isFactor, markGaps, type Variable } from '../../design/variable';
import type { VariableStore } from '../../design/variable-store';
import { indicesWhere } from '../../linalg/codes';
import { type Sparse, sum } from '../../linalg/vector';
import { spareRows } from '../near';
import { decideRank, type Rank } from '../rank';
import { relationParts } from '../relation';
import { type DependentSet, findDependentSets } from '../sets';

/** A dependent set of the file's columns, with the small design, on its own rows, that its relations refer to. */
export interface ScanFinding {
  design: Columns;
  set: DependentSet;
}

/** The rows where all the variables are present. */
export function rowsOfAll(store: VariableStore, variables: Variable[]): RowSet {
  const { rowCount } = store.table;
  const gappy = variables.filter(({ hasGaps }) => hasGaps);
  const hasGap = gappy.length ? markGaps(gappy, rowCount) : undefined;
  const rows = hasGap && indicesWhere(rowCount, (row) => !hasGap[row]);
  // The set of all rows is shared with models; the others would only crowd theirs out.
  return rows ? new RowSet(rows.length, rows) : store.rowSet([]);
}

/** Treatment coding with an intercept. */
export function designOn(
  store: VariableStore,
  variables: Variable[],
  rowSet = rowsOfAll(store, variables),
): Columns | undefined {
  const terms = variables.map((variable) => [rowSet.restrict(variable)]);
  const pieces = splitTerms(terms, true, 'treatment');
  if (rowSet.rowCount <= spareRows || !fitsLimits(pieces, 'treatment')) return undefined;
  return { rowSet, columns: createColumns(rowSet, pieces, 'treatment', () => 0), eliminateAbove: store.eliminateAbove };
}

/**
 * A relation on more rows would hold on these too. So a variable that has all its levels here, and is in no null
 * vector, is in no relation with the rest of the group.
 */
export function unrelated({ rowSet, columns }: Columns, { estimable }: Rank, group: Variable[]): Variable[] {
  const involved = new Set(
    columns.flatMap(({ piece }, column) => (estimable[column] ? [] : piece.variables.map(({ atom }) => atom))),
  );
  return group.filter(
    (variable) =>
      !involved.has(variable.atom) &&
      (!isFactor(variable) || rowSet.restrict(variable).levels.length === variable.levels.length),
  );
}

/** The dependency among all these variables, if it holds on every row that has them and enough rows bear it out. */
export function confirmOnOwnRows(
  store: VariableStore,
  variables: Variable[],
  checkpoint: Checkpoint,
): ScanFinding | undefined {
  const design = designOn(store, variables);
  if (!design) return undefined;
  const sources = variables.map(({ atom }) => atom.label);
  if (variables.length === 1 && isFactor(variables[0])) {
    const pieces = splitTerms([[design.rowSet.restrict(variables[0])]], true, 'one-hot');
    const columns = createColumns(design.rowSet, pieces, 'one-hot', () => 0);
    const relations = [{ indices: [0, 1], values: [-1, 1] }];
    const set: DependentSet = { cause: 'constant', variables: pieces[1].variables, sources, relations };
    return { design: { ...design, columns }, set };
  }
  const rank = decideRank(design, checkpoint);
  if (design.rowSet.rowCount < rank.rank + spareRows) return undefined;
  const set = findDependentSets(design, rank, checkpoint).find((found) => found.sources.length === sources.length);
  if (!set || (set.cause === 'constant') !== (variables.length === 1)) return undefined;
  const isWorthIt = set.cause === 'constant' || set.relations.some((relation) => isRecognizable(design, relation));
  return isWorthIt ? { design, set } : undefined;
}

/**
 * Whether more rows bear a relation out than it has weights. Only rows on which something departs from its usual
 * value count, so a level seen once or twice that lines up with another does not pass.
 */
function isRecognizable({ columns, rowSet }: Columns, relation: Sparse): boolean {
  const { parts } = relationParts(columns, relation);
  const unusual = new Uint8Array(rowSet.rowCount);
  for (const piece of new Set(parts.map((part) => part.piece))) {
    const { codes, values } = rowSet.block(piece.factors, piece.numbers);
    const cells = new Set(parts.filter((part) => part.piece === piece).map(({ cell }) => cell));
    const usual = values && majority(values);
    for (let row = 0; row < unusual.length; row++) {
      if (codes ? cells.has(codes[row]) : values?.[row] !== usual) unusual[row] = 1;
    }
  }
  return sum(unusual) > parts.length;
}

/** The value of most rows, if there is one (Boyer and Moore's vote). */
function majority(values: Float64Array): number {
  let leader = NaN;
  let lead = 0;
  for (const value of values) {
    if (lead === 0) leader = value;
    lead += value === leader ? 1 : -1;
  }
  return leader;
}
