import type { FittedModel } from '../analysis/fit';
import { suggestName } from '../base/names';
import { refuse, type Refusal } from '../base/refusal';
import { formatCount, plural } from '../base/wording';
import type { ScriptChoice } from '../report/offer';
import { unspelledFunction } from './code/expression';
import { mostCells, planFit, type FitPlan } from './plan/fit-plan';
import { planScript, type ScriptFile } from './plan/script-plan';
import { scriptTargets, type Obstacle, type ScriptTarget } from './targets';

const mostColumns = 5000;

/** A script that reads the file, fits the same model and prints its coefficients. */
export function exportScript(fitted: FittedModel, name: string, file: ScriptFile): string | Refusal {
  const target = scriptTargets.find((each) => each.name === name);
  const names = scriptTargets.map((each) => each.name);
  if (!target) return refuse('usage', `There is no script for ${name}. ${suggestName(names, name)}`);
  const plan = planFit(fitted);
  const refusal = checkExportable(fitted);
  if (refusal) return refusal;
  const obstacle = obstacleOf(target, fitted, plan);
  if (!obstacle) return target.write(planScript(fitted, plan, file));
  const able = scriptTargets.filter((other) => !obstacleOf(other, fitted, plan)).map(({ title }) => title);
  const wayOut = able.length
    ? `Export to ${able.join(' or ')}, or ${obstacle.change}.`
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
  const unspelled = unspelledFunction(fitted.design, target.language);
  if (unspelled === undefined) return target.obstacle?.(fitted, plan);
  return { reason: `${target.title} has no ${unspelled}()`, change: 'do without it' };
}

/** Refuses a fit that no script would reproduce. */
function checkExportable({ design, solution }: FittedModel): Refusal | undefined {
  if (!solution.converged) {
    const advice = solution.escape
      ? 'Some of them grow without end, as under separation. Add a ridge penalty, or remove the term that separates the rows.'
      : `${solution.descent ? 'Use the auto solver' : 'Standardise the columns, or raise α'}, then export.`;
    return refuse('not-exportable', `The fit did not converge, so no script would give its coefficients. ${advice}`);
  }
  const [rows, columns] = [design.rowSet.rowCount, design.columns.length];
  if (columns <= mostColumns && rows * columns <= mostCells) return undefined;
  return refuse(
    'not-exportable',
    `A script holds the whole design matrix, and ${plural(rows, 'row')} by ${plural(columns, 'column')} is past the limit of ${formatCount(mostColumns)} columns or ${formatCount(mostCells)} cells. Pool rare levels, or take a sample of the rows.`,
  );
}
