import { factsOf } from '../design/classes';
import type { Design } from '../design/design';
import { transforms } from '../design/transforms/transforms';
import { families } from '../family/families';
import { mostClasses } from '../family/multinomial';
import type { Offer } from '../report/offer';

const functions = transforms.map(({ name, aliases, parameters, options, summary, isOutermost, menu }) => ({
  name,
  aliases,
  parameters,
  options,
  summary,
  isOutermost,
  menu,
}));

/** Without a design nothing is known of the target, and every family is offered. */
export function offerFor(design?: Design): Offer {
  const facts = design && factsOf(design.roles.target);
  const isCount = facts?.kind === 'number' && facts.isWhole && facts.low >= 0 && facts.high > 1;
  const isShare = facts?.kind === 'number' && !facts.isWhole && facts.low >= 0 && facts.high <= 1;
  return {
    functions,
    families: families.map(({ name, title, purpose, links, target }) => ({
      name,
      title,
      purpose,
      links: links.map(({ link }) => link.name),
      isLeastSquares: !!links[0].isLeastSquares,
      takesTrials: !!target.takesTrials,
      suits: !facts || target.suits(facts),
    })),
    trials: facts?.kind === 'trials' || isCount ? 'count' : isShare ? 'share' : undefined,
    classes: design?.model.classes?.slice(0, mostClasses),
  };
}
