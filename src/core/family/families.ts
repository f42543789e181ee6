import type { Fix } from '../base/refusal';
import { binomial } from './binomial';
import type { Family } from './family';
import { gaussian } from './gaussian';
import { poisson } from './poisson';

/** In the order in which they are offered. */
export const families: Family[] = [gaussian, binomial, poisson];

/** The family of a model that names none: for a category with so many levels, or for these numbers. */
export function suitedFamily(target: { levels: string[] } | { values: Float64Array }): Family {
  const isBinary = 'levels' in target ? target.levels.length === 2 : target.values.every((y) => y === 0 || y === 1);
  return isBinary ? binomial : gaussian;
}

export const leastSquaresFix: Fix = { title: 'Use least squares', patch: { family: gaussian.name } };
