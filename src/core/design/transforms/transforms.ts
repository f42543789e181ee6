import type { CallExpression } from '../../formula/syntax';
import { arithmetic } from './arithmetic';
import { cut, quantileCut } from './bands';
import { categorical, relevel } from './categories';
import { ifElse, isGap } from './choices';
import { dateParts } from './date-parts';
import { poly } from './poly';
import { scalings } from './scaling';
import { bSpline, naturalSpline } from './splines';
import type { Transform } from './transform';
import { successesAndFailures } from './trials';
import { asIs, asNumeric, offsetTerm } from './wrappers';

/** Every function of formulas, in the order in which they are offered. */
export const transforms: Transform[] = [
  categorical,
  asIs,
  offsetTerm,
  ...arithmetic,
  naturalSpline,
  bSpline,
  poly,
  ...scalings,
  quantileCut,
  cut,
  ifElse,
  isGap,
  relevel,
  ...dateParts,
  asNumeric,
  successesAndFailures,
];

/** For a call whose name has been matched. */
export function transformOf({ name }: CallExpression): Transform {
  return transforms.find((transform) => transform.name === name) as Transform;
}
