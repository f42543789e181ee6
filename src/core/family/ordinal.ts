import type { Family } from './family';
import { cloglogLink, logitLink, probitLink } from './links';
import { mostClasses, multinomial } from './multinomial';

export const mostAnswers = 15;

/** A link gives the chance of an answer up to each, from its threshold less the predictor. */
export const ordinalFamily: Family = {
  ...multinomial,
  name: 'ordinal',
  title: 'Ordinal regression',
  purpose: 'ordered answers',
  links: [{ link: logitLink, ratio: 'odds' }, { link: probitLink }, { link: cloglogLink }],
  target: {
    needs: `a target with 2 to ${mostClasses} ordered values`,
    classes: 'always',
    isOrdered: true,
    suits: ({ kind, distinct }) =>
      (kind === 'category' || kind === 'number') && distinct > 2 && distinct <= mostAnswers,
  },
  spelling: { r: 'ordinal::clm' },
};
