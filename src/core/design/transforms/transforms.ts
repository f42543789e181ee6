import {
  type CallExpression,
  childrenOf,
  type Expression,
  isComparator,
  readsColumn,
  walk,
} from '../../formula/syntax';
import { arithmetic } from './arithmetic';
import { cut, quantileCut } from './bands';
import { categorical, relevel } from './categories';
import { ifElse, isGap } from './choices';
import { dateParts } from './date-parts';
import { eventStudy } from './event-study';
import { fill } from './fill';
import { lags } from './lags';
import { poly } from './poly';
import { scalings } from './scaling';
import { bSpline, naturalSpline } from './splines';
import { duration, strata } from './survival';
import type { Transform } from './transform';
import { asIs, asNumeric, offsetTerm, successesAndFailures } from './wrappers';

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
  fill,
  relevel,
  eventStudy,
  ...lags,
  ...dateParts,
  asNumeric,
  successesAndFailures,
  duration,
  strata,
];

/** For a call whose name has been matched. */
export function transformOf({ name }: CallExpression): Transform {
  return transforms.find((transform) => transform.name === name) as Transform;
}

/** Whether an expression takes its dates by the clock in their cells: a part of a date does, and so does a comparison with a day. */
export function readsClock(expression: Expression): boolean {
  if (expression.kind === 'call') return !!transformOf(expression).spelling.readsClock;
  const operator = expression.kind === 'chain' ? expression.rest[0].operator : undefined;
  return !!operator && (operator === '%in%' || isComparator(operator)) && !childrenOf(expression).every(readsColumn);
}

export function readsOtherTimes(expression: Expression): boolean {
  return [...walk(expression)].some((node) => node.kind === 'call' && !!transformOf(node).overTime);
}
