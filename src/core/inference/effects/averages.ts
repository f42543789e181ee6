import type { Link } from '../../family/links';
import { dot } from '../../linalg/vector';
import type { Average } from '../fit';

/** The average over rows of the mean under a link or, with `slopes`, of its derivative. */
export function averageMean(link: Link, predictor: Float64Array, shares: Float64Array, slopes?: Float64Array): Average {
  const first = new Float64Array(shares.length);
  const second = new Float64Array(shares.length);
  for (let row = 0; row < shares.length; row++) {
    first[row] = shares[row] * link.slope(predictor[row]);
    second[row] = slopes ? shares[row] * link.bend(predictor[row]) * slopes[row] : link.mean(predictor[row]);
  }
  return slopes
    ? { value: dot(first, slopes), byPredictor: second, bySlope: first }
    : { value: dot(second, shares), byPredictor: first };
}
