import type { Checkpoint } from '../base/checkpoint';
import type { Notice } from '../base/notice';
import type { Obstacle, Refusal } from '../base/refusal';
import type { Design } from '../design/design';
import type { Resolved, ResolvedModel } from '../design/resolve';
import type { Variable } from '../design/variable';
import type { VariableStore } from '../design/variable-store';
import type { FoundDependency } from '../findings/dependencies';
import type { Survey } from '../findings/survey';
import type { Fit } from '../inference/fit';
import type { Rank } from '../rank/rank';
import type { DesignReport } from '../report/design';

/** A kind of model. Each has a folder here, and a line in `estimators.ts`. */
export interface Estimator {
  name: string;
  /** Whether a model asks for this kind. The first in the table that applies is taken. */
  applies(choices: Choices): boolean;
  /** Why it cannot do this. Fixes, controls, refusals and exports all ask here. */
  whyNot(feature: Feature, choices: Choices): Obstacle | undefined;
  /** For a kind whose design is not simply the formula's columns. `onRows` resolves the model on fewer rows. */
  design?(
    store: VariableStore,
    resolved: Resolved,
    onRows: (present: Variable) => Resolved | Refusal,
  ): Design | Refusal;
  /** For a kind that has more to say of the design than the common findings do. */
  describeDesign?(design: Design, checkpoint: Checkpoint): Partial<DesignReport>;
  dependencies?(design: Design, rank: Rank, checkpoint: Checkpoint, survey?: Survey): FoundDependency[];
  designNotices?(design: Design, survey: Survey, checkpoint: Checkpoint): Notice[];
  fit(posed: Posed): Fit | Refusal;
}

/** What every kind fits. The checkpoint also serves the parts of a fit that are computed later. */
export interface Posed {
  design: Design;
  rank: Rank;
  checkpoint: Checkpoint;
}

/** As much of a model as decides its kind, and what that kind can do. */
export type Choices = Pick<ResolvedModel, 'stored' | 'formula' | 'likelihood' | 'classes' | 'penalty' | 'solver'>;

/** What a model can ask of its kind. `likelihood` is its own family and link; `other-scripts` are all exports but R's. */
export type Feature =
  | 'likelihood'
  | 'penalty'
  | 'absorbing'
  | 'offset'
  | 'normal-equation'
  | 'gradient-descent'
  | 'errors'
  | 'sandwich'
  | 'no-intercept'
  | 'pooling'
  | 'leverage'
  | 'jackknife'
  | 'other-scripts';
