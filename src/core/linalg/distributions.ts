import betainc from '@stdlib/math-base-special-betainc';
import betaincinv from '@stdlib/math-base-special-betaincinv';
import erfc from '@stdlib/math-base-special-erfc';
import erfcinv from '@stdlib/math-base-special-erfcinv';
import gammainc from '@stdlib/math-base-special-gammainc';

// Every p-value is an upper tail taken directly, so that 1e-200 does not become 0.

export function chiSquaredTail(statistic: number, df: number): number {
  return statistic <= 0 ? 1 : statistic === Infinity ? 0 : gammainc(statistic / 2, df / 2, true, true);
}

/** With an infinite denominator df, this is the χ² test of `df · statistic`. */
export function fTail(statistic: number, df: number, dfResidual: number): number {
  if (dfResidual === Infinity) return chiSquaredTail(statistic * df, df);
  if (statistic <= 0) return 1;

  const scaled = df * statistic;
  const x = dfResidual / (dfResidual + scaled);
  return x < 0.5
    ? betainc(x, dfResidual / 2, df / 2)
    : betainc(scaled / (dfResidual + scaled), df / 2, dfResidual / 2, true, true);
}

/** The half-width of a 95% interval, in standard errors. */
export function criticalValue(df: number): number {
  if (df === Infinity) return normalQuantile(0.975);
  const share = betaincinv(0.95, 0.5, df / 2);
  return Math.sqrt((df * share) / (1 - share));
}

export function normalQuantile(probability: number): number {
  return -Math.SQRT2 * erfcinv(2 * probability);
}

export function normalDensity(value: number): number {
  return Math.exp(-(value * value) / 2) / Math.sqrt(2 * Math.PI);
}

export function normalBelow(value: number): number {
  return erfc(-value / Math.SQRT2) / 2;
}
