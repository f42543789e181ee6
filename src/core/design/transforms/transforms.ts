import type { CallExpression } from '../../formula/syntax';
import { arithmetic } from './arithmetic';
import type { Transform } from './transform';
import { asIs, categorical, offsetTerm } from './wrappers';

/** Every function of formulas, in the order in which they are offered. */
export const transforms: Transform[] = [categorical, asIs, offsetTerm, ...arithmetic];

/** For a call whose name has been matched. */
export function transformOf({ name }: CallExpression): Transform {
  return transforms.find((transform) => transform.name === name) as Transform;
}
