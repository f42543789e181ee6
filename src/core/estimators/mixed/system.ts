import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { assembleGram } from '../../linalg/assemble';
import { type Block, type BlockColumn, rowReader } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { groupByCode } from '../../linalg/codes';
import { CrossProducts } from '../../linalg/cross-products';
import { mirror } from '../../linalg/dense/products';
import { dotRange } from '../../linalg/dense/triangular';
import { formOf } from '../../linalg/form';
import { denseGram, emptyGram, type Gram } from '../../linalg/gram';
import { addSparse, dot, range, type Sparse, unit } from '../../linalg/vector';
import type { PooledGroup } from './groups';

// The equations of a mixed model, [ΛᵀZᵀWZΛ + I, ΛᵀZᵀWX; ·, XᵀWX], in the spherical effects u and the working weights
// (Bates, Mächler, Bolker and Walker 2015). The first group's block is diagonal by level, and is eliminated first.

/** The cross products under some weights. The dense columns are the other groups', then the fixed ones, then a target. */
export class Products {
  /** Where each group's effects start in u, and then their count. */
  readonly starts = [0];
  readonly width: number;
  readonly dense: Float64Array;
  /** For each level of the first group: its own block, and the dense columns that it meets with its products with each. */
  readonly levels: { own: Float64Array; places: Int32Array; across: Float64Array }[];

  constructor(
    readonly groups: PooledGroup[],
    fixed: BlockColumn[],
    weights: Float64Array | undefined,
    checkpoint: Checkpoint,
  ) {
    for (const { size, varying } of groups) this.starts.push((this.starts.at(-1) as number) + size * varying.length);
    const [first, ...others] = groups;
    const pooled = others.flatMap(({ codes, size, values }) => {
      const blocks = values.map((own): Block => ({ size, codes, values: own, shift: 0 }));
      return range(size).flatMap((level) => blocks.map((block) => ({ block, cells: unit(level) })));
    });
    const columns = [...pooled, ...fixed];
    const rowCount = first.codes.length;
    this.width = columns.length;
    this.dense = assembleGram(
      { rowCount, columns, run: { start: 0, count: 0 } },
      new CrossProducts(rowCount, weights),
      checkpoint,
    ).dense;
    const { rows, starts } = groupByCode(first.codes, first.size);
    const read = rowReader(columns);
    const count = first.varying.length;
    const sums = first.values.map(() => new Float64Array(this.width));
    const seenAt = new Int32Array(this.width).fill(-1);
    this.levels = range(first.size).map((level) => {
      if (level % 1024 === 0) checkpoint('Fitting');
      const own = new Float64Array(count * count);
      const met: number[] = [];
      for (let at = starts[level]; at < starts[level + 1]; at++) {
        const entries = read(rows[at]);
        for (const column of entries.indices) if (seenAt[column] !== level) seenAt[met[met.push(column) - 1]] = level;
        for (let a = 0; a < count; a++) {
          const weighted = first.values[a][rows[at]] * (weights ? weights[rows[at]] : 1);
          addSparse(sums[a], entries, weighted);
          for (let b = 0; b < count; b++) own[a * count + b] += weighted * first.values[b][rows[at]];
        }
      }
      const places = Int32Array.from(met).sort();
      const across = new Float64Array(count * places.length);
      for (let at = 0; at < across.length; at++) {
        const own = sums[Math.floor(at / places.length)];
        across[at] = own[places[at % places.length]];
        own[places[at % places.length]] = 0;
      }
      return { own, places, across };
    });
  }
}

/** Those equations at some variances, factorised. */
export class System {
  /** Of the block of u. */
  readonly logDeterminant: number;
  /** What the groups leave of the products among the fixed columns and the target. */
  readonly left: Gram;
  /** For each level of the first group, L⁻¹Λᵀ by rows, where LLᵀ is its block. */
  private readonly whiteners: Float64Array;
  private readonly others: Cholesky;

  constructor(
    private readonly products: Products,
    private readonly factors: Float64Array[],
    checkpoint: Checkpoint,
  ) {
    const { groups, levels, width, starts } = products;
    const count = groups[0].varying.length;
    const schur = products.dense.slice();
    const row = new Float64Array(width);
    const lower = new Float64Array(count * count);
    this.whiteners = new Float64Array(levels.length * count * count);
    let logDeterminant = 0;
    levels.forEach(({ own, places, across }, level) => {
      const whitener = this.whitenerOf(level);
      logDeterminant += whiten(own, factors[0], count, lower, whitener);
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
    const size = (starts.at(-1) as number) - starts[1];
    const rowOf = (at: number): Float64Array => schur.subarray(at * width, (at + 1) * width);
    mirror(schur, width);
    for (let at = 0; at < width; at++) this.scaleOthers(rowOf(at), true);
    const block = emptyGram(size, { start: 0, count: 0 });
    for (let at = 0; at < size; at++) block.dense.set(rowOf(at).subarray(0, size), at * size);
    transposeSquare(block.dense, size);
    for (let at = 0; at < size; at++) this.scaleOthers(block.dense.subarray(at * size, (at + 1) * size), true)[at]++;
    this.others = new Cholesky(block, checkpoint);
    this.logDeterminant = logDeterminant + this.others.logDeterminant;
    const crosses = range(width - size).map((at) => rowOf(size + at).subarray(0, size));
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
    return size ? variance + formOf(this.inverse(), size, indices, values, 0, indices.length) : variance;
  }

  /** Λ S⁻¹ Λᵀ among the other groups. */
  private readonly inverse = once(() => {
    const size = this.others.gram.width;
    const inverse = this.others.schurInverse().slice();
    for (let side = 0; side < 2; side++) {
      for (let at = 0; at < size; at++) this.scaleOthers(inverse.subarray(at * size, (at + 1) * size), false);
      transposeSquare(inverse, size);
    }
    return inverse;
  });

  private whitenerOf(level: number): Float64Array {
    const { length } = this.factors[0];
    return this.whiteners.subarray(level * length, (level + 1) * length);
  }

  /** Multiplies the other groups' entries by Λ or its transpose, in place. */
  private scaleOthers(values: Float64Array, isTransposed: boolean): Float64Array {
    const { groups, starts } = this.products;
    for (let group = 1; group < groups.length; group++) {
      const count = groups[group].varying.length;
      const factor = this.factors[group];
      for (let at = starts[group] - starts[1]; at < starts[group + 1] - starts[1]; at += count)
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

function transposeSquare(values: Float64Array, size: number): void {
  for (let a = 0; a < size; a++)
    for (let b = 0; b < a; b++) {
      const value = values[a * size + b];
      values[a * size + b] = values[b * size + a];
      values[b * size + a] = value;
    }
}

/** Zᵀ times a vector over the rows. */
export function byEffect({ groups, starts }: Products, values: Float64Array): Float64Array {
  const sums = new Float64Array(starts.at(-1) as number);
  groups.forEach(({ codes, values: columns }, group) =>
    columns.forEach((own, at) => {
      for (let row = 0; row < codes.length; row++)
        sums[starts[group] + codes[row] * columns.length + at] += own[row] * values[row];
    }),
  );
  return sums;
}

/** Z times a vector over the effects. */
export function effectsByRow({ groups, starts }: Products, effects: Float64Array): Float64Array {
  const sums = new Float64Array(groups[0].codes.length);
  groups.forEach(({ codes, values: columns }, group) =>
    columns.forEach((own, at) => {
      for (let row = 0; row < codes.length; row++)
        sums[row] += own[row] * effects[starts[group] + codes[row] * columns.length + at];
    }),
  );
  return sums;
}
