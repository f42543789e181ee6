import type { Grouping } from '../../../linalg/codes';
import { Arena, loadChunk, chunkLengthFor } from '../../../linalg/dense/arena';
import { addScaled, sum } from '../../../linalg/vector';

export interface CountedGrouping extends Grouping {
  /** The rows of each level. */
  counts: number[] | Float64Array;
}

/** An effect for each level of a grouping. */
export interface LevelEffects {
  grouping: Grouping;
  effects: Float64Array;
}

/** Takes some effects off the values, in place, and returns each level's sum of what is left, which may be weighted. */
export function subtractAndTotal(
  values: Float64Array,
  subtracted: LevelEffects[],
  totalled: Grouping[],
  weights?: Float64Array,
): Float64Array[] {
  const length = chunkLengthFor(values.length);
  const levels = sum([...subtracted.map(({ grouping }) => grouping), ...totalled].map(({ size }) => size));
  const arena = new Arena(levels + 3 * length);
  const { kernels } = arena;
  const run = arena.numbers(length);
  const runWeights = arena.numbers(length);
  const runCodes = arena.codes(length);
  const negated = subtracted.map(({ effects }) => addScaled(arena.numbers(effects.length).fill(0), effects, -1));
  const totals = totalled.map(({ size }) => arena.numbers(size).fill(0));
  for (let start = 0; start < values.length; start += length) {
    const count = Math.min(length, values.length - start);
    loadChunk(run, values, start, 0);
    subtracted.forEach(({ grouping }, at) => {
      loadChunk(runCodes, grouping.codes, start, 0);
      kernels.addCells(run.byteOffset, runCodes.byteOffset, negated[at].byteOffset, length);
    });
    if (subtracted.length > 0) values.set(run.subarray(0, count), start);
    if (weights) {
      loadChunk(runWeights, weights, start, 0);
      kernels.shiftAndWeigh(run.byteOffset, 0, runWeights.byteOffset, run.byteOffset, length);
    }
    totalled.forEach(({ codes }, at) => {
      loadChunk(runCodes, codes, start, 0);
      kernels.totalCells(run.byteOffset, runCodes.byteOffset, totals[at].byteOffset, count);
    });
  }
  return arena.isShared ? totals.map((own) => own.slice()) : totals;
}
