import { Arena, loadRun, runLengthFor } from './arena';

/** How many of the values lie in each of some equal bins from `low` to `high`, both included. */
export function histogram(values: Float64Array, low: number, high: number, binCount: number): number[] {
  const length = runLengthFor(values.length);
  const arena = new Arena(length + binCount);
  const [run, counts] = [arena.numbers(length), arena.codes(binCount + 1).fill(0)];
  const scale = high > low ? (binCount - 1e-9) / (high - low) : 0;
  for (let start = 0; start < values.length; start += length) {
    loadRun(run, values, start, NaN);
    arena.kernels.countBins(counts.byteOffset, binCount, run.byteOffset, low, scale, length);
  }
  return [...counts.subarray(0, binCount)];
}
