import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import { fitDesign, type ModelDesign, rankOf } from '../estimators/resolve';
import type { Fit } from '../inference/fit';
import type { Rank } from '../rank/rank';

export interface BareFit {
  design: ModelDesign;
  rank: Rank;
  fit: Fit;
}

/** A fit where no report is wanted. */
export function fitOnly(design: ModelDesign | Refusal, checkpoint: Checkpoint): BareFit | Refusal {
  if (isRefusal(design)) return design;
  const rank = rankOf(design, checkpoint);
  const fit = fitDesign(design, rank, checkpoint);
  return isRefusal(fit) ? fit : { design, rank, fit };
}

/** Errors would cost time, and are not shown. */
export function fitEstimates(design: ModelDesign | Refusal, checkpoint: Checkpoint): BareFit | Refusal {
  return fitOnly(isRefusal(design) ? design : { ...design, model: { ...design.model, errors: undefined } }, checkpoint);
}
