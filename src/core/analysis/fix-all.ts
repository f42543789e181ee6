import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import { buildDesign } from '../design/design';
import type { VariableStore } from '../design/variable-store';
import { explain } from '../findings/explain';
import { fixesFor } from '../findings/fixes';
import type { Model } from '../model/model';
import { applyPatch } from '../model/patch';
import { decideRank } from '../rank/rank';
import { findDependentSets } from '../rank/sets';

/** Applies recommended fixes until the design has full rank. */
export function fixAll(store: VariableStore, start: Model, checkpoint: Checkpoint): Model | Refusal {
  for (let model = start; ;) {
    const design = buildDesign(store, model);
    if (isRefusal(design)) return design;
    const rank = decideRank(design, checkpoint);
    const sets = findDependentSets(design, rank, checkpoint);
    if (sets.length === 0) return model;
    // A change of coding goes first, because it renames the columns that other fixes would omit.
    const set = sets.find(({ cause }) => cause === 'dummy-trap') ?? sets[0];
    model = applyPatch(model, fixesFor(design, rank, set, explain(design, set).spare, checkpoint)[0].patch);
  }
}
