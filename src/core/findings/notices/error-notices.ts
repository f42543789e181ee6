import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { formatNumber, listOf, plural } from '../../base/wording';
import type { Design } from '../../design/design';
import { sourcesOf } from '../../design/variable';
import { families, familyFix } from '../../family/families';
import { clusterVariables, groupingOf } from '../../inference/errors/clustered';
import type { Covariance } from '../../inference/errors/covariance';
import { pearsonDispersion } from '../../inference/statistics';
import { chiSquaredTail } from '../../linalg/distributions';
import { mean, range } from '../../linalg/vector';
import { parameterCount } from '../../rank/rank';
import type { Coefficient } from '../../report/fit';
import type { Regression } from '../../solve/regression';
import type { Solution } from '../../solve/solution';

const fewClusters = 20;

/** Why a fit's standard errors are missing, or too small. */
export function errorNotices(
  regression: Regression,
  solution: Solution,
  covariance: Covariance | undefined,
  coefficients: Coefficient[],
): Notice[] {
  if (!covariance) return [];
  const { design } = regression;
  const notices =
    covariance.clusters === undefined
      ? [overdispersion(regression, solution)]
      : [withheld(design, coefficients), few(design, covariance.clusters)];
  return notices.filter((notice) => notice !== undefined);
}

function withheld(design: Design, coefficients: Coefficient[]): Notice | undefined {
  const { columns, roles } = design;
  const lacking = range(columns.length).filter((column) => {
    const { estimable, unbounded, stdError } = coefficients[column];
    return estimable && !unbounded && stdError === null;
  });
  if (lacking.length === 0) return undefined;
  const names = lacking.slice(0, 3).map((column) => columns[column].name);
  const message = `No errors are given for ${listOf(names, 3, lacking.length)}: they rest on levels that occur within one ${clusterVariables(
    design,
  )
    .map(({ atom }) => atom.label)
    .join(
      ' or ',
    )} only${roles.secondCluster ? ', or have a variance below zero' : ''}, where a clustered error means nothing.`;
  const sources = sourcesOf(lacking.flatMap((column) => columns[column].piece.variables));
  return { code: 'errors-withheld', message, sources, count: lacking.length, fixes: [unclusteredFix] };
}

function few(design: Design, count: number): Notice | undefined {
  const cluster =
    count < fewClusters && clusterVariables(design).find((variable) => groupingOf(variable).size === count);
  if (!cluster) return undefined;
  const message = `${cluster.atom.label} makes only ${plural(count, 'cluster')}. With fewer than ${fewClusters}, clustered errors and p-values run too small.`;
  return { code: 'few-clusters', message, sources: cluster.atom.sources, count, fixes: [unclusteredFix] };
}

const unclusteredFix: Fix = { title: 'Use robust errors without clusters', patch: { se: 'hc1' } };

function overdispersion(regression: Regression, solution: Solution): Notice | undefined {
  const { design, rank, response } = regression;
  const { family, link } = response.likelihood;
  if (!family.looser || response.classes || design.model.errors !== 'classical') return undefined;
  const dispersion = pearsonDispersion(regression, solution);
  if (!(dispersion > 1.3)) return undefined;
  // Where few events are expected, a row's term of χ² varies by 2 + 1/V(μ), and not by 2.
  const { precisions } = response;
  const excess = solution
    .rows()
    .predictor.map((predictor, row) =>
      Math.min(50, 1 / ((precisions?.[row] ?? 1) * family.variance(link.mean(predictor)))),
    );
  const df = (response.observations - parameterCount(rank)) / (1 + mean(excess, design.roles.frequency?.values) / 2);
  if (chiSquaredTail(dispersion * df, df) > 0.005) return undefined;
  const { label, sources } = design.roles.target.atom;
  const message = `${label} varies ${formatNumber(dispersion, 3)} times as much as this family allows, so the errors are about ${formatNumber(Math.sqrt(dispersion), 2)} times too small, and the p-values too.`;
  const looser = family.looser.flatMap((name) =>
    families.filter((other) => other.name === name && !(design.absorption && other.shape)),
  );
  const fixes = looser.map((other): Fix => ({
    ...familyFix(other, design.model.stored),
    patch: { family: other.name },
  }));
  return {
    code: 'overdispersion',
    message,
    sources,
    fixes: [...fixes, { title: 'Use robust errors', patch: { se: 'hc1' } }],
  };
}
