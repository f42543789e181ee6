import type { Checkpoint } from '../../base/checkpoint';
import { type Block, type BlockColumn, noRun, rowReader } from '../../linalg/block-matrix';
import { groupByCode } from '../../linalg/codes';
import { addSparse, range, unit } from '../../linalg/vector';
import { weightedGram } from '../../solve/coordinates';
import type { PooledGroup } from './groups';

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
    readonly weights: Float64Array | undefined,
    checkpoint: Checkpoint,
  ) {
    for (const { size, varying } of groups) this.starts.push((this.starts.at(-1) as number) + size * varying.length);
    const [first, ...others] = groups;
    const pooled = others.flatMap(({ codes, size, values }) => {
      const blocks = values.map((own): Block => ({ size, codes, values: own, shift: 0 }));
      return range(size).flatMap((level) => blocks.map((block) => ({ block, cells: unit(level) })));
    });
    const columns = [...pooled, ...fixed];
    this.width = columns.length;
    const matrix = { rowCount: first.codes.length, columns, run: noRun };
    this.dense = weightedGram({ matrix }, weights, checkpoint).dense;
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
export function effectsByRow(
  { groups, starts }: Pick<Products, 'groups' | 'starts'>,
  effects: Float64Array,
): Float64Array {
  const sums = new Float64Array(groups[0].codes.length);
  groups.forEach(({ codes, values: columns }, group) =>
    columns.forEach((own, at) => {
      for (let row = 0; row < codes.length; row++)
        sums[row] += own[row] * effects[starts[group] + codes[row] * columns.length + at];
    }),
  );
  return sums;
}
