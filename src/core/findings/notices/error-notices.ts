import type { Notice } from '../../base/notice';
import { listOf, plural } from '../../base/wording';
import { type DesignColumn, sourcesOfColumns } from '../../design/columns/columns';
import { absorbFix, hc1Fix } from '../../design/common-fixes';
import type { Design } from '../../design/design';
import { hasSamplingWeights, mayHaveSamplingWeights } from '../../design/resolve';
import { isFactor } from '../../design/variable';
import { clusterVariables } from '../../inference/errors/clustered';
import { jackknifeFix } from '../../inference/errors/jackknife';
import { errorKindOf } from '../../inference/errors/kinds';
import type { Fit } from '../../inference/fit';
import { groupingOf } from '../../linalg/codes';
import { range } from '../../linalg/vector';
import type { Coefficient } from '../../report/fit';

const fewClusters = 20;
/** To absorb more would leave little of the table. */
const mostAbsorbed = 3;

/** Why a fit's standard errors are missing, or too small. */
export function errorNotices(design: Design, { covariance, columns }: Fit, coefficients: Coefficient[]): Notice[] {
  if (!covariance) return [];
  return [
    errorKindOf(design.model)?.isRobust ? withheld(design, columns, coefficients) : undefined,
    covariance.clusters === undefined ? undefined : few(design, covariance.clusters),
    samplingWeights(design),
  ].filter((notice) => notice !== undefined);
}

function samplingWeights(design: Design): Notice | undefined {
  const { model } = design;
  const isRobust = errorKindOf(model)?.isRobust;
  const isCertain = hasSamplingWeights(design);
  if (!isCertain && (isRobust || !mayHaveSamplingWeights(design))) return undefined;
  const message = isCertain
    ? `${model.weights} is not whole, so it cannot count trials, and is taken for sampling weights. ${isRobust ? 'The errors are robust ones, which do not depend on their scale, and there is no AIC.' : 'Classical errors take them for trials all the same, and can be far too small.'}`
    : `Each row counts as ${model.weights} trials. If those are a survey's weights, the errors are far too small.`;
  const notice: Notice = { code: 'sampling-weights', message, sources: [model.weights ?? ''] };
  return isRobust ? { ...notice, isExpected: true } : { ...notice, fixes: [hc1Fix] };
}

function withheld(design: Design, columns: DesignColumn[], coefficients: Coefficient[]): Notice | undefined {
  const { roles } = design;
  const lacking = range(columns.length).filter((column) => {
    const { estimable, unbounded, stdError } = coefficients[column];
    return estimable && !unbounded && stdError === null;
  });
  if (lacking.length === 0) return undefined;
  const names = lacking.slice(0, 3).map((column) => columns[column].name);
  const clusters = clusterVariables(design).map(({ atom }) => atom.label);
  const block = clusters.length
    ? `within one ${clusters.join(' or ')}`
    : errorKindOf(design.model)?.isAlongTime
      ? `in one short stretch of ${design.model.time}`
      : 'in one row';
  const message = `No errors are given for ${listOf(names, 3, lacking.length)}: they rest on levels that occur ${block} only${roles.secondCluster ? ', or have a variance below zero' : ''}, from which the residuals cannot tell their noise.`;
  const sources = sourcesOfColumns(columns, lacking);
  // Absorbed, a factor still adjusts the other columns, and has no coefficients to withhold.
  const factors = [
    ...new Set(lacking.flatMap((column) => design.model.formula.terms[columns[column].piece.term] ?? [])),
  ].filter((atom) => roles.predictors.some((variable) => variable.atom.key === atom.key && isFactor(variable)));
  const isMendable =
    factors.length > 0 && factors.length <= mostAbsorbed && design.terms.every((term) => term.length === 1);
  const terms = factors.map((atom) => [atom]);
  const fixes = isMendable ? [absorbFix(design.model, terms)] : [];
  return { code: 'errors-withheld', message, sources, count: lacking.length, fixes };
}

function few(design: Design, count: number): Notice | undefined {
  if (count >= fewClusters || errorKindOf(design.model)?.isSmallSample) return undefined;
  const [cluster, second] = clusterVariables(design).sort((a, b) => groupingOf(a).size - groupingOf(b).size);
  const message = `${cluster.atom.label} makes only ${plural(count, 'cluster')}. With fewer than ${fewClusters}, clustered errors and p-values run too small.`;
  const fixes = second ? [] : [jackknifeFix(design)];
  return { code: 'few-clusters', message, sources: cluster.atom.sources, count, fixes };
}
