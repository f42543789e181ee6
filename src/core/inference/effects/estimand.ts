import { addScaled, joinSparse, noEntries, range, type Sparse } from '../../linalg/vector';

/** A function of the coefficients, with its gradient. */
export interface Estimand {
  value: number;
  /** The gradient in two parts. Estimands of one batch have the same `shared`, which their differences therefore lack. */
  shared: Sparse;
  own: Sparse;
  /** Where it is not linear: whether the data determine the predictor of every row that it averages. */
  isDetermined?: boolean;
  /** Where absorbed levels take part: its derivative by each row's predictor. */
  byRow?: Float64Array;
}

export function gradientOf({ shared, own }: Estimand): Sparse {
  return joinSparse(shared, own);
}

export function difference(a: Estimand, b: Estimand): Estimand {
  return mixture({ ...a, shared: noEntries }, 1, { ...b, shared: noEntries }, -1);
}

export function logRatio(a: Estimand, b: Estimand): Estimand {
  return { ...mixture(a, 1 / a.value, b, -1 / b.value), value: Math.log(a.value / b.value) };
}

/** p · a + q · b */
export function mixture(a: Estimand, p: number, b: Estimand, q: number): Estimand {
  return {
    value: p * a.value + q * b.value,
    shared: noEntries,
    own: joinSparse(joinSparse(noEntries, gradientOf(a), p), gradientOf(b), q),
    isDetermined: a.isDetermined && b.isDetermined,
    byRow: a.byRow && b.byRow && addScaled(addScaled(new Float64Array(a.byRow.length), a.byRow, p), b.byRow, q),
  };
}

export function scaled(estimand: Estimand, factor: number): Estimand {
  return mixture(estimand, factor, estimand, 0);
}

/** Holm's step-down adjustment, over the p-values that exist. */
export function holm(pValues: (number | null)[]): (number | null)[] {
  const order = range(pValues.length)
    .filter((at) => pValues[at] !== null)
    .sort((a, b) => Number(pValues[a]) - Number(pValues[b]));
  const adjusted = [...pValues];
  let least = 0;
  order.forEach((at, place) => {
    least = Math.max(least, Math.min(1, (order.length - place) * Number(pValues[at])));
    adjusted[at] = least;
  });
  return adjusted;
}
