import { paragraphs } from '../literal';
import type { ScriptPlan } from '../plan/script-plan';
import { pythonCells } from './cells';
import { pythonData } from './data';
import { pythonDesign } from './design';
import { pythonImports, pythonResponse, pythonResult, type Estimator } from './fit';

export function pythonScript({ heading, reading, data, design, fit }: ScriptPlan, estimator: Estimator): string {
  const steps = [
    ...pythonCells(reading),
    ...pythonData(data),
    ...pythonDesign(design),
    ...pythonResponse(fit, data),
    ...estimator.steps,
    ...pythonResult(fit),
  ];
  return paragraphs([heading, ...pythonImports(reading, data, estimator.library), ...steps], /^def /);
}
