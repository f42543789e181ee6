import { normalBelow, normalDensity, normalQuantile } from '../linalg/distributions';

/** How the mean follows from the linear predictor. */
export interface Link {
  name: string;
  predictor(mean: number): number;
  mean(predictor: number): number;
  /** The mean's derivative by the predictor. */
  slope(predictor: number): number;
  /** Its second derivative. */
  bend(predictor: number): number;
  /** The predictor is in units of the target, so no size of it is small in itself. */
  hasUnits?: true;
  /** The predictor in words, for a target that is a number or, with `isEvent`, a class such as `y = yes`. */
  describe: (target: string, isEvent: boolean) => string;
  /** Its class in statsmodels. R knows it by its name. */
  statsmodels: string;
  /** The mean in SQL, from a predictor that needs no brackets. */
  sql(predictor: string): string;
}

export const identityLink: Link = {
  name: 'identity',
  predictor: (mean) => mean,
  mean: (predictor) => predictor,
  slope: () => 1,
  bend: () => 0,
  hasUnits: true,
  describe: (target, isEvent) => (isEvent ? `the probability of ${target}` : target),
  statsmodels: 'Identity',
  sql: (predictor) => predictor,
};

export const logLink: Link = {
  name: 'log',
  predictor: Math.log,
  mean: Math.exp,
  slope: Math.exp,
  bend: Math.exp,
  describe: (target, isEvent) => `the log of the ${isEvent ? 'probability of' : 'expected'} ${target}`,
  statsmodels: 'Log',
  sql: (predictor) => sqlExp(predictor),
};

export const logitLink: Link = {
  name: 'logit',
  predictor: (mean) => Math.log(mean / (1 - mean)),
  mean: (predictor) => 1 / (1 + Math.exp(-predictor)),
  slope: (predictor) => 1 / (2 + 2 * Math.cosh(predictor)),
  bend: (predictor) => -Math.tanh(predictor / 2) / (2 + 2 * Math.cosh(predictor)),
  describe: (target) => `the log odds of ${target}`,
  statsmodels: 'Logit',
  sql: (predictor) => `1 / (1 + ${sqlExp(`-${predictor}`, '1e300')})`,
};

export const inverseLink: Link = {
  name: 'inverse',
  predictor: (mean) => 1 / mean,
  mean: (predictor) => 1 / predictor,
  slope: (predictor) => -1 / predictor ** 2,
  bend: (predictor) => 2 / predictor ** 3,
  hasUnits: true,
  describe: (target, isEvent) => `1 over the ${isEvent ? 'probability of' : 'expected'} ${target}`,
  statsmodels: 'InversePower',
  sql: (predictor) => `1 / NULLIF(${predictor}, 0)`,
};

export const probitLink: Link = {
  name: 'probit',
  predictor: normalQuantile,
  mean: normalBelow,
  slope: normalDensity,
  bend: (predictor) => -predictor * normalDensity(predictor),
  describe: (target) => `the probit of ${target}`,
  statsmodels: 'Probit',
  sql: normalBelowInSql,
};

export const cloglogLink: Link = {
  name: 'cloglog',
  predictor: (mean) => Math.log(-Math.log1p(-mean)),
  mean: (predictor) => -Math.expm1(-Math.exp(predictor)),
  slope: (predictor) => Math.exp(predictor - Math.exp(predictor)),
  bend: (predictor) => Math.exp(predictor - Math.exp(predictor)) - Math.exp(2 * predictor - Math.exp(predictor)),
  describe: (target) => `the log hazard of ${target}`,
  statsmodels: 'CLogLog',
  sql: (predictor) => `CASE WHEN ${predictor} > 6 THEN 1 ELSE 1 - EXP(-${sqlExp(predictor)}) END`,
};

/**
 * SQL has no Φ. This is the midpoint rule, with step h and a term for the poles, on
 * Φ(−z) = z e^(−z²/2) / π · ∫₀^∞ e^(−t²/2) / (t² + z²) dt. Its error is about e^(−2π²/h²), which is under 1e-17.
 */
function normalBelowInSql(z: string): string {
  const step = 0.7;
  const float = (value: number): string => value.toExponential();
  const terms = Array.from({ length: 13 }, (_, at) => {
    const square = ((at + 0.5) * step) ** 2;
    return `${float((step / Math.PI) * Math.exp(-square / 2))} / (${float(square)} + ${z} * ${z})`;
  });
  const value = `1 / (1 + EXP(${float((-2 * Math.PI) / step)} * ${z})) - ${z} * EXP(-${z} * ${z} / 2) * (\n  ${terms.join('\n  + ')}\n)`;
  return `CASE WHEN ${z} < -17 THEN 0 WHEN ${z} > 9 THEN 1 ELSE ${value} END`;
}

/** PostgreSQL stops where EXP underflows or overflows. `huge` stands for a value past the largest. */
export function sqlExp(x: string, huge = 'NULL'): string {
  return `CASE WHEN ${x} < -690 THEN 0 WHEN ${x} > 690 THEN ${huge} ELSE EXP(${x}) END`;
}
