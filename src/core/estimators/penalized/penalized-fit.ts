import { formatCount, listOf, plural } from '../../base/wording';
import { slopeColumns } from '../../design/columns/columns';
import type { Fit } from '../../inference/fit';
import { objectiveOf, penaltyTitle } from '../../model/options';
import type { FitReport } from '../../report/fit';
import { toCoefficients } from '../../solve/coordinates';
import { tolerances } from '../../solve/tolerances';
import { scoreFolds } from '../regression/held-out';
import { fittedValues, type Solved } from '../regression/regression';
import { restrictedFits } from '../restriction';
import { type AlphaSearch, penalizedPath } from './alpha-search';
import { notUnique, unequalScales } from './notices';

export interface PenalizedSolved extends Solved {
  alpha: number;
  search?: AlphaSearch;
}

const pathsShown = 60;
/** Holding more coefficients at zero costs more than a new fit. */
const mostHeld = 300;

/** What a penalty changes in the fit that the plain kind has assembled. */
export function penalizedFit(plain: Fit, solved: PenalizedSolved): Fit {
  const { design, response, solution, alpha, search, checkpoint } = solved;
  return {
    ...plain,
    parameterCount: solved.rank.rank,
    chosen: search ? { penalty: { alpha } } : {},
    nesting: undefined,
    describe: () => describePenalty(plain.describe(), solved),
    notices: () => [plain.notices(), notUnique(solved) ?? [], unequalScales(solved.single) ?? []].flat(),
    heldOut: (split) => scoreFolds(solved, split, penalizedPath(solved, [alpha])),
    restricted() {
      const { optimum } = solution;
      if (!optimum || response.layers || response.likelihood.family.shape) return undefined;
      const holding = restrictedFits(design, optimum, checkpoint);
      const enough = (objective: number): number => 10 * tolerances.newtonGain * objective;
      if (!holding) return undefined;
      return (columns) => {
        const found = columns.length > mostHeld ? undefined : holding(columns, enough);
        if (!found) return undefined;
        const estimates = toCoefficients(optimum.coordinates, found.working);
        return { estimates, means: [fittedValues(response, found.point.rows())] };
      };
    },
  };
}

function describePenalty(report: FitReport, { design, solution, alpha, search }: PenalizedSolved): FitReport {
  const { columns, model } = design;
  const { kind, l1Ratio, lassoShare } = model.penalty;
  const slopes = slopeColumns(columns);
  const selects = lassoShare > 0;
  const kept = slopes.filter((column) => solution.coefficients[column] !== 0).map((column) => columns[column].name);
  const selection = `Kept ${formatCount(kept.length)} of ${plural(slopes.length, 'column')}${kept.length ? `: ${listOf(kept, 6)}` : ''}.`;
  const path = slopes
    .slice(0, pathsShown)
    .map((column) => ({ name: columns[column].name, estimates: search?.path.map((point) => point[column]) ?? [] }));
  return {
    ...report,
    title: report.isLeastSquares ? penaltyTitle(kind) : `${report.title} with ${penaltyTitle(kind).toLowerCase()}`,
    details: [
      `α = ${alpha}${search ? ' by cross-validation' : ''}`,
      ...(kind === 'elastic-net' ? [`ρ = ${l1Ratio}`] : []),
      ...report.details,
    ],
    objective: objectiveOf(report.objective, model.penalty),
    selects,
    labels: { ...report.labels, undetermined: 'tied' },
    notes: { ...report.notes, coefficients: selects ? selection : undefined },
    crossValidation: search && { ...search, path },
  };
}
