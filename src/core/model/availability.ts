import { penaltyOf, type FamilyName, type Model } from './model';

/** Why a solver cannot fit this model, if it cannot. */
export function whyNotSolver(solver: Model['solver'], model: Model, family: FamilyName): string | undefined {
  const { kind } = penaltyOf(model);
  if (!solver || solver === 'auto') return undefined;
  if (kind === 'lasso' || kind === 'elastic-net')
    return `${kind === 'lasso' ? 'Lasso' : 'Elastic net'} has corners, so it is solved by coordinate descent`;
  return solver === 'normal-equation' && family !== 'gaussian'
    ? 'The normal equation solves least squares only'
    : undefined;
}

export const familyTitles: Record<FamilyName, string> = {
  gaussian: 'Least squares',
  binomial: 'Logistic regression',
  poisson: 'Poisson regression',
};

/** What kind of model this is, in a few words. */
export function modelTitle(model: Model, family: FamilyName): string {
  const { kind } = penaltyOf(model);
  if (kind === 'none') return familyTitles[family];
  const penalty = { ridge: 'Ridge', lasso: 'Lasso', 'elastic-net': 'Elastic net' }[kind];
  return family === 'gaussian' ? penalty : `${familyTitles[family]} with ${penalty.toLowerCase()}`;
}

/** The objective that the fit minimises. */
export function objectiveOf(model: Model, family: FamilyName): string {
  const { kind, standardize, intercept } = penaltyOf(model);
  const loss = family !== 'gaussian' ? 'deviance' : (model.weights ?? model.frequency) ? 'Σ w(y − Xθ)²' : '‖y − Xθ‖²';
  if (kind === 'none') return loss;
  const θ = standardize ? 'sθ' : 'θ';
  const objective = {
    ridge: `${loss} + α‖${θ}‖²`,
    lasso: `${loss} / 2n + α‖${θ}‖₁`,
    'elastic-net': `${loss} / 2n + α(ρ‖${θ}‖₁ + (1 − ρ)‖${θ}‖² / 2)`,
  }[kind];
  return `${objective}, intercept ${intercept ? 'penalised' : 'free'}${standardize ? ', s = SD of each number column' : ''}`;
}
