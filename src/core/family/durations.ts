import type { Family } from './family';
import { cloglogLink, type Link } from './links';

/** The mean is the chance of lasting, and the predictor the log of the hazard summed so far. */
const lastingLink: Link = {
  ...cloglogLink,
  name: 'log-hazard',
  predictor: (mean) => Math.log(-Math.log(mean)),
  mean: (predictor) => Math.exp(-Math.exp(predictor)),
  slope: (predictor) => -cloglogLink.slope(predictor),
  bend: (predictor) => -cloglogLink.bend(predictor),
};

export const coxFamily: Family = {
  name: 'cox',
  title: 'Cox regression',
  purpose: 'time to an event',
  links: [{ link: lastingLink, ratio: 'hazard' }],
  target: { needs: 'a target such as Surv(months, ended)', suits: ({ kind }) => kind === 'duration' },
  range: [0, 1],
  variance: (mean) => mean * (1 - mean),
  deviance: () => NaN,
  estimatesDispersion: false,
  spelling: { r: 'survival::coxph' },
};
