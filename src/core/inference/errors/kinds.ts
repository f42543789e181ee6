import type { Checkpoint } from '../../base/checkpoint';
import type { Refusal } from '../../base/refusal';
import { listOf } from '../../base/wording';
import type { Design } from '../../design/design';
import type { ResolvedModel } from '../../design/resolve';
import { dot } from '../../linalg/vector';
import type { Fit } from '../fit';
import { chiSquaredTest, fTest } from '../wald';
import { checkClusters, clusteredCovariance } from './clustered';
import { classicalCovariance, type Covariance, type WorkingCovariance } from './covariance';
import { type Equations, residualDf } from './equations';
import { jackknifeCovariance } from './jackknife';
import { neweyWestCovariance } from './newey-west';
import { hc1Covariance, hc3Covariance } from './robust';

/** A way to compute standard errors. Coefficients, term tests, comparisons and effects all use the model's one. */
export interface ErrorKind {
  /** As in the model and after `--se`. */
  name: string;
  /** In the panel's list. */
  title: string;
  /** In the title of a fit. The default has none. */
  label?: (model: ResolvedModel) => string;
  /** Otherwise it trusts the family's variance, and likelihood-ratio tests hold. */
  isRobust: boolean;
  /** Its name is followed by a colon and a column. */
  isClustered?: true;
  /** It needs the time, and its name may be followed by a colon and its lags. */
  isAlongTime?: true;
  /** What it needs of the kind of model, beside errors at all. */
  needs?: 'leverage' | 'jackknife';
  /** Its tests are t and F under every family, where it has degrees of freedom. */
  isSmallSample?: true;
  covariance(equations: Equations, checkpoint: Checkpoint): WorkingCovariance | Refusal;
  /** statsmodels' `cov_type`, without which only R is written, and fixest's `vcov` unless that is the clusters. */
  spelling: { statsmodels?: string; fixest?: string };
}

export const errorKinds: ErrorKind[] = [
  {
    name: 'classical',
    title: 'Classical',
    isRobust: false,
    covariance: modelBasedCovariance,
    spelling: { statsmodels: 'nonrobust' },
  },
  {
    name: 'hc1',
    title: 'Robust (HC1)',
    label: () => 'HC1 errors',
    isRobust: true,
    covariance: hc1Covariance,
    spelling: { statsmodels: 'HC1', fixest: 'hetero' },
  },
  {
    name: 'hc3',
    title: 'Robust (HC3)',
    label: () => 'HC3 errors',
    isRobust: true,
    needs: 'leverage',
    covariance: hc3Covariance,
    spelling: { statsmodels: 'HC3' },
  },
  {
    name: 'cluster',
    title: 'Clustered',
    label: ({ cluster, secondCluster }) => `errors clustered by ${listOf([cluster ?? [], secondCluster ?? []].flat())}`,
    isRobust: true,
    isClustered: true,
    covariance: clusteredCovariance,
    spelling: { statsmodels: 'cluster' },
  },
  {
    name: 'cr3',
    title: 'Cluster jackknife (CR3)',
    label: ({ cluster }) => `jackknife errors by ${cluster}`,
    isRobust: true,
    isClustered: true,
    needs: 'jackknife',
    isSmallSample: true,
    covariance: jackknifeCovariance,
    spelling: {},
  },
  {
    name: 'newey-west',
    title: 'Newey-West',
    label: ({ time }) => `Newey-West errors along ${time}`,
    isRobust: true,
    isAlongTime: true,
    isSmallSample: true,
    covariance: neweyWestCovariance,
    spelling: {},
  },
];

/** How each is written in a model. */
export const errorUsages = errorKinds.map(
  ({ name, isClustered, isAlongTime }) => name + (isClustered ? ':COLUMN' : isAlongTime ? '[:LAGS]' : ''),
);

export function errorKindOf({ errors }: Pick<ResolvedModel, 'errors'>): ErrorKind | undefined {
  return errorKinds.find(({ name }) => name === errors);
}

/** Whether the model's errors take each row to be independent of the others. */
export function takesRowsApart({ model }: Design): boolean {
  const kind = errorKindOf(model);
  return !kind?.isClustered && !kind?.isAlongTime;
}

/** The model's covariance. There is none where no degree of freedom is left to estimate it from. */
export function covarianceOf(equations: Equations, checkpoint: Checkpoint): WorkingCovariance | Refusal | undefined {
  const kind = errorKindOf(equations.design.model);
  const isExhausted = residualDf(equations) <= 0 && (equations.dispersion ?? kind?.isRobust);
  return checkClusters(equations) ?? (isExhausted ? undefined : kind?.covariance(equations, checkpoint));
}

function modelBasedCovariance(equations: Equations): WorkingCovariance {
  const dispersion = equations.dispersion?.() ?? 1;
  return {
    ...classicalCovariance(equations.information, dispersion, equations.dispersion ? residualDf(equations) : Infinity),
    ofRows: (influence) => dispersion * dot(influence, influence, equations.informationWeights),
  };
}

/** A model's errors as a stored model writes them. */
export function errorsText({ errors, cluster }: ResolvedModel): string | undefined {
  return errors && (cluster === null ? errors : `${errors}:${cluster}`);
}

/** Outside least squares: the test that a χ² statistic stands for under the model's errors. */
export function jointTestOf({ model }: Design, covariance: Covariance | undefined): Fit['jointTest'] {
  return covariance && covariance.df < Infinity && errorKindOf(model)?.isSmallSample
    ? fTest(covariance.df)
    : chiSquaredTest;
}
