import type { Language } from '../../design/transforms/spelling';
import { comment, listIn, type Paragraph } from '../literal';
import type { FitPlan, PenaltyPlan } from '../plan/fit-plan';
import type { Context } from './operand';

// What scripts in every language say of a fit.

const assignments = { r: '<-', python: '=' };

/** Leaves `start`, if a fit of these columns must be told it. `factor` is code that multiplies it. */
export function spellStart(labels: string[], { fit: { start }, language }: Context, factor = ''): Paragraph {
  if (!start) return undefined;
  const values = labels.map((label) => start.get(label) as number);
  return [
    "# Under this link the usual start may give an impossible mean, so start at Fullrank's estimates.",
    `start ${assignments[language]} ${factor}${listIn(language, values)}`,
  ];
}

/** Leaves `alpha`. */
export function spellAlpha({ alpha, objective, isCrossValidated }: PenaltyPlan, language: Language): Paragraph {
  const origin = isCrossValidated ? "  # Chosen by Fullrank's cross-validation." : '';
  return [comment(`Minimise ${objective}.`), `alpha ${assignments[language]} ${alpha}${origin}`];
}

export function spellLabels(labels: string[], language: Language): string {
  return `# Fullrank's names for the columns.\nlabels ${assignments[language]} ${listIn(language, labels)}`;
}

/** For a family with a shape. `isRefitted` says whether the script can estimate it again. */
export function shapeRemark({ likelihood }: FitPlan, isRefitted: boolean): string | false {
  const { shape } = likelihood.family;
  if (shape?.value === Infinity)
    return '# The counts vary no more than Poisson allows, so theta is infinite and the fit is Poisson.';
  return !!shape && !isRefitted && "# theta is Fullrank's estimate, and is held fixed.";
}
