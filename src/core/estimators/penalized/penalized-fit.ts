import type { Checkpoint } from '../../base/checkpoint';
import { formatCount, listOf, plural } from '../../base/wording';
import { slopeColumns } from '../../design/columns/columns';
import { tabulateCoefficients, type Estimate } from '../../inference/coefficients';
import type { Fit } from '../../inference/fit';
import { objectiveOf, penaltyTitle } from '../../model/options';
import type { FitReport } from '../../report/fit';
import { tolerances } from '../../solve/tolerances';
import { scoreFolds } from '../regression/held-out';
import { fittedValues, type Solved } from '../regression/regression';
import { restrictedFits } from '../regression/restriction';
import { penalizedCoordinates, penalizedPath, type AlphaSearch } from './alpha-search';
import type { NetFit } from './elastic-net';
import { notUnique, unequalScales } from './notices';

export interface PenalizedSolved extends Solved {
  solution: NetFit;
  alpha: number;
  search?: AlphaSearch;
}

const pathsShown = 60;
/** Holding more coefficients at zero costs more than a new fit. */
const mostHeld = 300;

/** What a penalty changes in the fit that the plain kind has assembled. */
export function penalizedFit(plain: Fit, solved: PenalizedSolved, checkpoint: Checkpoint): Fit {
  const { design, response, solution, alpha, search } = solved;
  const tied = new Set(solution.interchangeable);
  return {
    ...plain,
    parameterCount: solved.rank.rank,
    chosen: search ? { penalty: { alpha } } : {},
    settlesUndetermined: true,
    nesting: undefined,
    coefficients() {
      const estimateOf = (column: number): Estimate => ({
        value: solution.coefficients[column],
        variance: NaN,
        estimable: !tied.has(column),
      });
      return tabulateCoefficients(design.columns, estimateOf, { hasRatios: !!response.likelihood.ratio }, checkpoint);
    },
    describe: () => describePenalty(plain.describe(), solved),
    notices: () =>
      [
        plain.notices(),
        notUnique(solved, [...tied], checkpoint) ?? [],
        unequalScales(solved.single.design, checkpoint) ?? [],
      ].flat(),
    heldOut: (split) =>
      scoreFolds(solved, split, penalizedPath(solved, penalizedCoordinates(solved, checkpoint), [alpha]), checkpoint),
    restricted() {
      const holding =
        !response.layers && !response.likelihood.family.shape && restrictedFits(solved, solution, checkpoint);
      if (!holding) return undefined;
      return (columns) => {
        const found =
          columns.length <= mostHeld
            ? holding(columns, (objective) => 10 * tolerances.newtonGain * objective)
            : undefined;
        return found && { estimates: found.coefficients, means: [fittedValues(response, found.point.rows())] };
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
