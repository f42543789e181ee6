import { absorbed } from './absorbed/absorbed';
import type { Choices, Estimator } from './estimator';
import { glm } from './glm/glm';
import { leastSquares } from './least-squares/least-squares';
import { multinomial } from './multinomial/multinomial';
import { penalized } from './penalized/penalized';

/** The kinds that fit a family as it is. Penalties and absorbed factors build on them. */
const plain = [multinomial, leastSquares, glm];

const estimators: Estimator[] = [absorbed(plain), penalized(plain), ...plain];

export function estimatorOf(choices: Choices): Estimator {
  return estimators.find((estimator) => estimator.applies(choices)) as Estimator;
}
