import type { Checkpoint } from '../base/checkpoint';
import { findName, suggestName } from '../base/names';
import type { Notice } from '../base/notice';
import { isRefusal, type Refusal, refuse } from '../base/refusal';
import { listOf } from '../base/wording';
import { removalFix } from '../design/common-fixes';
import { usedColumns } from '../design/design';
import { checkChoices } from '../design/resolve';
import { exclusionOf } from '../design/rows/exclusions';
import type { VariableStore } from '../design/variable-store';
import { soundNotices } from '../estimators/obstacles';
import { dependenciesOf, type ModelDesign, rankOf, resolveModel } from '../estimators/resolve';
import { scanDependencies } from '../findings/dependencies';
import { noneSetNotice } from '../findings/group-fixes';
import { relationsTo } from '../findings/leaks';
import { cellNotices } from '../findings/notices/cell-notices';
import { designNotices } from '../findings/notices/design-notices';
import { fileNotices } from '../findings/notices/file-notices';
import { leakNotices } from '../findings/notices/leak-notices';
import { nearNotice } from '../findings/notices/near-notice';
import type { Survey } from '../findings/survey';
import { errorsText } from '../inference/errors/kinds';
import type { Model } from '../model/model';
import { findNearRelations } from '../rank/near';
import type { Rank } from '../rank/rank';
import { scanTable } from '../rank/scan/scan';
import type { Report, TableReport } from '../report/report';
import { columnNamed, type Table } from '../table/table';
import { describeDesign } from './design-report';
import { effectColumns } from './effects/settings';

// What can be said before a fit: about the file alone, and about a model's design.

/** A table with what is cached on it. */
export interface Surveyed {
  table: Table;
  store: VariableStore;
  survey: Survey;
  describe(checkpoint: Checkpoint): TableReport;
}

/** A report, with what follow-up questions about it need. Only the report leaves the engine. */
export interface CheckedModel {
  design: ModelDesign;
  rank: Rank;
  report: Report;
}

export function scanColumns(
  data: Surveyed,
  model: Model,
  mostColumns: number,
  checkpoint: Checkpoint,
  target?: string,
): Report | Refusal {
  const { table, store, survey } = data;
  const refusal = checkChoices(table, model);
  if (refusal) return refusal;
  const targetName = target === undefined ? undefined : table.names[findName(table.names, target)];
  if (target !== undefined && targetName === undefined) {
    const message = `The file has no column ${target} for the target. ${suggestName(table.names, target)}`;
    return refuse('unknown-column', message);
  }
  const inputs = store.scope().dot.map((name) => columnNamed(table, name));
  const { findings, near, skipped } = scanTable(store, survey.groups(), mostColumns, checkpoint);
  const notices = [
    ...(targetName === undefined ? [] : leakNotices(survey, store.column(targetName), inputs, checkpoint)),
    ...fileNotices(survey, model),
    ...cellNotices(survey, table.columns, model),
    ...noneSetNotice(survey, table.names, model),
    ...near.map(({ design, relation }) => nearNotice(design, relation)),
  ];
  if (skipped.length > 0) {
    const message = `The scan skipped ${listOf(skipped)}, past its limit on design columns or on the size of values. To check them, put them in a model.`;
    notices.push({ code: 'scan-skipped', message, sources: skipped, count: skipped.length });
  }
  const relations = targetName === undefined ? undefined : relationsTo(store.column(targetName), inputs, checkpoint);
  const dependencies = scanDependencies(findings, survey, model);
  return { table: data.describe(checkpoint), model, relations, dependencies, notices };
}

export function checkModel(data: Surveyed, stored: Model, checkpoint: Checkpoint): CheckedModel | Refusal {
  const table = data.describe(checkpoint);
  const design = resolveModel(data.store, stored);
  if (isRefusal(design)) return design;
  const { coding, likelihood } = design.model;
  const rank = rankOf(design, checkpoint);
  // A column that is exactly dependent has its finding already.
  const near = findNearRelations(design, rank, checkpoint)
    .filter(({ weights }) => rank.estimable[weights.indices[0]])
    .map((relation) => nearNotice(design, relation, (name) => removalFix(design.model, name)));
  const inputs = effectColumns(design).map((name) => columnNamed(data.table, name));
  const leaks = leakNotices(data.survey, design.unrestricted.target, inputs, checkpoint, design.model);
  const report: Report = {
    table,
    model: {
      ...stored,
      excluded: stored.excluded?.map((each) => (each.cells ? each : exclusionOf(data.table, each.line))),
      coding,
      family: likelihood.family.name,
      se: stored.se ?? (design.model.errors === 'classical' ? undefined : errorsText(design.model)),
      solver: stored.solver === 'auto' ? undefined : stored.solver,
    },
    design: { ...describeDesign(design, rank), ...design.estimator.describeDesign?.(design, checkpoint) },
    dependencies: dependenciesOf(design, rank, checkpoint, data.survey).map(({ describe }) => describe()),
    notices: [...readingNotices(design, data.survey, checkpoint), ...soundNotices(design, [...near, ...leaks])],
  };
  return { design, rank, report };
}

/** The notices about all that comes before the rank decision. */
export function readingNotices(design: ModelDesign, survey: Survey, checkpoint: Checkpoint): Notice[] {
  const { store } = design;
  const { stored } = design.model;
  const used = new Set(usedColumns(design));
  const columns = store.table.columns.filter(({ name }) => used.has(name));
  const predictors = new Set(design.roles.predictors.flatMap(({ atom }) => atom.sources));
  const withFixes = (notice: Notice): Notice => {
    if (notice.code !== 'duplicate-header') return notice;
    const repeated = notice.sources.filter((name) => predictors.has(name));
    return { ...notice, fixes: repeated.slice(0, 3).map((name) => removalFix(design.model, name)) };
  };
  return soundNotices(design, [
    ...fileNotices(survey, stored).map(withFixes),
    ...cellNotices(survey, columns, stored),
    ...noneSetNotice(survey, [...predictors], stored, design),
    ...designNotices(design),
    ...(design.estimator.designNotices?.(design, survey, checkpoint) ?? []),
  ]);
}
