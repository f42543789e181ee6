import type { Notice } from '../base/notice';
import { isRefusal, type Obstacle, type WaysOut } from '../base/refusal';
import { chooseTarget } from '../design/classes';
import type { Design } from '../design/design';
import type { Resolved } from '../design/resolve';
import { expandFormula } from '../formula/terms';
import { errorKindOf } from '../inference/errors/kinds';
import { errorsOf, penaltyOf } from '../model/options';
import { applyPatch, type Patch } from '../model/patch';
import type { Choices, Feature } from './estimator';
import { estimatorOf } from './estimators';

export function whyNot(feature: Feature, choices: Choices): Obstacle | undefined {
  return estimatorOf(choices).whyNot(feature, choices);
}

/** All that a model asks of its kind and cannot have. */
export function obstaclesTo(choices: Choices): Obstacle[] {
  const { stored, formula, penalty, solver } = choices;
  const errors = whyNot('errors', choices) ? undefined : errorKindOf({ errors: errorsOf(stored).kind });
  const asked: (Feature | false | undefined)[] = [
    penalty.alpha !== 0 && 'penalty',
    formula.absorbed && 'absorbing',
    formula.random && 'pooling',
    !formula.intercept && 'no-intercept',
    stored.se !== undefined && errors?.isRobust && 'sandwich',
    solver !== 'auto' && solver,
    'likelihood',
    formula.offsets.length > 0 && 'offset',
    errors?.needs,
  ];
  return asked.flatMap((feature) => (feature && whyNot(feature, choices)) || []);
}

/** Why a change to a model would be refused, as far as that shows without a look at the rows. */
export function whyNotPatch({ model, frame }: Resolved, patch: Patch): string | undefined {
  const stored = applyPatch(model.stored, patch);
  // Another reading of the file has other columns.
  const formula = patch.formula && !patch.read ? expandFormula(patch.formula, model.scope) : model.formula;
  if (isRefusal(formula)) return formula.error.message;
  const hasOwnIntercept = formula.intercept && !formula.absorbed && !whyNot('no-intercept', model);
  if (formula.terms.length === 0 && !hasOwnIntercept) return 'The model would have no columns';
  const isRetargeted = ['family', 'link', 'positive'].some((key) => key in patch);
  const target = isRetargeted ? chooseTarget({ ...model, stored }, frame.roles) : model;
  if (isRefusal(target)) return target.error.message;
  const known = obstaclesTo(model).map(({ reason }) => reason);
  return obstaclesTo({ ...target, stored, formula, penalty: penaltyOf(stored), solver: stored.solver ?? 'auto' })
    .map(({ reason }) => reason)
    .find((reason) => !known.includes(reason));
}

/** A finding or a refusal without those of its fixes that the model would refuse. */
export function withSoundFixes<Found extends WaysOut>(resolved: Resolved, found: Found): Found {
  return { ...found, fixes: found.fixes?.filter(({ patch }) => !whyNotPatch(resolved, patch)) };
}

export function resolvedOf(design: Design): Resolved {
  return { model: design.model, frame: design };
}

export function soundNotices(design: Design, notices: Notice[]): Notice[] {
  return notices.map((notice) => withSoundFixes(resolvedOf(design), notice));
}
