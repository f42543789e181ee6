import type { CrossProducts } from '../../linalg/cross-products';
import type { Point } from '../../solve/loss';

export interface RowValues {
  /** See `Kernel`. For least squares they are the residuals. */
  scores: Float64Array;
  /** The linear predictor; for least squares, less the centre and the offset. */
  predictor: Float64Array;
}

export interface RowPoint extends Point {
  /** Computed on first use: most points are never asked. */
  rows: () => RowValues;
  /** Cross products under the weights of the curvature. */
  products: () => CrossProducts;
}
