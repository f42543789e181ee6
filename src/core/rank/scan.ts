import type { Checkpoint } from '../base/checkpoint';
import { checkWidth, createColumns, type Columns } from '../design/columns';
import { splitTerms } from '../design/pieces';
import { RowSet } from '../design/row-set';
import { isFactor, markGaps, type Variable } from '../design/variable';
import type { VariableStore } from '../design/variable-store';
import { indicesWhere } from '../linalg/codes';
import { findNearRelations, type NearRelation } from './near';
import { isConstant, relatedPairs, type Pair } from './pairs';
import { decideRank, type Rank } from './rank';
import { isRecognizable } from './recognizable';
import { narrowest, searchGroups, spareRows } from './search-groups';
import { findDependentSets, type DependentSet } from './sets';

/** A dependent set of the file's columns, with the small design, on its own rows, that its relations refer to. */
export interface ScanFinding {
  design: Columns;
  set: DependentSet;
}

export interface Scan {
  findings: ScanFinding[];
  near: { design: Columns; relation: NearRelation }[];
  skipped: string[];
}

/** Finds the exact dependencies among a file's columns, each on every row where its own columns are present. */
export function scanTable(store: VariableStore, mostColumns: number, checkpoint: Checkpoint): Scan {
  const all = store.scope().dot.map((name) => store.column(name));
  const affordable = new Set(narrowest(all.filter(isFittable), (width) => width <= mostColumns));
  const scan: Scan = {
    findings: [],
    near: [],
    skipped: all.filter((variable) => !affordable.has(variable)).map(({ atom }) => atom.label),
  };
  const confirm = (variables: Variable[]): boolean => {
    const finding = confirmOnOwnRows(store, variables, checkpoint);
    if (finding) scan.findings.push(finding);
    return !!finding;
  };

  const candidates = all.filter((variable) => affordable.has(variable));
  const constants = candidates.filter(isConstant);
  for (const variable of constants) confirm([variable]);
  const varying = candidates.filter((variable) => !constants.includes(variable));
  const determined = reportPairs(
    relatedPairs(varying, () => checkpoint('Scanning')),
    confirm,
  );

  const seen = new Set<string>();
  const cleared = new Set<Variable>();
  const searchable = varying.filter((variable) => !determined.has(variable));
  let searched = 0;
  for (const variables of searchGroups(searchable, store.table.rowCount, cleared)) {
    const design = designOn(store, variables);
    if (!design) continue;
    const rank = decideRank(design, checkpoint);
    if (searched === 1) for (const variable of unrelated(design, rank, variables, searchable)) cleared.add(variable);
    for (const { sources, cause } of findDependentSets(design, rank, checkpoint)) {
      const key = JSON.stringify([...sources].sort());
      if (cause !== 'combination' || seen.has(key)) continue;
      seen.add(key);
      confirm(varying.filter(({ atom }) => sources.includes(atom.label)));
    }
    // The first two groups are the broadest. Among few rows, columns would be nearly dependent by chance.
    if (++searched > 2 || (design.rowSet.rows && design.rowSet.rowCount < 4 * rank.rank)) continue;
    for (const relation of findNearRelations(design, rank, checkpoint)) {
      const isKnown = scan.near.some((known) =>
        known.relation.sources.every((name) => relation.sources.includes(name)),
      );
      if (!isKnown) scan.near.push({ design, relation });
    }
  }
  return scan;
}

/**
 * A relation on more rows would hold on these too. So a variable that has all its levels here, and is in no null
 * vector, is in no relation with the rest of the group, provided that the group was not cut to fit its rows.
 */
function unrelated({ rowSet, columns }: Columns, { estimable }: Rank, group: Variable[], all: Variable[]): Variable[] {
  if (narrowest(all, (width) => width < rowSet.rowCount).length < all.length) return [];
  const involved = new Set(
    columns.flatMap(({ piece }, column) => (estimable[column] ? [] : piece.variables.map(({ atom }) => atom))),
  );
  return group.filter(
    (variable) =>
      !involved.has(variable.atom) &&
      (!isFactor(variable) || rowSet.restrict(variable).levels.length === variable.levels.length),
  );
}

function isFittable(variable: Variable): boolean {
  if (isFactor(variable)) return true;
  const size = Math.max(0, -variable.extent.low, variable.extent.high);
  return size === 0 || (size < 1e70 && size > 1e-70);
}

/** Reports the pairs that do not follow from earlier ones. Returns the variables that another makes redundant. */
function reportPairs(pairs: Pair[], confirm: (variables: Variable[]) => boolean): Set<Variable> {
  const links = new Map<Variable, Variable[]>();
  const redundant = new Set<Variable>();
  for (const { cause, variables } of pairs) {
    const [a, b] = variables;
    const reached = new Set([a]);
    for (const variable of reached) for (const next of links.get(variable) ?? []) reached.add(next);
    if (reached.has(b) || !confirm(variables)) continue;
    links.set(a, [...(links.get(a) ?? []), b]);
    if (cause === 'equivalent') links.set(b, [...(links.get(b) ?? []), a]);
    // A factor spans a number that relabels it, but not the reverse.
    const [kept, spare] = !isFactor(a) && isFactor(b) ? [b, a] : [a, b];
    if (!kept.hasGaps && !redundant.has(kept) && isFactor(kept) === isFactor(spare)) redundant.add(spare);
  }
  return redundant;
}

/** Treatment coding with an intercept, on the rows where all the variables are present. */
function designOn(store: VariableStore, variables: Variable[]): Columns | undefined {
  const { rowCount } = store.table;
  const gappy = variables.filter(({ hasGaps }) => hasGaps);
  const hasGap = gappy.length ? markGaps(gappy, rowCount) : undefined;
  const rows = hasGap && indicesWhere(rowCount, (row) => !hasGap[row]);
  // The set of all rows is shared with models; the others would only crowd theirs out.
  const rowSet = rows ? new RowSet(rows.length, rows) : store.rowSet([]);
  const pieces = splitTerms(
    variables.map((variable) => [rowSet.restrict(variable)]),
    true,
    'treatment',
  );
  if (rowSet.rowCount <= spareRows || checkWidth(pieces, 'treatment')) return undefined;
  return { rowSet, columns: createColumns(rowSet, pieces, 'treatment', () => 0), eliminateAbove: store.eliminateAbove };
}

function confirmOnOwnRows(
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
    return {
      design: { ...design, columns },
      set: { cause: 'constant', variables: pieces[1].variables, sources, relations },
    };
  }
  const rank = decideRank(design, checkpoint);
  if (design.rowSet.rowCount < rank.rank + spareRows) return undefined;
  const set = findDependentSets(design, rank, checkpoint).find((found) => found.sources.length === sources.length);
  if (!set || (set.cause === 'constant') !== (variables.length === 1)) return undefined;
  const isWorthIt = set.cause === 'constant' || set.relations.some((relation) => isRecognizable(design, relation));
  return isWorthIt ? { design, set } : undefined;
}
