import { buildDesign, checkChoices, type Design } from '../design/design';
import { allOf } from '../design/roles';
import type { Study } from '../design/study';
import type { Covariance } from '../fit/covariance';
import { lassoShare } from '../fit/penalty';
import { anticipateTarget, suitedFamily } from '../fit/response';
import { findSeparation } from '../fit/separation';
import { finiteOrNull, summarize } from '../fit/statistics';
import { slopeColumns, waldStatistic } from '../fit/term-tests';
import { modelTitle, objectiveOf } from '../model/availability';
import type { Checkpoint } from '../model/checkpoint';
import { penaltyOf, type Model } from '../model/model';
import { isRefusal, type Notice, type Refusal } from '../model/notice';
import { listOf } from '../model/wording';
import { findNearRelations } from '../rank/near';
import { decideRank, type Rank } from '../rank/rank';
import { scanTable } from '../rank/scan';
import { cellNotices } from './cell-notices';
import { modelDependencies, scanDependency } from './dependencies';
import { designNotices, removalFix } from './design-notices';
import { describeDesign } from './design-report';
import { fileNotices } from './file-notices';
import { fitNotices, nearNotice } from './fit-notices';
import { chooseCovariance, listCoefficients, listTerms } from './inference';
import type { FitReport, Report } from './report';
import { solve, type Solution } from './solve';
import { describeTable } from './table-report';

// The entry points. Each report extends the one before: the scan, a model's design, its fit.

/** A report, with what follow-up questions about it need. Only the report leaves the engine. */
export interface Checked {
  design: Design;
  rank: Rank;
  report: Report;
}

export interface Fitted extends Checked, Solution {
  covariance?: Covariance;
}

export function scan(study: Study, model: Model, mostColumns: number, checkpoint: Checkpoint): Report | Refusal {
  const refusal = checkChoices(study, model);
  if (refusal) return refusal;
  const { table } = study;
  const { findings, near, skipped } = scanTable(study, mostColumns, checkpoint);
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

export function check(study: Study, model: Model, checkpoint: Checkpoint): Checked | Refusal {
  // First, because it measures the columns between checkpoints, and the design then finds their ranges known.
  const table = describeTable(study.table, checkpoint);
  const design = buildDesign(study, model);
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
  const { study, model } = design;
  const used = new Set(allOf(design.unrestricted).flatMap(({ atom }) => atom.sources));
  const columns = study.table.columns.filter(({ name }) => used.has(name));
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
    ...fileNotices(study.table, model).map(withFixes),
    ...cellNotices(study.table, columns, model),
    ...designNotices(design),
  ];
}

export function fit(checked: Checked, checkpoint: Checkpoint): Fitted | Refusal {
  const solution = solve(checked.design, checked.rank, checkpoint);
  if (isRefusal(solution)) return solution;
  const { problem, fit: solved } = solution;
  const separation = findSeparation(problem, solved);
  const covariance = solved.converged || separation ? chooseCovariance(problem, solved, checkpoint) : undefined;
  if (isRefusal(covariance)) return covariance;
  const statistics = summarize(problem, solved, checkpoint);
  const { model } = checked.report;
  if (covariance && statistics.fStatistic !== null && (model.se ?? 'classical') !== 'classical') {
    const slopes = slopeColumns(problem);
    const isTestable =
      slopes.length === checked.rank.rank - Number(statistics.centered) && checked.rank.dependent.length === 0;
    statistics.fStatistic = isTestable
      ? finiteOrNull(waldStatistic(problem, solved, checkpoint)(covariance, slopes) / slopes.length)
      : null;
  }
  const separated = new Set(separation?.culprits.map((column) => problem.design.columns[column].piece.term));
  const terms = listTerms(problem, solved, separation?.unbounded.every(Boolean) ? undefined : covariance, checkpoint);
  const report: Report = {
    ...checked.report,
    model: {
      ...model,
      positive: problem.target.classes?.[1],
      penalty: solution.search ? { ...model.penalty, alpha: problem.alpha } : model.penalty,
    },
    coefficients: listCoefficients(problem, solved, covariance, separation, checkpoint),
    terms: terms.map((term, index) => (separated.has(index) ? { ...term, statistic: null, pValue: null } : term)),
    statistics,
    fit: describeFit(solution),
    notices: [...checked.report.notices, ...fitNotices(problem, solved, separation, checkpoint)],
  };
  return { ...checked, ...solution, covariance, report };
}

const pathsShown = 60;

function describeFit({ problem, fit: { converged, descent, isFromMoments }, search }: Solution): FitReport {
  const { design, rank, target, alpha } = problem;
  const { model } = design;
  const family = target.family.name;
  let method = family !== 'gaussian' ? "Newton's method" : isFromMoments ? 'Cholesky' : 'Cholesky, refined on the rows';
  if (model.solver && model.solver !== 'auto') method = model.solver.replace('-', ' ');
  if (alpha > 0 && lassoShare(penaltyOf(model)) > 0) method = 'coordinate descent';
  if (alpha === 0 && rank.dependent.length > 0) method += ', minimum norm';
  const crossValidation = search && {
    ...search,
    path: slopeColumns(problem)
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
    classes: target.classes,
    descent,
    crossValidation,
  };
}
