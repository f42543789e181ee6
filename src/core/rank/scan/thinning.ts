import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import type { Variable } from '../../design/variable';
import type { VariableStore } from '../../design/variable-store';
import { decideRank } from '../rank';
import { designOn, unrelated } from './own-rows';
import { gapsOf, narrowest } from './search-groups';

/** A batch of gappy variables keeps this share of the rows that its first one has. */
const keptShare = 0.75;

interface Batch {
  /** All the variables that are complete on its rows. */
  members: Set<Variable>;
  cleared: () => Set<Variable>;
}

/**
 * Groups that differ by a few gappy columns would each repeat the work on all the others. So a batch of them is looked
 * at once, on the rows that they share. Gives a group without the variables that this shows to be in no relation, or
 * nothing if what is left has been given before.
 */
export function thinning(
  store: VariableStore,
  variables: Variable[],
  checkpoint: Checkpoint,
): (group: Variable[]) => Variable[] {
  const batches = once(() => formBatches(store, variables, checkpoint));
  const given = new Set(['']);
  return (group) => {
    const batch = batches().find(({ members }) => group.every((variable) => members.has(variable)));
    if (!batch) return group;
    const rest = group.filter((variable) => !batch.cleared().has(variable));
    const key = rest.flatMap((variable) => (variable.hasGaps ? variables.indexOf(variable) : [])).join();
    return given.has(key) ? [] : (given.add(key), rest);
  };
}

function formBatches(store: VariableStore, variables: Variable[], checkpoint: Checkpoint): Batch[] {
  const { rowCount } = store.table;
  const gaps = new Map(variables.map((variable) => [variable, gapsOf(variable, rowCount)]));
  const gappy = [...gaps].filter(([, rows]) => rows.length > 0).sort(([, a], [, b]) => a.length - b.length);
  const batches: Batch[] = [];
  for (let next = 0; next < gappy.length;) {
    const first = next;
    const lost = new Uint8Array(rowCount);
    const leastRows = keptShare * (rowCount - gappy[first][1].length);
    let rows = rowCount;
    for (; next < gappy.length; next++) {
      const fresh = gappy[next][1].filter((row) => !lost[row]);
      if (rows - fresh.length < leastRows) break;
      for (const row of fresh) lost[row] = 1;
      rows -= fresh.length;
    }
    if (next - first < 3) continue;
    const members = variables.filter((variable) => gaps.get(variable)?.every((row) => lost[row]));
    if (narrowest(members, (width) => 1.2 * width < rows).length < members.length) continue;
    const cleared = once(() => {
      const design = designOn(store, members);
      return new Set(design && unrelated(design, decideRank(design, checkpoint), members));
    });
    batches.push({ members: new Set(members), cleared });
  }
  return batches;
}
