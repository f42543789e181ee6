import type { FittedModel } from '../analysis/fit';
import type { Obstacle, Refusal } from '../base/refusal';
import type { Language } from '../design/transforms/spelling';
import type { FitPlan } from './plan/fit-plan';
import type { ScriptPlan } from './plan/script-plan';
import { pythonScript } from './python/script';
import { sklearnFit } from './python/sklearn';
import { sklearnObstacle } from './python/sklearn-limits';
import { statsmodelsFit, statsmodelsObstacle } from './python/statsmodels';
import { rObstacle, rScript } from './r/script';
import { sparkObstacle } from './spark/estimator';
import { sparkScript } from './spark/script';
import { type QueryOptions, sqlObstacle, sqlQuery } from './sql/query';

/** A library or language that a model can be handed to. */
export type ScriptTarget = Target & (Fitter | Scorer);

interface Target {
  /** After `--to`. */
  name: string;
  title: string;
  /** The editor's id of its language. */
  language: string;
  /** The language in which it writes a formula's functions. */
  spelling: Language | 'sql';
  obstacle(fitted: FittedModel, plan: FitPlan): Obstacle | undefined;
}

/** It reads the file and fits the model again. */
interface Fitter {
  /** Whether it holds the whole design matrix in memory. */
  isDense: boolean;
  write(plan: ScriptPlan): string | Refusal;
}

/** It applies Fullrank's coefficients to other rows. */
interface Scorer {
  score(fitted: FittedModel, options: QueryOptions): string;
}

const inPythonMemory = { language: 'python', spelling: 'python', isDense: true } as const;

export const scriptTargets: ScriptTarget[] = [
  {
    name: 'statsmodels',
    title: 'statsmodels',
    ...inPythonMemory,
    obstacle: statsmodelsObstacle,
    write: (plan) => pythonScript(plan, statsmodelsFit),
  },
  {
    name: 'sklearn',
    title: 'scikit-learn',
    ...inPythonMemory,
    obstacle: sklearnObstacle,
    write: (plan) => pythonScript(plan, sklearnFit),
  },
  { name: 'r', title: 'R', language: 'r', spelling: 'r', isDense: true, obstacle: rObstacle, write: rScript },
  {
    name: 'pyspark',
    title: 'PySpark',
    language: 'python',
    spelling: 'sql',
    isDense: false,
    obstacle: sparkObstacle,
    write: sparkScript,
  },
  { name: 'sql', title: 'SQL', language: 'sql', spelling: 'sql', obstacle: sqlObstacle, score: sqlQuery },
];
