import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Notice, type Refusal } from '../base/notice';
import { listOf } from '../base/wording';
import { buildDesign, checkChoices, type Design } from '../design/design';
import { allOf } from '../design/roles';
import type { VariableStore } from '../design/variable-store';
import { cellNotices } from '../findings/cell-notices';
import { modelDependencies, scanDependency } from '../findings/dependencies';
import { designNotices, removalFix } from '../findings/design-notices';
import { fileNotices } from '../findings/file-notices';
import { fitNotices, nearNotice } from '../findings/fit-notices';
import { chooseCovariance, listCoefficients, listTerms } from '../inference/coefficients';
import type { Covariance } from '../inference/covariance';
import { findSeparation } from '../inference/separation';
import { finiteOrNull, summarize } from '../inference/statistics';
import { slopeColumns, waldStatistic } from '../inference/term-tests';
import { modelTitle, objectiveOf } from '../model/availability';
import { penaltyOf, type Model } from '../model/model';
import { findNearRelations } from '../rank/near';
import { decideRank, type Rank } from '../rank/rank';
import { scanTable } from '../rank/scan';
import type { FitReport, Report } from '../report/report';
import { lassoShare } from '../solve/penalty';
import { anticipateTarget, suitedFamily } from '../solve/response';
import { describeDesign } from './design-report';
import { solve, type Solved } from './solve';
import { describeTable } from './table-report';

// The entry points. Each report extends the one before: the scan, a model's design, its fit.

/** A report, with what follow-up questions about it need. Only the report leaves the engine. */
export interface CheckedModel {
  design: Design;
  rank: Rank;
  report: Report;
}

export interface FittedModel extends CheckedModel, Solved {
  covariance?: Covariance;
}

export function scan(
  store: VariableStore,
  model: Model,
  mostColumns: number,
  checkpoint: Checkpoint,
): Report | Refusal {
  const refusal = checkChoices(store, model);
  if (refusal) return refusal;
  const { table } = store;
  const { findings, near, skipped } = scanTable(store, mostColumns, checkpoint);
  const notices = [
    ...fileNotices(table, model),
    ...cellNotices(table, table.columns, model),
    ...near.map(({ design, relation }) => nearNotice(design, relation)),
  ];
  if (skipped.length > 0) {
    const message = `The scan skipped ${listOf(skipped)}, past its limit on design columns or on the size of values. To check them, put them in a model.`;
    notices.push({ code: 'scan-skipped', message, sources: skipped, count: skipped.length });
  }
  return { table: describeTable(table, checkpoint), model, dependencies: findings.map(scanDependency), notices };
}

export function check(store: VariableStore, model: Model, checkpoint: Checkpoint): CheckedModel | Refusal {
  // First, because it measures the columns between checkpoints, and the design then finds their ranges known.
  const table = describeTable(store.table, checkpoint);
  const design = buildDesign(store, model);
  if (isRefusal(design)) return design;
  const family = model.family && model.family !== 'auto' ? model.family : suitedFamily(design.roles.target);
  if (family === 'gaussian') anticipateTarget(design);
  const rank = decideRank(design, checkpoint);
  const near = findNearRelations(design, rank, checkpoint).map((relation) =>
    nearNotice(design, relation, (name) => removalFix(design, name)),
  );
  const report: Report = {
    table,
    model: { ...model, coding: design.coding, family, solver: model.solver === 'auto' ? undefined : model.solver },
    design: describeDesign(design, rank),
    dependencies: modelDependencies(design, rank, checkpoint),
    notices: [...readingNotices(design), ...near],
  };
  return { design, rank, report };
}

/** The notices about all that comes before the rank decision. */
export function readingNotices(design: Design): Report['notices'] {
  const { store, model } = design;
  const used = new Set(allOf(design.unrestricted).flatMap(({ atom }) => atom.sources));
  const columns = store.table.columns.filter(({ name }) => used.has(name));
  const predictors = new Set(design.roles.predictors.flatMap(({ atom }) => atom.sources));
  const withFixes = (notice: Notice): Notice =>
    notice.code === 'duplicate-header'
      ? {
          ...notice,
          fixes: notice.sources
            .filter((name) => predictors.has(name))
            .slice(0, 3)
            .map((name) => removalFix(design, name)),
        }
      : notice;
  return [
    ...fileNotices(store.table, model).map(withFixes),
    ...cellNotices(store.table, columns, model),
    ...designNotices(design),
  ];
}

export function fit(checked: CheckedModel, checkpoint: Checkpoint): FittedModel | Refusal {
  const solution = solve(checked.design, checked.rank, checkpoint);
  if (isRefusal(solution)) return solution;
  const { regression, solution: solved } = solution;
  const separation = findSeparation(regression, solved);
  const covariance = solved.converged || separation ? chooseCovariance(regression, solved, checkpoint) : undefined;
  if (isRefusal(covariance)) return covariance;
  const statistics = summarize(regression, solved, checkpoint);
  const { model } = checked.report;
  if (covariance && statistics.fStatistic !== null && (model.se ?? 'classical') !== 'classical') {
    const slopes = slopeColumns(regression);
    const isTestable =
      slopes.length === checked.rank.rank - Number(statistics.centered) && checked.rank.dependent.length === 0;
    statistics.fStatistic = isTestable
      ? finiteOrNull(waldStatistic(regression, solved, checkpoint)(covariance, slopes) / slopes.length)
      : null;
  }
  const separated = new Set(separation?.culprits.map((column) => regression.design.columns[column].piece.term));
  const terms = listTerms(
    regression,
    solved,
    separation?.unbounded.every(Boolean) ? undefined : covariance,
    checkpoint,
  );
  const report: Report = {
    ...checked.report,
    model: {
      ...model,
      positive: regression.response.classes?.[1],
      penalty: solution.search ? { ...model.penalty, alpha: regression.alpha } : model.penalty,
    },
    coefficients: listCoefficients(regression, solved, covariance, separation, checkpoint),
    terms: terms.map((term, index) => (separated.has(index) ? { ...term, statistic: null, pValue: null } : term)),
    statistics,
    fit: describeFit(solution),
    notices: [...checked.report.notices, ...fitNotices(regression, solved, separation, checkpoint)],
  };
  return { ...checked, ...solution, covariance, report };
}

const pathsShown = 60;

function describeFit({ regression, solution: { converged, descent, isFromMoments }, search }: Solved): FitReport {
  const { design, rank, response, alpha } = regression;
  const { model } = design;
  const family = response.family.name;
  let method = family !== 'gaussian' ? "Newton's method" : isFromMoments ? 'Cholesky' : 'Cholesky, refined on the rows';
  if (model.solver && model.solver !== 'auto') method = model.solver.replace('-', ' ');
  if (alpha > 0 && lassoShare(penaltyOf(model)) > 0) method = 'coordinate descent';
  if (alpha === 0 && rank.dependent.length > 0) method += ', minimum norm';
  const crossValidation = search && {
    ...search,
    path: slopeColumns(regression)
      .slice(0, pathsShown)
      .map((column) => ({
        name: design.columns[column].name,
        estimates: search.path.map((coefficients) => coefficients[column]),
      })),
  };
  return {
    title: modelTitle(model, family),
    method,
    objective: objectiveOf(model, family),
    converged,
    classes: response.classes,
    descent,
    crossValidation,
  };
}
