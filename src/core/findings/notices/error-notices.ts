import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { listOf, plural } from '../../base/wording';
import type { DesignColumn } from '../../design/columns/columns';
import type { Design } from '../../design/design';
import { sourcesOf } from '../../design/variable';
import { clusterVariables, groupingOf } from '../../inference/errors/clustered';
import type { Covariance } from '../../inference/errors/covariance';
import { range } from '../../linalg/vector';
import type { Coefficient } from '../../report/fit';

const fewClusters = 20;

/** Why a fit's standard errors are missing, or too small. */
export function errorNotices(
  design: Design,
  covariance: Covariance | undefined,
  columns: DesignColumn[],
  coefficients: Coefficient[],
): Notice[] {
  if (covariance?.clusters === undefined) return [];
  return [withheld(design, columns, coefficients), few(design, covariance.clusters)].filter(
    (notice) => notice !== undefined,
  );
}

function withheld(design: Design, columns: DesignColumn[], coefficients: Coefficient[]): Notice | undefined {
  const { roles } = design;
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
