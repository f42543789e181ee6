import { paragraphs } from '../literal';
import type { ScriptPlan } from '../plan/script-plan';
import { rCells } from './cells';
import { rData } from './data';
import { rDesign } from './design';
import { rFit } from './fit';

export function rScript({ heading, reading, data, design, fit }: ScriptPlan): string {
  return paragraphs([heading, ...rCells(reading), ...rData(data), ...rDesign(design), ...rFit(fit, data)]);
}
