import type { FittedModel } from '../analysis/analyze';
import { isRefusal, type Refusal } from '../base/notice';
import { comment, paragraphs } from './literal';
import { planData } from './plan/data-plan';
import { planDesign } from './plan/design-plan';
import { planFit } from './plan/fit-plan';
import { planReading } from './plan/reading-plan';
import { pythonCells } from './python/cells';
import { pythonData } from './python/data';
import { pythonDesign } from './python/design';
import { pythonImports, pythonResponse, pythonResult } from './python/fit';
import { sklearnFit } from './python/sklearn';
import { statsmodelsFit } from './python/statsmodels';
import { rCells } from './r/cells';
import { rData } from './r/data';
import { rDesign } from './r/design';
import { rFit } from './r/fit';
import { checkSupport } from './support';

/**
 * A script that reads the file, fits the same model and prints its coefficients. It builds the design matrix column
 * by column instead of from a formula, so that no name or level from the file is ever evaluated.
 */
export function exportScript(
  fitted: FittedModel,
  target: 'statsmodels' | 'sklearn' | 'r',
  file: { path: string; encoding: string },
): string | Refusal {
  const fit = planFit(fitted);
  const data = checkSupport(fitted, fit, target) ?? planData(fitted);
  if (isRefusal(data)) return data;
  const reading = planReading(fitted.design.store.table, data.sources, file);
  const design = planDesign(fitted.design, data.nameOf);
  // Python looks for "coding:" in the first two lines, so the formula must come later.
  const heading = [
    `# ${fitted.report.fit?.title}, exported by Fullrank.`,
    '#',
    comment(`  ${fitted.design.model.formula}`),
  ];
  if (target === 'r')
    return paragraphs([heading, ...rCells(reading), ...rData(data), ...rDesign(design), ...rFit(fit, data)]);
  const estimator = target === 'sklearn' ? sklearnFit(fit) : statsmodelsFit(fit, data);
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
