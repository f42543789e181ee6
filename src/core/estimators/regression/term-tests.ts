import { isRefusal } from '../../base/refusal';
import { layOut } from '../../design/design';
import { isFactor } from '../../design/variable';
import { ofCoefficients } from '../../inference/errors/covariance';
import { errorKindOf } from '../../inference/errors/kinds';
import type { Fit } from '../../inference/fit';
import type { Submodel } from '../../inference/term-tests';
import { crossWith } from '../../linalg/assemble';
import { Cholesky } from '../../linalg/cholesky';
import { addScaled } from '../../linalg/vector';
import { type Basis, decideRank } from '../../rank/rank';
import type { TermTest } from '../../report/fit';
import { basisCoordinates, gramUnder } from '../../solve/coordinates';
import { newton } from '../../solve/newton';
import { quasiNewton } from '../../solve/quasi-newton';
import { testTermsOf } from '../common-fit';
import { inLayers } from '../multinomial/layers';
import { hasOutliers, submodelDeviances } from '../restriction';
import { varianceInflation } from './inflation';
import { conclude } from './kind';
import type { Solved } from './regression';
import { constantPredictor, isLeastSquares, totalWeight } from './response';
import { rowLoss } from './row-loss';
import { fitByMoments, solveSmooth } from './smooth';
import { dispersionOf } from './statistics';

/** Beyond this many columns, refitting least squares without them is cheaper than their covariance matrix. */
const mostByWald = 40;

/** Likelihood-ratio tests under classical errors, and otherwise Wald's. A term that separates the rows gets none. */
export function testRegression(given: Solved, jointTest: Fit['jointTest']): TermTest[] {
  const { separation } = given;
  const solved = underTreatmentCoding(
    separation?.unbounded.every(Boolean) ? { ...given, covariance: undefined } : given,
  );
  const { design, rank, response, solution, covariance } = solved;
  const { deviance, optimum } = solution;
  const isPlain = isLeastSquares(response.likelihood);
  // A likelihood ratio would take the absorbed levels through a fit for each term.
  const isWaldOnly = errorKindOf(design.model)?.isRobust || (design.projection && !isPlain);
  const dispersion = isWaldOnly || !covariance ? NaN : dispersionOf(solved);
  const whole = { optimum: isPlain ? undefined : optimum, deviance, dispersion };
  const devianceOf = submodelDeviances(solved, whole, (basis, enough) => refitOn(basis, solved, enough));
  const testing = {
    estimates: solution.coefficients,
    covariance: covariance && ofCoefficients(covariance, rank),
    jointTest,
    scaledDeviance: isWaldOnly ? undefined : (submodel: Submodel) => (devianceOf(submodel) - deviance) / dispersion,
    mostByWald: isPlain ? mostByWald : 0,
    inflation: response.layers ? undefined : varianceInflation(solved),
  };
  const separated = separation?.growing.map((column) => given.design.columns[column].piece.term);
  return testTermsOf(solved, testing, separated);
}

/** The least deviance on some columns. The whole fit's curvature sets the start and the steps. */
function refitOn(
  basis: Basis,
  { design, response, solution, checkpoint }: Solved,
  enough: (deviance: number) => number,
): number {
  const { likelihood, layers, offset } = response;
  if (isLeastSquares(likelihood)) return fitByMoments(basis, response, checkpoint).deviance;
  // With no column left, every class is as likely as any other.
  if (layers && basis.recipes.length === 0) return 2 * totalWeight(response) * Math.log(layers.length);
  const coordinates = basisCoordinates(basis, constantPredictor(response));
  const loss = rowLoss(coordinates, response, checkpoint);
  if (solution.optimum && solution.information && !layers && !hasOutliers(design)) {
    const { products } = solution.information;
    const { predictor } = solution.rows();
    const whole = {
      size: 1,
      shift: coordinates.centre,
      values: offset ? addScaled(predictor.slice(), offset, -1) : predictor,
    };
    const cholesky = new Cholesky(gramUnder(coordinates, products, checkpoint), checkpoint);
    const start = cholesky.solve(crossWith(basis.matrix.columns, whole, products, checkpoint));
    const found = quasiNewton(loss, start, (slope) => cholesky.solve(slope), enough);
    if (found) return found.point.deviance - found.gain;
  }
  return newton(loss, new Float64Array(basis.recipes.length), {}, checkpoint).point.deviance;
}

/** With every level kept, terms are tested under treatment coding, which has the same span and a finite VIF. */
function underTreatmentCoding(solved: Solved): Solved {
  const { response, solution, checkpoint } = solved;
  const { design, rank } = solved.single;
  const { model, store, roles, projection } = design;
  if (model.coding !== 'one-hot' || rank.dependent.length === 0 || !roles.predictors.some(isFactor)) return solved;
  if (model.omit.length > 0 || projection) return solved;
  const recoded = layOut(store, { model: { ...model, coding: 'treatment', solver: 'auto' }, frame: design });
  if (isRefusal(recoded)) return solved;
  const single = { design: recoded, rank: decideRank(recoded, checkpoint), checkpoint };
  if (single.rank.rank !== rank.rank) return solved;
  const layered = response.layers ? inLayers(single, response.layers) : single;
  if (isRefusal(layered)) return solved;
  const twin = { ...solved, ...layered, single };
  if (!solved.covariance) return { ...twin, solution: { ...solution, information: undefined } };
  const concluded = conclude(solveSmooth(twin));
  return isRefusal(concluded) ? solved : concluded;
}
