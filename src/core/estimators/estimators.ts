import { absorbed } from './absorbed/absorbed';
import { cox } from './cox/cox';
import type { Choices, Estimator } from './estimator';
import { glm } from './glm/glm';
import { leastSquares } from './least-squares/least-squares';
import { mixed } from './mixed/mixed';
import { multinomial } from './multinomial/multinomial';
import { ordinal } from './ordinal/ordinal';
import { penalized } from './penalized/penalized';

/** The kinds that fit a family as it is. Penalties and absorbed factors build on them. */
const plain = [multinomial, leastSquares, glm];

const estimators: Estimator[] = [ordinal, cox, mixed, absorbed(plain), penalized(plain), ...plain];

export function estimatorOf(choices: Choices): Estimator {
  return estimators.find((estimator) => estimator.applies(choices)) as Estimator;
}
