import type { Design } from '../../design/design';
import type { Fit } from '../../inference/fit';
import type { Rank } from '../../rank/rank';
import type { Response } from '../regression/response';
import type { Profiled } from './criteria';
import type { PooledGroup } from './groups';
import type { Minimum } from './minimize';

export interface MixedSolved {
  design: Design;
  rank: Rank;
  response: Response;
  groups: PooledGroup[];
  free: number[];
  minimum: Minimum<Profiled>;
  /** Under REML: the deviance by maximum likelihood. */
  unrestricted?: () => number;
  /** Under separation: the fit without the groups, which tells what grows without end. */
  separated?: Fit;
}
