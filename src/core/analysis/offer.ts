import { factsOf } from '../design/classes';
import type { Design } from '../design/design';
import type { ResolvedModel } from '../design/resolve';
import { transforms } from '../design/transforms/transforms';
import { obstaclesTo, resolvedOf, whyNot, whyNotPatch } from '../estimators/obstacles';
import { families } from '../family/families';
import { mostClasses } from '../family/multinomial';
import type { Terms } from '../formula/terms';
import { errorKinds } from '../inference/errors/kinds';
import { ownErrors, penaltyKinds } from '../model/options';
import { applyPatch, type Patch } from '../model/patch';
import type { Offer } from '../report/offer';

const solvers = ['normal-equation', 'gradient-descent'] as const;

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
  const whyNotWith = (patch: Patch): string | undefined => design && whyNotPatch(resolvedOf(design), patch);
  return {
    functions,
    families: families.map(({ name, title, purpose, links, target }) => ({
      name,
      title,
      purpose,
      links: links.map(({ link }) => link.name),
      whyNot: whyNotWith({ family: name, link: null }),
      takesTrials: !!target.takesTrials,
      suits: !facts || target.suits(facts),
    })),
    errors: errorKinds.map(({ name, title, isClustered, isAlongTime }) => ({
      name,
      title,
      isClustered,
      whyNot: isAlongTime && !design?.roles.time ? 'Choose a time under Rows' : whyNotWith({ se: name }),
    })),
    whyNot: {
      errors: design && whyNot('errors', design.model)?.reason,
      absorbing: design && whyNotAmended(design.model, { absorbed: [] }),
      pooling:
        design &&
        whyNotAmended({ ...design.model, stored: applyPatch(design.model.stored, ownErrors) }, { random: [] }),
      ...Object.fromEntries(penaltyKinds.map((kind) => [kind, whyNotWith({ penalty: { kind } })])),
      ...Object.fromEntries(solvers.map((solver) => [solver, whyNotWith({ solver })])),
    },
    trials: facts?.kind === 'trials' || isCount ? 'count' : isShare ? 'share' : undefined,
    classes: design?.model.classes?.slice(0, mostClasses),
  };
}

function whyNotAmended(model: ResolvedModel, change: Partial<Terms>): string | undefined {
  return obstaclesTo({ ...model, formula: { ...model.formula, ...change } }).at(0)?.reason;
}
