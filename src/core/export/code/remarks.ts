import type { FitPlan } from '../plan/fit-plan';

// What scripts in every language say of a fit.

export const startRemark =
  "# Under this link the usual start may give an impossible mean, so start at Fullrank's estimates.";

/** For a family with a shape. `isRefitted` says whether the script can estimate it again. */
export function shapeRemark({ likelihood }: FitPlan, isRefitted: boolean): string | false {
  const { shape } = likelihood.family;
  if (shape?.value === Infinity)
    return '# The counts vary no more than Poisson allows, so theta is infinite and the fit is Poisson.';
  return !!shape && !isRefitted && "# theta is Fullrank's estimate, and is held fixed.";
}
