import type { Checkpoint } from '../../base/checkpoint';
import { isRefusal, type Refusal } from '../../base/refusal';
import type { Design } from '../../design/design';
import type { Rank } from '../../rank/rank';
import { conclude } from './conclude';
import type { Regression, RegressionKind, Solved, Solver } from './regression';
import { prepareResponse } from './response';
import { solveSmooth } from './smooth';
import { readTarget } from './target';

type Steps = Omit<RegressionKind, 'fit' | 'pose' | 'solve'> & Partial<RegressionKind>;

/** A kind with the common steps wherever it has none of its own. */
export function regressionKind(steps: Steps): RegressionKind {
  const kind: RegressionKind = {
    pose: poseRegression,
    solve(regression, solver) {
      const solution = solver(regression);
      return isRefusal(solution) ? solution : { regression, solution };
    },
    fit(design, rank, checkpoint) {
      const regression = kind.pose(design, rank, checkpoint);
      if (isRefusal(regression)) return regression;
      const solved = solveWith(
        kind,
        regression,
        (each, start) => solveSmooth(each, undefined, checkpoint, start),
        checkpoint,
      );
      return isRefusal(solved) ? solved : kind.assemble(solved, checkpoint);
    },
    ...steps,
  };
  return kind;
}

export function poseRegression(design: Design, rank: Rank): Regression | Refusal {
  const response = prepareResponse(design, readTarget(design));
  return isRefusal(response)
    ? response
    : { design, rank, response, single: { design, rank }, parameterCount: rank.rank };
}

export function solveWith(
  kind: RegressionKind,
  regression: Regression,
  solver: Solver,
  checkpoint: Checkpoint,
): Solved | Refusal {
  const found = kind.solve(regression, solver);
  return isRefusal(found) ? found : conclude(found.regression, found.solution, checkpoint);
}
