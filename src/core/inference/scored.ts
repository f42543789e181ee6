import type { Link } from '../family/links';
import { concatenate, sum } from '../linalg/vector';

/** Rows whose target is known, with what a model makes of them. */
export interface Scored {
  /** One, or one for each class that has a probability. */
  outcomes: Outcome[];
  /** It turns an outcome's predictor into its mean. */
  link: Link;
  weights?: Float64Array;
  deviance: number;
  /** The weight of further rows, whose class training lacked. The model gives those no chance. */
  missed?: number;
}

export interface Outcome {
  observed: Float64Array;
  predictor: Float64Array;
}

export function meansOf({ outcomes, link }: Scored): Float64Array[] {
  return outcomes.map(({ predictor }) => predictor.map((each) => link.mean(each)));
}

export function weightOf({ outcomes, weights }: Scored): number {
  return weights ? sum(weights) : outcomes[0].observed.length;
}

/** The rows of several folds together. */
export function pooled(folds: Scored[]): Scored {
  const [{ outcomes, link, weights }] = folds;
  const joined = (part: (fold: Scored) => Float64Array): Float64Array => concatenate(folds.map(part));
  return {
    outcomes: outcomes.map((_, at) => ({
      observed: joined((fold) => fold.outcomes[at].observed),
      predictor: joined((fold) => fold.outcomes[at].predictor),
    })),
    link,
    weights: weights && joined((fold) => fold.weights as Float64Array),
    deviance: sum(folds.map(({ deviance }) => deviance)),
    missed: sum(folds.map(({ missed = 0 }) => missed)),
  };
}
