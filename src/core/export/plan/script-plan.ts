import type { FittedModel } from '../../analysis/fit';
import { printable } from '../../base/wording';
import { comment, type Paragraph } from '../literal';
import { planData, type DataPlan } from './data-plan';
import { planDesign, type DesignPlan } from './design-plan';
import type { FitPlan } from './fit-plan';
import { planReading, type ReadingPlan } from './reading-plan';

/** A script's steps, in no language yet. */
export interface ScriptPlan {
  heading: Paragraph;
  reading: ReadingPlan;
  data: DataPlan;
  design: DesignPlan;
  fit: FitPlan;
  printing: PrintingPlan;
}

/** What it takes to print the coefficients' names safely. */
export interface PrintingPlan {
  isAscii: boolean;
  /** The names that hold control characters, and how each is shown. */
  escaped: [name: string, shown: string][];
}

export interface ScriptFile {
  path: string;
  encoding: string;
  isGzipped?: boolean;
}

export function planScript(fitted: FittedModel, fit: FitPlan, file: ScriptFile): ScriptPlan {
  const { design, report } = fitted;
  const names = (report.coefficients ?? []).map(({ name }) => name);
  const data = planData(fitted);
  return {
    // Python looks for "coding:" in the first two lines, so the formula must come later.
    heading: [`# ${report.fit?.title}, exported by Fullrank.`, '#', comment(`  ${design.model.formulaText}`)],
    reading: planReading(design.store.table, data.sources, file),
    data,
    design: planDesign(design, data.nameOf),
    fit,
    printing: {
      isAscii: names.every((name) => /^[ -~]*$/.test(printable(name))),
      escaped: names.filter((name) => printable(name) !== name).map((name) => [name, printable(name)]),
    },
  };
}
