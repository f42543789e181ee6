import { paragraphs } from '../literal';
import type { ScriptPlan } from '../plan/script-plan';
import { rCells } from './cells';
import { rData } from './data';
import { rDesign } from './design';
import { rFit, rPrinting } from './fit';

export function rScript({ heading, reading, data, design, fit, printing }: ScriptPlan): string {
  return paragraphs([
    heading,
    ...rCells(reading),
    ...rData(data),
    ...rDesign(design),
    ...rFit(fit, data),
    rPrinting(printing),
  ]);
}
