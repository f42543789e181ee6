import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { formatNumber } from '../../base/wording';
import { families, familyFix } from '../../family/families';
import { poisson } from '../../family/poisson';
import { mayHaveSamplingWeights } from '../../design/resolve';
import { errorKindOf } from '../../inference/errors/kinds';
import { chiSquaredTail } from '../../linalg/distributions';
import { mean } from '../../linalg/vector';
import type { Regression, Solved } from '../regression/regression';
import { pearsonDispersion } from '../regression/statistics';

export function infiniteShape({ design: { roles }, response }: Regression): Notice | undefined {
  if (response.likelihood.family.shape?.value !== Infinity) return undefined;
  const message = `${roles.target.atom.label} varies no more than Poisson counts do, so θ is infinite and this is the Poisson fit.`;
  const fixes = [{ title: 'Use Poisson regression', patch: { family: poisson.name } }];
  return { code: 'no-overdispersion', message, sources: roles.target.atom.sources, fixes };
}

export function overdispersion(solved: Solved): Notice | undefined {
  const { design, response, solution, covariance, parameterCount } = solved;
  const { family, link } = response.likelihood;
  if (!family.looser || response.classes || !covariance || errorKindOf(design.model)?.isRobust) return undefined;
  // A looser family would hide that the weights are no counts.
  if (mayHaveSamplingWeights(design)) return undefined;
  // At most one event in a row leaves no room for a wider spread.
  if (!response.trials && !response.precisions && response.y.every((count) => count === 0 || count === 1))
    return undefined;
  const dispersion = pearsonDispersion(solved);
  if (!(dispersion > 1.3)) return undefined;
  // Where few events are expected, a row's term of χ² varies by 2 + 1/V(μ), and not by 2.
  const varianceOf = (predictor: number, row: number): number =>
    (response.precisions?.[row] ?? 1) * family.variance(link.mean(predictor));
  const excess = solution.rows().predictor.map((predictor, row) => Math.min(50, 1 / varianceOf(predictor, row)));
  const df = (response.observations - parameterCount) / (1 + mean(excess, design.roles.frequency?.values) / 2);
  if (chiSquaredTail(dispersion * df, df) > 0.005) return undefined;
  const { label, sources } = design.roles.target.atom;
  const message = `${label} varies ${formatNumber(dispersion, 3)} times as much as this family allows, so the errors are about ${formatNumber(Math.sqrt(dispersion), 2)} times too small, and the p-values too.`;
  const looser = family.looser.flatMap((name) => families.filter((other) => other.name === name));
  const fixes = looser.map((other): Fix => ({
    ...familyFix(other, design.model.stored),
    patch: { family: other.name },
  }));
  fixes.push({ title: 'Use robust errors', patch: { se: 'hc1' } });
  return { code: 'overdispersion', message, sources, fixes };
}
