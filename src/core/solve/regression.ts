import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/refusal';
import { layerDesign } from '../design/columns/layers';
import type { Design } from '../design/design';
import { decideRank, type Rank } from '../rank/rank';
import type { Response } from './response';

/** What a solver is given. */
export interface Regression {
  design: Design;
  rank: Rank;
  response: Response;
  /** The strength of the penalty; 0 if there is none. */
  alpha: number;
}

/** The regression with a layer for each class, if its family has a predictor for each. */
export function inLayers(regression: Regression, checkpoint: Checkpoint): Regression | Refusal {
  const { layers } = regression.response;
  if (!layers) return regression;
  const design = layerDesign(regression.design, layers);
  return isRefusal(design) ? design : { ...regression, design, rank: decideRank(design, checkpoint) };
}

/** The design and its rank for one class. */
export function singleLayer({ design, rank }: Regression): Pick<Regression, 'design' | 'rank'> {
  return { design: design.single ?? design, rank: rank.single ?? rank };
}
