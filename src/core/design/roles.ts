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
  /** Absent in the rows that say nothing of the coefficients. Its label says why. */
  informative?: Variable;
}

export function allOf({
  target,
  predictors,
  offsets,
  weights,
  frequency,
  cluster,
  secondCluster,
  time,
  absorbed,
}: Roles): Variable[] {
  return [target, ...predictors, ...offsets, weights, frequency, cluster, secondCluster, time, ...absorbed].filter(
    (variable) => variable !== undefined,
  );
}
