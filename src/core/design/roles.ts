import type { Factor, NumberVariable, Variable } from './variable';

/** The variables of a model, by the part that they play. */
export interface Roles {
  target: Variable;
  /** The predictors, each once. */
  predictors: Variable[];
  offsets: NumberVariable[];
  weights?: NumberVariable;
  frequency?: NumberVariable;
  cluster?: Variable;
  secondCluster?: Variable;
  time?: NumberVariable;
  /** The variables after the bar, each once. */
  absorbed: Factor[];
  /** The groups and the slopes of the random terms, each once. */
  pooled: Variable[];
  /** Absent in the rows that say nothing of the coefficients. Its label says why. */
  informative?: Variable;
}

export function allOf(roles: Roles): Variable[] {
  const { target, predictors, offsets, weights, frequency, cluster, secondCluster, time, absorbed, pooled } = roles;
  const others = [weights, frequency, cluster, secondCluster, time].filter((variable) => variable !== undefined);
  return [target, ...predictors, ...offsets, ...others, ...absorbed, ...pooled];
}
