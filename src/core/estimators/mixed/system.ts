import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { noRun } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { mirror } from '../../linalg/dense/products';
import { dotRange } from '../../linalg/dense/triangular';
import { denseGram, emptyGram, type Gram } from '../../linalg/gram';
import { addScaled, dot, formOf, range, type Sparse } from '../../linalg/vector';
import type { Products } from './products';

// The equations of a mixed model, [ΛᵀZᵀWZΛ + I, ΛᵀZᵀWX; ·, XᵀWX], in the spherical effects u and the working weights
// (Bates, Mächler, Bolker and Walker 2015). The first group's block is diagonal by level, and is eliminated first.

/** Those equations at some variances, factorised. */
export class System {
  /** Of the block of u. */
  readonly logDeterminant: number;
  /** What the groups leave of the products among the fixed columns and the target. */
  readonly left: Gram;
  private readonly first: Eliminated;
  private readonly others: Cholesky;

  /** As far as the first groups have the variances of `near`, its work is taken over. */
  constructor(
    private readonly products: Products,
    private readonly factors: Float64Array[],
    checkpoint: Checkpoint,
    near?: System,
  ) {
    const { groups, width, starts } = products;
    const changed = factors.findIndex((own, group) => own.some((entry, at) => entry !== near?.factors[group][at]));
    this.first = near && changed !== 0 ? near.first : eliminateFirst(products, factors[0]);
    const size = (starts.at(-1) as number) - starts[1];
    const rowOf = (at: number): Float64Array => this.first.schur.subarray(at * width, (at + 1) * width);
    const block = emptyGram(size, noRun);
    const firstNew = Math.max(1, changed);
    for (let group = firstNew; group < groups.length; group++) {
      const count = groups[group].varying.length;
      for (let at = starts[group] - starts[1]; at < starts[group + 1] - starts[1]; at += count)
        for (let a = 0; a < count; a++) {
          const row = block.dense.subarray((at + a) * size, (at + a) * size + at + count);
          for (let b = a; b < count; b++) addScaled(row, rowOf(at + b), factors[group][b * count + a]);
          this.scaleOthers(row, true)[at + a]++;
        }
    }
    const head = near && { of: near.others, rows: starts[firstNew] - starts[1] };
    this.others = new Cholesky(block, checkpoint, undefined, head);
    this.logDeterminant = this.first.logDeterminant + this.others.logDeterminant;
    const crosses = range(width - size).map((at) => this.scaleOthers(rowOf(size + at).slice(0, size), true));
    const solved = crosses.map((cross) => this.others.solve(cross));
    this.left = denseGram(width - size, (a, b) => rowOf(size + a)[size + b] - dot(crosses[a], solved[b]));
  }

  /** Λ(ΛᵀZᵀWZΛ + I)⁻¹Λᵀ times a vector over the effects. */
  solve(vector: Float64Array): Float64Array {
    const { levels, starts } = this.products;
    const count = this.products.groups[0].varying.length;
    const solved = new Float64Array(vector.length);
    const rest = vector.slice(starts[1]);
    const within = (level: number, values: Float64Array): void => {
      const whitener = this.whitenerOf(level);
      const own = solved.subarray(level * count, (level + 1) * count).fill(0);
      for (let a = 0; a < count; a++) {
        const part = dotRange(whitener, a * count, values, level * count, count);
        for (let b = 0; b < count; b++) own[b] += part * whitener[a * count + b];
      }
    };
    const eachLink = (level: number, visit: (effect: number, place: number, product: number) => void): void => {
      const { places, across } = levels[level];
      for (let at = 0; at < places.length && places[at] < rest.length; at++)
        for (let a = 0; a < count; a++) visit(level * count + a, places[at], across[a * places.length + at]);
    };
    levels.forEach((_, level) => {
      within(level, vector);
      eachLink(level, (effect, place, product) => (rest[place] -= product * solved[effect]));
    });
    if (rest.length === 0) return solved;
    const others = this.scaleOthers(this.others.solve(this.scaleOthers(rest, true)), false);
    const left = vector.slice(0, starts[1]);
    levels.forEach((_, level) => {
      eachLink(level, (effect, place, product) => (left[effect] -= product * others[place]));
      within(level, left);
    });
    solved.set(others, starts[1]);
    return solved;
  }

