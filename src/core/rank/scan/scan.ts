import type { Checkpoint } from '../../base/checkpoint';
import { limits } from '../../base/limits';
import type { Columns } from '../../design/columns/columns';
import { isFactor, type Variable } from '../../design/variable';
import type { VariableStore } from '../../design/variable-store';
import type { Group } from '../../model/model';
import { findNearRelations, type NearRelation, spareRows } from '../near';
import { isConstant, type Pair, relatedPairs } from '../pairs';
import { decideRank } from '../rank';
import { findDependentSets } from '../sets';
import { confirmOnOwnRows, designOn, rowsOfAll, type ScanFinding, unrelated } from './own-rows';
import { narrowest, searchGroups } from './search-groups';
import { thinning } from './thinning';

export interface Scan {
  findings: ScanFinding[];
  near: { design: Columns; relation: NearRelation }[];
  skipped: string[];
}

/** Finds the exact dependencies among a file's columns, each on every row where its own columns are present. */
export function scanTable(store: VariableStore, groups: Group[], mostColumns: number, checkpoint: Checkpoint): Scan {
  const all = store
    .scope()
    .dot.map((name) => store.column(name))
    .filter((variable) => !isFactor(variable) || !variable.isTags);
  const affordable = new Set(narrowest(all.filter(isFittable), (width) => width <= mostColumns));
  const skipped = all.filter((variable) => !affordable.has(variable)).map(({ atom }) => atom.label);
  const scan: Scan = { findings: [], near: [], skipped };
  const confirm = (variables: Variable[]): boolean => {
    const finding = confirmOnOwnRows(store, variables, checkpoint);
    if (finding) scan.findings.push(finding);
    return !!finding;
  };

  const candidates = all.filter((variable) => affordable.has(variable));
  const constants = candidates.filter(isConstant);
  for (const variable of constants) confirm([variable]);
  const varying = candidates.filter((variable) => !constants.includes(variable));
  const pairs = relatedPairs(varying, () => checkpoint('Scanning'), spareRows);
  const determined = reportPairs(pairs, confirm);

  // Pairs have been seen to. The others span any one member of a group, so the search can do without it.
  for (const { columns, other } of groups) {
    const members = varying.filter(({ atom }) => columns.includes(atom.label));
    if (other || members.length < 3 || !confirm(members)) continue;
    const spare = members.findLast((variable) => !determined.has(variable));
    if (spare && !spare.hasGaps) determined.add(spare);
  }

  const seen = new Set(scan.findings.map(({ set }) => JSON.stringify(set.sources.toSorted())));
  const cleared = new Set<Variable>();
  const searchable = varying.filter((variable) => !determined.has(variable));
  const gappy = new Set(searchable.flatMap(({ atom, hasGaps }) => (hasGaps ? atom : [])));
  const thin = thinning(store, searchable, checkpoint);
  let searched = 0;
  for (const whole of searchGroups(searchable, store.table.rowCount, cleared)) {
    const group = searched < 2 ? whole : thin(whole);
    if (group.length < 2) continue;
    const rowSet = rowsOfAll(store, group);
    // What is constant on these rows takes part in no combination there.
    const variables = group.filter((variable) => !isConstant(rowSet.restrict(variable)));
    const design = designOn(store, variables, rowSet);
    if (!design) continue;
    const rank = decideRank(design, checkpoint);
    const isUncut = narrowest(searchable, (width) => width < rowSet.rowCount).length === searchable.length;
    if (searched === 1 && isUncut) for (const variable of unrelated(design, rank, variables)) cleared.add(variable);
    // The first group has shown the relations among the complete variables.
    const isNews =
      searched < 2 ||
      design.columns.some(
        ({ piece }, column) => !rank.estimable[column] && piece.variables.some(({ atom }) => gappy.has(atom)),
      );
    for (const { sources, cause } of isNews ? findDependentSets(design, rank, checkpoint) : []) {
      const key = JSON.stringify([...sources].sort());
      if (!['combination', 'one-hot-group'].includes(cause) || seen.has(key)) continue;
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

function isFittable(variable: Variable): boolean {
  if (isFactor(variable)) return true;
  const size = Math.max(0, -variable.extent.low, variable.extent.high);
  return size === 0 || (size < limits.magnitude && size > 1 / limits.magnitude);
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
