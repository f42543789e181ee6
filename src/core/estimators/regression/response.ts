import { isRefusal, type Refusal } from '../../base/refusal';
import type { Design } from '../../design/design';
import { isFactor, trialsOf } from '../../design/variable';
import { gaussian } from '../../family/gaussian';
import type { Likelihood } from '../../family/likelihood';
import { identityLink, logLink } from '../../family/links';
import { offsetUnder } from '../../inference/effects/changed-terms';
import { type Block, inLayer } from '../../linalg/block-matrix';
import { gather } from '../../linalg/codes';
import { CrossProducts } from '../../linalg/cross-products';
import { addScaled, mean, range, repeat, sum } from '../../linalg/vector';
import type { TargetValues } from './target';

/** The target as numbers, with all that weighs or offsets a row. For least squares the offset is already subtracted. */
export interface Response extends TargetValues {
  likelihood: Likelihood;
  /** `y` as a block, shifted by its mean and not, so that its cross products are cached with the design's. */
  blocks: { plain: Block; centred: Block };
  offset?: Float64Array;
  /** For successes and failures: their sum. */
  trials?: Float64Array;
  /** Precision weights times trials. */
  precisions?: Float64Array;
  /** Precisions times frequency. */
  weights?: Float64Array;
  products: CrossProducts;
  /** The number of observations: rows, or the sum of their frequencies. */
  observations: number;

  /** For least squares on what absorbed factors leave of the target: the response before they took their part. */
  whole?: Response;
}

export function prepareResponse(design: Design, read: TargetValues | Refusal): Response | Refusal {
  const { rowSet, roles, model } = design;
  const { target, offsets, weights, frequency } = roles;
  const { likelihood } = model;
  const trials = trialsOf(target);
  if (isRefusal(read)) return read;
  const offset = offsets.length ? offsetUnder(design, new Map(), rowSet.rowCount) : undefined;
  const y = offset && isLeastSquares(likelihood) ? addScaled(read.y.slice(), offset, -1) : read.y;
  const plain =
    !isFactor(target) && y === target.values ? rowSet.block([], [target]) : { size: 1, values: y, shift: 0 };
  const precise = [weights, trials].filter((weight) => weight !== undefined);
  const products = rowSet.weightedBy(frequency ? [...precise, frequency] : precise);
  const blocks = { plain, centred: rowSet.shift(plain).centred };
  const observations = frequency ? sum(frequency.values) : rowSet.rowCount;
  return {
    ...read,
    likelihood,
    y,
    blocks,
    offset,
    products,
    observations,
    trials: trials?.values,
    precisions: rowSet.weightedBy(precise).weights,
    weights: products.weights && read.layers ? repeat(products.weights, read.layers.length) : products.weights,
  };
}

/** The weights of the rows themselves, whatever the layers. */
export function rowWeights({ weights, layers }: Response): Float64Array | undefined {
  return weights && splitLayers(weights, layers?.length)[0];
}

/** Values for the rows of all layers, a layer at a time. */
export function splitLayers(values: Float64Array, count = 1): Float64Array[] {
  return range(count).map((index) => inLayer(values, { index, count }));
}

/** The places of some rows in every layer. */
function inAllLayers({ y, layers }: Pick<Response, 'y' | 'layers'>, rows: Uint32Array): Uint32Array {
  if (!layers) return rows;
  const rowCount = y.length / layers.length;
  return new Uint32Array(rows.length * layers.length).map(
    (_, at) => rows[at % rows.length] + rowCount * Math.floor(at / rows.length),
  );
}

export function selectResponse(response: Response, chosen: Uint32Array): Response {
  const rows = inAllLayers(response, chosen);
  const y = gather(response.y, rows);
  const weights = response.weights && gather(response.weights, rows);
  const { plain, centred } = response.blocks;
  const blocks = { plain: { ...plain, values: y }, centred: { ...centred, values: y } };
  const offset = response.offset && gather(response.offset, rows);
  return { ...response, y, blocks, offset, weights, products: new CrossProducts(rows.length, weights) };
}

export function totalWeight({ weights, y, layers }: Response): number {
  return (weights ? sum(weights) : y.length) / (layers?.length ?? 1);
}

/** A constant predictor that fits about as well as any. */
export function constantPredictor({ likelihood, y, blocks, offset, weights, layers }: Response): number {
  if (isLeastSquares(likelihood)) return blocks.centred.shift;
  if (layers) return 0;
  const exposure = offset && likelihood.link === logLink ? mean(offset.map(Math.exp), weights) : 1;
  const centre = likelihood.link.predictor(mean(y, weights) / exposure);
  return Number.isFinite(centre) ? centre : 0;
}

/** Where counts are huge, rounding in the deviance grows with the rows. This share of them stands for it. */
const hugeCountShare = 1e-4;

/** A deviance that is small beside this is nothing: about what one row adds, or its rounding error where counts are huge. */
export function devianceUnit({ likelihood: { family }, y, weights }: Response): number {
  const average = mean(y, weights);
  const size = Math.min(Math.abs(average), family.range[1] - average) ** 2 / family.variance(average);
  return size * (weights ? sum(weights) : y.length) * (1 / y.length + hugeCountShare) || 1;
}

/** The deviance is then the residual sum of squares, so one solve fits the model. */
export function isLeastSquares({ family, link }: Likelihood): boolean {
  return family === gaussian && link === identityLink;
}
