import type { Checkpoint } from '../base/checkpoint';
import { type Fix, isRefusal, type Refusal } from '../base/refusal';
import { buildDesign, type Design } from '../design/design';
import type { VariableStore } from '../design/variable-store';
import { modelDependencies } from '../findings/dependencies';
import { explain } from '../findings/explain';
import { fixesFor } from '../findings/fixes';
import type { Model } from '../model/model';
import { applyPatch } from '../model/patch';
import { decideRank, type Rank } from '../rank/rank';
import { findDependentSets } from '../rank/sets';
import type { Cause } from '../report/dependency';

/** Applies recommended fixes until the design has full rank. */
export function fixAll(store: VariableStore, start: Model, checkpoint: Checkpoint): Model | Refusal {
  for (let model = start; ;) {
    const design = buildDesign(store, model);
    if (isRefusal(design)) return design;
    const [fix] = firstFixes(design, decideRank(design, checkpoint), checkpoint);
    if (!fix) return model;
    model = applyPatch(model, fix.patch);
  }
}

/** A change of coding goes first, because it renames the columns that other fixes would omit. */
function firstFixes(design: Design, rank: Rank, checkpoint: Checkpoint): (Fix | undefined)[] {
  const pick = <Found extends { cause: Cause }>(all: Found[]): Found | undefined =>
    all.find(({ cause }) => cause === 'dummy-trap') ?? all.at(0);
  if (design.absorption) return pick(modelDependencies(design, rank, checkpoint))?.fixes ?? [];
  const set = pick(findDependentSets(design, rank, checkpoint));
  return set ? fixesFor(design, rank, set, explain(design, set).spare, checkpoint) : [];
}
