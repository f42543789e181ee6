import type { FittedModel } from '../analysis/fit';
import type { Language } from '../design/transforms/spelling';
import type { FitPlan } from './plan/fit-plan';
import type { ScriptPlan } from './plan/script-plan';
import { pythonScript } from './python/script';
import { sklearnFit } from './python/sklearn';
import { sklearnObstacle } from './python/sklearn-limits';
import { statsmodelsFit, statsmodelsObstacle } from './python/statsmodels';
import { rScript } from './r/script';

/** A library or language that a model can be handed to. */
export interface ScriptTarget {
  /** After `--to`. */
  name: string;
  title: string;
  language: Language;
  /** Absent if it can fit every model. */
  obstacle?(fitted: FittedModel, plan: FitPlan): Obstacle | undefined;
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
  { name: 'r', title: 'R', language: 'r', write: rScript },
];
