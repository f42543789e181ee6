import { gather } from '../../linalg/codes';
import { countBelow, dot, minus, range, sum } from '../../linalg/vector';

/** The values that a transform learns from, and how many rows each stands for. */
export interface Sample {
  values: Float64Array;
  frequencies?: Float64Array;
}

export function sizeOf({ values, frequencies }: Sample): number {
  return frequencies ? sum(frequencies) : values.length;
}

/** The root of the squares about a centre, over the size less `lost` degrees of freedom. */
export function spreadAbout(sample: Sample, centre: number, lost: number): number {
  const deviations = minus(sample.values, centre);
  return Math.sqrt(dot(deviations, deviations, sample.frequencies) / (sizeOf(sample) - lost));
}

/** Interpolates between order statistics, as R and NumPy do by default. */
export function quantilesOf(sample: Sample, probabilities: number[]): number[] {
  const { values, frequencies } = sample;
  const order = frequencies && Uint32Array.from(values.keys()).sort((a, b) => values[a] - values[b]);
  const sorted = order ? gather(values, order) : values.toSorted();
  let total = 0;
  const reached = order && gather(frequencies, order).map((count) => (total += count));
  const at = (rank: number): number =>
    sorted[Math.min(sorted.length - 1, reached ? countBelow(reached, rank + 0.5) : rank)];
  return probabilities.map((probability) => {
    const position = probability * Math.max(0, sizeOf(sample) - 1);
    const below = Math.floor(position);
    return at(below) + (position - below) * (at(Math.ceil(position)) - at(below));
  });
}

/** The probabilities that cut a sample into so many equal parts. */
export function evenCuts(parts: number): number[] {
  return range(parts - 1).map((cut) => (cut + 1) / parts);
}

/** How many values differ, counting no further than `enough`. */
export function distinctCount({ values }: Sample, enough: number): number {
  const seen = new Set<number>();
  for (let at = 0; at < values.length && seen.size < enough; at++) seen.add(values[at]);
  return seen.size;
}
