import type { Family } from '../family/family';
import { isFactor, type NumberVariable, type Variable } from './variable';

/** The classes of a target in their order, if the family reads it as classes. */
export function classesOf(target: Variable, { target: { classes } }: Family): string[] | undefined {
  if (isFactor(target)) return classes && target.levels;
  return classes === 'always' ? distinctValues(target).map(String) : undefined;
}

/** In order. Two are expected, and those are found without a set. */
export function distinctValues({ values, extent: { low, high } }: NumberVariable): number[] {
  let others = 0;
  for (let row = 0; row < values.length; row++) others += +(values[row] !== low) & +(values[row] !== high);
  return [...new Set(others > 0 ? values : [low, high])].sort((a, b) => a - b);
}
