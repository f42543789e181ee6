import type { FittedModel } from '../analysis/fit';
import type { Language } from '../design/transforms/spelling';
import type { FitPlan } from './plan/fit-plan';
import type { ScriptPlan } from './plan/script-plan';
import { pythonScript } from './python/script';
import { sklearnFit, sklearnObstacle } from './python/sklearn';
import { statsmodelsFit, statsmodelsObstacle } from './python/statsmodels';
import { glmnetObstacle } from './r/penalized';
import { rScript } from './r/script';

/** A library or language that a model can be handed to. */
export interface ScriptTarget {
  /** After `--to`. */
  name: string;
  title: string;
  language: Language;
  obstacle(fitted: FittedModel, plan: FitPlan): Obstacle | undefined;
  write(plan: ScriptPlan): string;
}

/** Why a target cannot reproduce a fit, and the change to the model with which it could. */
export interface Obstacle {
  reason: string;
  change: string;
}

export const scriptTargets: ScriptTarget[] = [
  {
    name: 'statsmodels',
    title: 'statsmodels',
    language: 'python',
    obstacle: statsmodelsObstacle,
    write: (plan) => pythonScript(plan, statsmodelsFit),
  },
  {
    name: 'sklearn',
    title: 'scikit-learn',
    language: 'python',
    obstacle: sklearnObstacle,
    write: (plan) => pythonScript(plan, sklearnFit),
  },
  { name: 'r', title: 'R', language: 'r', obstacle: glmnetObstacle, write: rScript },
];
