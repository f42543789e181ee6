/** How the mean follows from the linear predictor. */
export interface Link {
  name: string;
  predictor(mean: number): number;
  mean(predictor: number): number;
  /** The mean's derivative by the predictor. */
  slope(predictor: number): number;
  /** The predictor in words, for a target that is a number or, with `isEvent`, a class such as `y = yes`. */
  describe(target: string, isEvent: boolean): string;
  /** Its class in statsmodels. R knows it by its name. */
  statsmodels: string;
}

export const identityLink: Link = {
  name: 'identity',
  predictor: (mean) => mean,
  mean: (predictor) => predictor,
  slope: () => 1,
  describe: (target, isEvent) => (isEvent ? `the probability of ${target}` : target),
  statsmodels: 'Identity',
};

export const logLink: Link = {
  name: 'log',
  predictor: Math.log,
  mean: Math.exp,
  slope: Math.exp,
  describe: (target, isEvent) => `the log of the ${isEvent ? 'probability of' : 'expected'} ${target}`,
  statsmodels: 'Log',
};

export const logitLink: Link = {
  name: 'logit',
  predictor: (mean) => Math.log(mean / (1 - mean)),
  mean: (predictor) => 1 / (1 + Math.exp(-predictor)),
  slope: (predictor) => 1 / (2 + 2 * Math.cosh(predictor)),
  describe: (target) => `the log odds of ${target}`,
  statsmodels: 'Logit',
};
