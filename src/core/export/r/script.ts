import type { FittedModel } from '../../analysis/fit';
import { isRefusal, type Obstacle, type Refusal } from '../../base/refusal';
import { printable } from '../../base/wording';
import { Definitions } from '../code/definitions';
import type { Context } from '../code/operand';
import { type Paragraph, paragraphs, rName, rPositions, rVector } from '../literal';
import { type FitPlan, inEachClass } from '../plan/fit-plan';
import { positionsIn, type ScriptPlan, unprintable } from '../plan/script-plan';
import { rAbsorbed } from './absorbed';
import { rCells, rPlainReading } from './cells';
import { rCleaning, rCleanPrediction } from './clean';
import { rRows } from './data';
import { rFit } from './fit';
import { type RFormula, rFormula } from './formula';
import { rCox, rOrdinal } from './kinds';
import { rMixed } from './mixed';
import { rMultinomial } from './multinomial';
import { rPenalized } from './penalized';

/** By the name of the estimator, unless `lm` or `glm` fits it. */
const fitters: Record<string, ((formula: RFormula, context: Context) => Paragraph[] | Refusal) | undefined> = {
  absorbed: rAbsorbed,
  multinomial: rMultinomial,
  ordinal: rOrdinal,
  cox: rCox,
  mixed: rMixed,
};

export function rScript(plan: ScriptPlan): string | Refusal {
  const { heading, reading, design, fit, names } = plan;
  const definitions = new Definitions('r', design.store.table.names);
  const context: Context = { ...plan, language: 'r', definitions, column: rName };
  const cleaning = reading.isPlain ? [] : [rCells(reading), ...rCleaning(context)];
  const rows = rRows(context);
  const formula = rFormula(context);
  const fitting = fit.penalty
    ? rPenalized(formula, fit.penalty, context)
    : (fitters[plan.fitted.design.estimator.name] ?? rFit)(formula, context);
  if (isRefusal(fitting)) return fitting;
  const labels = design.hidden
    ? formula.labels.filter((label) => names.includes(label))
    : inEachClass(formula.labels, fit);
  const advice = design.model.formula.random && "# To predict from the file's own columns: predict(fit, clean(rows))";
  return paragraphs([
    heading,
    [...definitions.imports],
    ...definitions.paragraphs(),
    ...cleaning,
    [reading.isPlain && rPlainReading(plan), rows, formula.preparation],
    ...fitting,
    !reading.isPlain && (advice ?? rCleanPrediction),
    rPrinting(labels, names),
  ]);
}

export function rObstacle({ design }: FittedModel, { dependent, errors }: FitPlan): Obstacle | undefined {
  if (design.estimator.name === 'ordinal' && errors?.isRobust && design.roles.offsets.length > 0)
    return { reason: "R's sandwich ignores the offset of an ordinal model", change: 'use classical errors' };
  if ((design.hidden ?? design.model.formula.random) && (dependent.length > 0 || design.model.coding === 'sum'))
    return {
      reason: 'For this kind of model the script needs independent columns under treatment coding',
      change: 'apply the fixes of the dependent ones',
    };
  return design.projection && dependent.length === design.columns.length
    ? { reason: 'The absorbed factors determine every column, which leaves fixest none', change: 'add another' }
    : undefined;
}

function rPrinting(labels: string[], names: string[]): Paragraph {
  const escaped = unprintable(names);
  const positions = positionsIn(labels, names);
  return [
    positions && `coefficients <- coefficients[${rPositions(positions)}]  # In Fullrank's order.`,
    escaped.length > 0 &&
      `shown <- replace(names(coefficients), match(${rVector(escaped)}, names(coefficients)), ${rVector(escaped.map(printable))})  # Control characters would drive the terminal.`,
    `writeLines(sprintf("%s %.10g", ${escaped.length ? 'shown' : 'names(coefficients)'}, coefficients), useBytes = TRUE)`,
  ];
}
