import { paragraphs } from '../literal';
import type { ScriptPlan } from '../plan/script-plan';
import { pythonCells } from './cells';
import { pythonData } from './data';
import { pythonDesign } from './design';
import { pythonImports, pythonPrinting, pythonResponse, pythonResult, type Estimator } from './fit';

export function pythonScript(plan: ScriptPlan, estimator: Estimator): string {
  const { heading, reading, data, design, fit } = plan;
  const steps = [
    ...pythonCells(reading),
    ...pythonData(data),
    ...pythonDesign(design),
    ...pythonResponse(fit, data),
    ...estimator.steps,
    ...pythonResult(fit),
    pythonPrinting(plan.printing),
  ];
  return paragraphs([heading, ...pythonImports(plan, estimator.library), ...steps], /^def /);
}
