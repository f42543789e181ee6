import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { isRefusal } from '../../base/refusal';
import { layOut } from '../../design/design';
import { isFactor } from '../../design/variable';
import { ofCoefficients } from '../../inference/errors/covariance';
import { errorKindOf } from '../../inference/errors/kinds';
import type { Fit } from '../../inference/fit';
import { testTerms, type TermTesting } from '../../inference/term-tests';
import { decideRank } from '../../rank/rank';
import type { TermTest } from '../../report/fit';
import { basisInLayers, inLayers } from '../multinomial/layered-rank';
import { conclude } from './conclude';
import { varianceInflation } from './inflation';
import type { Solved } from './regression';
import { isLeastSquares } from './response';
import { solveSmooth } from './smooth';
import { dispersionOf } from './statistics';
import { submodelDeviances } from './submodel';

/** Beyond this many columns, refitting least squares without them is cheaper than their covariance matrix. */
const mostByWald = 40;

/** Likelihood-ratio tests under classical errors, and otherwise Wald's. A term that separates the rows gets none. */
export function testRegression(given: Solved, jointTest: Fit['jointTest'], checkpoint: Checkpoint): TermTest[] {
  const { separation } = given;
  const solved = underTreatmentCoding(
    separation?.unbounded.every(Boolean) ? { ...given, covariance: undefined } : given,
    checkpoint,
  );
  const { design, rank, response, solution, covariance } = solved;
  const isPlain = isLeastSquares(response.likelihood);
  // A likelihood ratio would take the absorbed levels through a fit for each term.
  const isWaldOnly = errorKindOf(design.model)?.isRobust || (design.projection && !isPlain);
  const dispersion = once(() => dispersionOf(solved, solution));
  const devianceOf = once(() => submodelDeviances(solved, solution, dispersion(), checkpoint));
  const testing: TermTesting = {
    columns: design.columns,
    terms: design.terms,
    estimates: solution.coefficients,
    rank,
    covariance: covariance && ofCoefficients(covariance, rank),
    jointTest,
    basisOf: (isKept) => basisInLayers(design, isKept, checkpoint),
    scaledDeviance: isWaldOnly ? undefined : (submodel) => (devianceOf()(submodel) - solution.deviance) / dispersion(),
    mostByWald: isPlain ? mostByWald : 0,
    inflation: response.layers ? undefined : varianceInflation(solved, solution, checkpoint),
  };
  const separated = new Set(separation?.growing.map((column) => given.design.columns[column].piece.term));
  return testTerms(testing, checkpoint).map((term, index) =>
    separated.has(index) ? { ...term, statistic: null, pValue: null } : term,
  );
}

/** With every level kept, terms are tested under treatment coding, which has the same span and a finite VIF. */
function underTreatmentCoding(solved: Solved, checkpoint: Checkpoint): Solved {
  const { response, solution } = solved;
  const { design, rank } = solved.single;
  const { model, store, roles, projection } = design;
  if (model.coding !== 'one-hot' || rank.dependent.length === 0 || !roles.predictors.some(isFactor)) return solved;
  if (model.omit.length > 0 || projection) return solved;
  const recoded = layOut(store, { model: { ...model, coding: 'treatment', solver: 'auto' }, frame: design });
  if (isRefusal(recoded)) return solved;
  const single = { design: recoded, rank: decideRank(recoded, checkpoint) };
  if (single.rank.rank !== rank.rank) return solved;
  const layered = response.layers ? inLayers(single, response.layers, checkpoint) : single;
  if (isRefusal(layered)) return solved;
  const twin = { ...solved, ...layered, single };
  if (!solved.covariance) return { ...twin, solution: { ...solution, information: undefined } };
  const refit = solveSmooth(twin, undefined, checkpoint);
  const concluded = isRefusal(refit) ? refit : conclude(twin, refit, checkpoint);
  return isRefusal(concluded) ? solved : concluded;
}
