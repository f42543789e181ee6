import type { Fix } from '../base/refusal';
import type { Model } from '../model/model';
import { binomial, quasiBinomial } from './binomial';
import { coxFamily } from './durations';
import type { Family, TargetFacts } from './family';
import { gamma } from './gamma';
import { gaussian } from './gaussian';
import { multinomial } from './multinomial';
import { negativeBinomial } from './negative-binomial';
import { ordinalFamily } from './ordinal';
import { poisson, quasiPoisson } from './poisson';

/** In the order in which they are offered. */
export const families: Family[] = [
  gaussian,
  binomial,
  quasiBinomial,
  multinomial,
  ordinalFamily,
  poisson,
  negativeBinomial,
  quasiPoisson,
  gamma,
  coxFamily,
];

export const linkNames = [...new Set(families.flatMap(({ links }) => links.map(({ link }) => link.name)))];

/** The family of a model that names none. `hasPositive` sets one class against the rest, and `hasExposure` is a logged offset. */
export function suitedFamily(
  { kind, distinct, low, high, isWhole }: TargetFacts,
  hasPositive: boolean,
  hasExposure: boolean,
): Family {
  if (kind === 'duration') return coxFamily;
  if (kind === 'number' && isWhole && low >= 0) return high <= 1 ? binomial : hasExposure ? poisson : gaussian;
  if (kind === 'number') return gaussian;
  if (kind === 'trials' || distinct === 2 || (hasPositive && distinct > 2)) return binomial;
  return distinct > 2 ? multinomial : gaussian;
}

/** One class against the rest is two classes, whichever family of classes was named. */
export function againstTheRest(family: Family): Family {
  return (family.target.isPerClass ?? family.target.isOrdered) ? binomial : family;
}

export function familyFix({ name, title }: Family, { link }: Model): Fix {
  return {
    title: `Use ${inSentence(title)}`,
    patch: link === undefined ? { family: name } : { family: name, link: null },
  };
}

export function inSentence(title: string): string {
  return title.toLowerCase().replace(/poisson|gaussian|cox/, (name) => name[0].toUpperCase() + name.slice(1));
}
