import { isRefusal, type Refusal } from '../../base/refusal';
import { Definitions } from '../code/definitions';
import { paragraphs, rName } from '../literal';
import { inEachClass } from '../plan/fit-plan';
import type { ScriptPlan } from '../plan/script-plan';
import { rAbsorbed } from './absorbed';
import { rCells, rPlainReading } from './cells';
import { rCleaning, rCleanPrediction } from './clean';
import { rRows } from './data';
import { rFit, rPrinting } from './fit';
import { rFormula } from './formula';
import { rMultinomial } from './multinomial';
import { rPenalized } from './penalized';

export function rScript(plan: ScriptPlan): string | Refusal {
  const { heading, reading, data, design, fit, printing } = plan;
  const definitions = new Definitions('r', design.store.table.names);
  const context = { definitions, plan, column: rName };
  const rows = rRows(context);
  const formula = rFormula(context);
  const fitting = fit.penalty
    ? rPenalized(formula, fit.penalty, context)
    : (design.projection ? rAbsorbed : fit.layers ? rMultinomial : rFit)(formula, context);
  if (isRefusal(fitting)) return fitting;
  return paragraphs([
    heading,
    [...definitions.imports],
    ...definitions.paragraphs(),
    ...(reading.isPlain ? [] : [...rCells(reading), ...rCleaning(data.sources)]),
    [...(reading.isPlain ? rPlainReading(reading) : []), ...rows, ...formula.preparation],
    ...fitting,
    reading.isPlain ? [] : rCleanPrediction,
    rPrinting(inEachClass(formula.labels, fit), printing),
  ]);
}
