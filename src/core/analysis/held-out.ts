import { isRefusal, refuseFor, type Refusal } from '../base/refusal';
import { whyNot } from '../estimators/obstacles';
import type { Scored } from '../inference/scored';
import { splitOf } from '../inference/split';
import type { BareFit } from './fit';

/** The rows that a model's split holds out, fold by fold, or why there are none. */
export function heldOutFolds({ design, fit }: BareFit): Scored[] | Refusal {
  const obstacle = whyNot('held-out', design.model);
  const split = obstacle ? refuseFor(obstacle) : splitOf(design);
  return isRefusal(split) ? split : fit.heldOut(split);
}
