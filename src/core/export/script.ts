import type { FittedModel } from '../analysis/fit';
import { suggestName } from '../base/names';
import { isRefusal, type Obstacle, type Refusal, refuse } from '../base/refusal';
import { formatCount, plural } from '../base/wording';
import { type Design, usedColumns } from '../design/design';
import { transformOf } from '../design/transforms/transforms';
import { whyNot } from '../estimators/obstacles';
import type { ScriptChoice } from '../report/offer';
import { isNumeric } from '../table/column';
import type { StoredLayout } from '../table/split/layout';
import { columnNamed } from '../table/table';
import { type FitPlan, mostCells, planFit } from './plan/fit-plan';
import type { ScriptFile } from './plan/reading-plan';
import { planScript } from './plan/script-plan';
import { clockedColumns, durationColumns, nodesOf } from './plan/source-plan';
import type { QueryOptions } from './sql/query';
import { type ScriptTarget, scriptTargets } from './targets';

const mostColumns = 5000;

/** A script that reads the file, fits the same model and prints its coefficients; or a query that scores a table. */
export function exportScript(
  fitted: FittedModel,
  name: string,
  file: ScriptFile | Refusal,
  options: QueryOptions = {},
): string | Refusal {
  const target = scriptTargets.find((each) => each.name === name);
  const names = scriptTargets.map((each) => each.name);
  if (!target) return refuse('usage', `There is no script for ${name}. ${suggestName(names, name)}`);
  const plan = planFit(fitted);
  if ('score' in target) return refuseObstacle(target, fitted, plan) ?? target.score(fitted, options);
  if (isRefusal(file)) return file;
  const refusal =
    checkConverged(fitted) ?? (target.isDense ? checkSize(fitted) : undefined) ?? refuseObstacle(target, fitted, plan);
  return refusal ?? target.write(planScript(fitted, plan, file));
}

function refuseObstacle(target: ScriptTarget, fitted: FittedModel, plan: FitPlan): Refusal | undefined {
  const obstacle = obstacleOf(target, fitted, plan);
  if (!obstacle) return undefined;
  const able = scriptTargets
    .filter((other) => 'write' in other && !obstacleOf(other, fitted, plan))
    .map(({ title }) => title);
  const wayOut = able.length
    ? `Export to ${able.join(', ').replace(/, (?=[^,]*$)/, ' or ')}, or ${obstacle.change}.`
    : `No other target can fit this model either; ${obstacle.change}.`;
  return refuse('unsuitable-export', `${obstacle.reason}. ${wayOut}`);
}

export function scriptChoices(fitted: FittedModel): ScriptChoice[] {
  const plan = planFit(fitted);
  return scriptTargets.map((target) => {
    const { name, title, language } = target;
    return { name, title, language, whyNot: obstacleOf(target, fitted, plan)?.reason };
  });
}

function obstacleOf(target: ScriptTarget, fitted: FittedModel, plan: FitPlan): Obstacle | undefined {
  const obstacle = target.spelling === 'r' ? undefined : whyNot('other-scripts', fitted.design.model);
  if (obstacle) return obstacle;

  const { design } = fitted;
  const { stored } = design.store.table.layout;
  if (stored && 'write' in target && (!target.isDense || isMisread(stored, design, target))) {
    const file = stored.format === 'parquet' ? 'Parquet file' : 'workbook';
    const reason = `The script for ${target.title} cannot read this ${stored.isFolder ? 'folder' : file} as Fullrank does`;
    return { reason, change: 'save the table as CSV' };
  }
  const calls = nodesOf(design).filter((node) => node.kind === 'call');
  const unspelled = calls.find((call) => !transformOf(call).spelling[target.spelling]);
  if (unspelled) return { reason: `${target.title} has no ${unspelled.written}()`, change: 'do without it' };
  return target.obstacle(fitted, plan);
}

/** No reader orders and types the parts of a folder alike. R's lose a time's zone, a duration's spelling and an id's last digits. */
function isMisread(stored: StoredLayout, design: Design, target: ScriptTarget): boolean {
  const { isFolder, uncomputed, periods, longNumbers } = stored;
  const used = usedColumns(design);
  if (isFolder || uncomputed?.length || used.some((name) => periods?.includes(name))) return true;
  if (target.spelling !== 'r') return false;
  const ids = used.filter((name) => longNumbers?.includes(name) && !isNumeric(columnNamed(design.store.table, name)));
  return [...clockedColumns(design), ...durationColumns(design), ...ids].length > 0;
}

function checkConverged({ fit: { unfinished } }: FittedModel): Refusal | undefined {
  const message = `The fit did not converge, so no script would give its coefficients. ${unfinished?.advice}, then export.`;
  return unfinished && refuse('not-exportable', message);
}

function checkSize({ design }: FittedModel): Refusal | undefined {
  const rows = design.rowSet.rowCount;
  const columns = design.columns.length;
  if (columns <= mostColumns && rows * columns <= mostCells) return undefined;
  return refuse(
    'not-exportable',
    `A script holds the whole design matrix, and ${plural(rows, 'row')} by ${plural(columns, 'column')} is past the limit of ${formatCount(mostColumns)} columns or ${formatCount(mostCells)} cells. Pool rare levels, absorb a large factor, or take a sample of the rows. PySpark and SQL take any number of rows.`,
  );
}
