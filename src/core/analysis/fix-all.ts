import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import type { VariableStore } from '../design/variable-store';
import { dependenciesOf, resolveModel } from '../estimators/resolve';
import type { Model } from '../model/model';
import { applyPatch } from '../model/patch';
import { decideRank } from '../rank/rank';

/** Applies recommended fixes until the design has full rank. */
export function fixAll(store: VariableStore, start: Model, checkpoint: Checkpoint): Model | Refusal {
  for (let model = start; ;) {
    const design = resolveModel(store, model);
    if (isRefusal(design)) return design;
    const found = dependenciesOf(design, decideRank(design, checkpoint), checkpoint);
    // A change of coding goes first, because it renames the columns that other fixes would omit.
    const fix = (found.find(({ cause }) => cause === 'dummy-trap') ?? found.at(0))?.describe().fixes.at(0);
    if (!fix) return model;
    model = applyPatch(model, fix.patch);
  }
}
