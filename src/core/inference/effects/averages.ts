import type { Link } from '../../family/links';
import { dot } from '../../linalg/vector';
import type { Average } from '../fit';

type Curve = Pick<Link, 'mean' | 'slope' | 'bend'>;

/** The average over rows of the mean under a link or, with `slopes`, of its derivative. */
export function averageMean(
  link: Curve,
  predictor: Float64Array,
  shares: Float64Array,
  slopes?: Float64Array,
): Average {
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

/** The logarithm of a link's mean. It has no slope where that mean is not positive. */
export function logOf(link: Link): Curve {
  const slope = (predictor: number): number =>
    link.mean(predictor) > 0 ? link.slope(predictor) / link.mean(predictor) : NaN;
  return {
    mean: (predictor) => Math.log(link.mean(predictor)),
    slope,
    bend: (predictor) => link.bend(predictor) / link.mean(predictor) - slope(predictor) ** 2,
  };
}
