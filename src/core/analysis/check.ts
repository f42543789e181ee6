import type { Checkpoint } from '../base/checkpoint';
import type { Notice } from '../base/notice';
import { isRefusal, type Refusal } from '../base/refusal';
import { listOf } from '../base/wording';
import { removalFix } from '../design/common-fixes';
import type { Design } from '../design/design';
import { allOf } from '../design/model-frame';
import { checkChoices } from '../design/resolve';
import { cellNotices } from '../findings/cell-notices';
import { modelDependencies, scanDependency } from '../findings/dependencies';
import { designNotices } from '../findings/design-notices';
import { fileNotices } from '../findings/file-notices';
import { nearNotice } from '../findings/fit-notices';
import type { Survey } from '../findings/survey';
import type { Model } from '../model/model';
import { findNearRelations } from '../rank/near';
import { decideRank, type Rank } from '../rank/rank';
import { scanTable } from '../rank/scan';
import type { Report } from '../report/report';
import { responseBlocks } from '../solve/response';
import type { DataSet } from './data-set';
import { describeDesign } from './design-report';

// What can be said before a fit: about the file alone, and about a model's design.

/** A report, with what follow-up questions about it need. Only the report leaves the engine. */
export interface CheckedModel {
  design: Design;
  rank: Rank;
  report: Report;
}

export function scanColumns(
  data: DataSet,
  model: Model,
  mostColumns: number,
  checkpoint: Checkpoint,
): Report | Refusal {
  const { table, store, survey } = data;
  const refusal = checkChoices(table, model);
  if (refusal) return refusal;
  const { findings, near, skipped } = scanTable(store, mostColumns, checkpoint);
  const notices = [
    ...fileNotices(survey, model),
    ...cellNotices(survey, table.columns, model),
    ...near.map(({ design, relation }) => nearNotice(design, relation)),
  ];
  if (skipped.length > 0) {
    const message = `The scan skipped ${listOf(skipped)}, past its limit on design columns or on the size of values. To check them, put them in a model.`;
    notices.push({ code: 'scan-skipped', message, sources: skipped, count: skipped.length });
  }
  return { table: data.describe(checkpoint), model, dependencies: findings.map(scanDependency), notices };
}

export function checkModel(data: DataSet, stored: Model, checkpoint: Checkpoint): CheckedModel | Refusal {
  const table = data.describe(checkpoint);
  const design = data.design(stored);
  if (isRefusal(design)) return design;
  const { coding, likelihood } = design.model;
  const rank = decideRank(design, checkpoint, responseBlocks(design));
  const near = findNearRelations(design, rank, checkpoint).map((relation) =>
    nearNotice(design, relation, (name) => removalFix(design.model, name)),
  );
  const report: Report = {
    table,
    model: {
      ...stored,
      coding,
      family: likelihood.family.name,
      solver: stored.solver === 'auto' ? undefined : stored.solver,
    },
    design: describeDesign(design, rank),
    dependencies: modelDependencies(design, rank, checkpoint),
    notices: [...readingNotices(design, data.survey), ...near],
  };
  return { design, rank, report };
}

/** The notices about all that comes before the rank decision. */
export function readingNotices(design: Design, survey: Survey): Report['notices'] {
  const { store } = design;
  const { stored } = design.model;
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
            .map((name) => removalFix(design.model, name)),
        }
      : notice;
  return [
    ...fileNotices(survey, stored).map(withFixes),
    ...cellNotices(survey, columns, stored),
    ...designNotices(design),
  ];
}