  /** The conditional variance, over the residual one, of a sum of effects: of one level of the first group, and of others by their dense places. */
  varianceOf(level: number, weights: ArrayLike<number>, ofOthers: Sparse): number {
    const { places, across } = this.products.levels[level];
    const whitener = this.whitenerOf(level);
    const count = weights.length;
    const size = this.others.gram.width;
    const indices = [...ofOthers.indices];
    const values = [...ofOthers.values];
    const pulls = new Float64Array(count);
    let variance = 0;
    for (let a = 0; a < count; a++) {
      let part = 0;
      for (let b = 0; b < count; b++) part += whitener[a * count + b] * weights[b];
      variance += part ** 2;
      for (let b = 0; b < count; b++) pulls[b] += part * whitener[a * count + b];
    }
    for (let at = 0; at < places.length && places[at] < size; at++) {
      indices.push(places[at]);
      values.push(-pulls.reduce((total, pull, a) => total + pull * across[a * places.length + at], 0));
    }
    return size ? variance + formOf(this.inverse(), size, { indices, values }) : variance;
  }

  /** Λ S⁻¹ Λᵀ among the other groups. */
  private readonly inverse = once(() => {
    const size = this.others.gram.width;
    const scaleRows = (matrix: Float64Array): Float64Array => {
      for (let at = 0; at < size; at++) this.scaleOthers(matrix.subarray(at * size, (at + 1) * size), false);
      return matrix;
    };
    const half = scaleRows(this.others.schurInverse().slice());
    const transposed = half.map((_, at) => half[(at % size) * size + Math.floor(at / size)]);
    return scaleRows(transposed);
  });

  private whitenerOf(level: number): Float64Array {
    const { length } = this.factors[0];
    return this.first.whiteners.subarray(level * length, (level + 1) * length);
  }

  /** Multiplies the other groups' entries by Λ or its transpose, in place. */
  private scaleOthers(values: Float64Array, isTransposed: boolean): Float64Array {
    const { groups, starts } = this.products;
    for (let group = 1; group < groups.length; group++) {
      const count = groups[group].varying.length;
      const factor = this.factors[group];
      const end = Math.min(values.length, starts[group + 1] - starts[1]);
      for (let at = starts[group] - starts[1]; at < end; at += count)
        for (let step = 0; step < count; step++) {
          const a = isTransposed ? step : count - 1 - step;
          let total = 0;
          for (let b = 0; b < count; b++)
            total += factor[isTransposed ? b * count + a : a * count + b] * values[at + b];
          values[at + a] = total;
        }
    }
    return values;
  }
}

interface Eliminated {
  /** For each level of the first group, L⁻¹Λᵀ by rows, where LLᵀ is its block. */
  whiteners: Float64Array;
  logDeterminant: number;
  /** The Schur complement among the dense columns. */
  schur: Float64Array;
}

function eliminateFirst({ groups, levels, width, dense }: Products, factor: Float64Array): Eliminated {
  const count = groups[0].varying.length;
  const schur = dense.slice();
  const row = new Float64Array(width);
  const lower = new Float64Array(count * count);
  const whiteners = new Float64Array(levels.length * count * count);
  let logDeterminant = 0;
  levels.forEach(({ own, places, across }, level) => {
    const whitener = whiteners.subarray(level * count * count, (level + 1) * count * count);
    logDeterminant += whiten(own, factor, count, lower, whitener);
    const { length } = places;
    for (let a = 0; a < count; a++) {
      row.fill(0, 0, length);
      for (let b = 0; b < count; b++)
        for (let at = 0; at < length; at++) row[at] += whitener[a * count + b] * across[b * length + at];
      for (let s = 0; s < length; s++) {
        const start = places[s] * width;
        const value = row[s];
        for (let t = 0; t <= s; t++) schur[start + places[t]] -= value * row[t];
      }
    }
  });
  return { whiteners, logDeterminant, schur: mirror(schur, width) };
}

/** Factorises ΛᵀAΛ + I as LLᵀ, writes L⁻¹Λᵀ, and gives its log determinant. */
function whiten(
  own: Float64Array,
  factor: Float64Array,
  count: number,
  lower: Float64Array,
  whitener: Float64Array,
): number {
  let logDeterminant = 0;
  for (let a = 0; a < count; a++) {
    for (let b = 0; b <= a; b++) {
      let entry = Number(a === b) - dotRange(lower, a * count, lower, b * count, b);
      for (let s = a; s < count; s++)
        for (let t = b; t < count; t++) entry += factor[s * count + a] * own[s * count + t] * factor[t * count + b];
      lower[a * count + b] = a === b ? Math.sqrt(entry) : entry / lower[b * count + b];
    }
    logDeterminant += 2 * Math.log(lower[a * count + a]);
    for (let column = 0; column < count; column++) {
      let entry = factor[column * count + a];
      for (let b = 0; b < a; b++) entry -= lower[a * count + b] * whitener[b * count + column];
      whitener[a * count + column] = entry / lower[a * count + a];
    }
  }
  return logDeterminant;
}
