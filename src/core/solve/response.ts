import { isRefusal, type Refusal } from '../base/refusal';
import type { Design } from '../design/design';
import { isFactor } from '../design/variable';
import type { Likelihood } from '../family/likelihood';
import { logLink } from '../family/links';
import type { Block } from '../linalg/block-matrix';
import { gather } from '../linalg/codes';
import { CrossProducts } from '../linalg/cross-products';
import { addScaled, mean, sum } from '../linalg/vector';
import { readTarget } from './target';

/** The target as numbers, with all that weighs or offsets a row. */
export interface Response {
  likelihood: Likelihood;
  /** For least squares, with the offset already subtracted. */
  y: Float64Array;
  /** `y` as a block, shifted by its mean and not, so that its cross products are cached with the design's. */
  blocks: { plain: Block; centred: Block };
  offset?: Float64Array;
  /** Precision times frequency. */
  weights?: Float64Array;
  products: CrossProducts;
  /** The number of observations: rows, or the sum of their frequencies. */
  observations: number;
  /** The classes that count as 0 and as 1. */
  classes?: [string, string];
}

export function prepareResponse(design: Design): Response | Refusal {
  const { rowSet, roles, model } = design;
  const { target, offsets, weights, frequency } = roles;
  const { likelihood } = model;
  const read = readTarget(design);
  if (isRefusal(read)) return read;
  const offset = offsets.length
    ? offsets.reduce((total, { values }) => addScaled(total, values), new Float64Array(rowSet.rowCount) as Float64Array)
    : undefined;
  const y = offset && likelihood.isLeastSquares ? addScaled(read.y.slice(), offset, -1) : read.y;
  const plain =
    !isFactor(target) && y === target.values ? rowSet.block([], [target]) : { size: 1, values: y, shift: 0 };
  const products = rowSet.weightedBy([weights, frequency].filter((weight) => weight !== undefined));
  const blocks = { plain, centred: rowSet.shift(plain).centred };
  const observations = frequency ? sum(frequency.values) : rowSet.rowCount;
  return { ...read, likelihood, y, blocks, offset, weights: products.weights, products, observations };
}

/** The blocks whose unweighted cross products with the design a fit will need. */
export function responseBlocks({ rowSet, model, roles: { target, offsets, weights, frequency } }: Design): Block[] {
  if (!model.likelihood.isLeastSquares || isFactor(target) || offsets.length > 0 || weights || frequency) return [];
  return [rowSet.shift(rowSet.block([], [target])).centred];
}

export function selectResponse(response: Response, rows: Uint32Array): Response {
  const y = gather(response.y, rows);
  const weights = response.weights && gather(response.weights, rows);
  const { plain, centred } = response.blocks;
  const blocks = { plain: { ...plain, values: y }, centred: { ...centred, values: y } };
  const offset = response.offset && gather(response.offset, rows);
  return { ...response, y, blocks, offset, weights, products: new CrossProducts(rows.length, weights) };
}

export function totalWeight({ weights, y }: Response): number {
  return weights ? sum(weights) : y.length;
}

/** A constant predictor that fits about as well as any. */
export function centreOf({ likelihood: { link, isLeastSquares }, y, blocks, offset, weights }: Response): number {
  if (isLeastSquares) return blocks.centred.shift;
  const exposure = offset && link === logLink ? mean(offset.map(Math.exp), weights) : 1;
  const centre = link.predictor(mean(y, weights) / exposure);
  return Number.isFinite(centre) ? centre : 0;
}
