import type { FittedModel } from '../../analysis/fit';
import { printable } from '../../base/wording';
import type { Design } from '../../design/design';
import { comment, type Paragraph } from '../literal';
import { type DataPlan, planData } from './data-plan';
import type { FitPlan } from './fit-plan';
import { planReading, type ReadingPlan, type ScriptFile } from './reading-plan';

/** A script's steps, in no language yet. */
export interface ScriptPlan {
  heading: Paragraph;
  fitted: FittedModel;
  design: Design;
  reading: ReadingPlan;
  data: DataPlan;
  fit: FitPlan;
  printing: PrintingPlan;
}

/** What it takes to print the coefficients' names safely. */
export interface PrintingPlan {
  names: string[];
  isAscii: boolean;
  /** The names that hold control characters, and how each is shown. */
  escaped: [name: string, shown: string][];
}

export function planScript(fitted: FittedModel, fit: FitPlan, file: ScriptFile): ScriptPlan {
  const { design, report } = fitted;
  const names = fitted.fit.columns.slice(design.hidden).map(({ name }) => name);
  const data = planData(fitted);
  return {
    // Python looks for "coding:" in the first two lines, so the formula must come later.
    heading: [`# ${report.fit?.title}, exported by Fullrank.`, '#', comment(`  ${design.model.formulaText}`)],
    fitted,
    design,
    reading: planReading(design.store.table, data.sources, file),
    data,
    fit,
    printing: {
      names,
      isAscii: names.every((name) => /^[ -~]*$/.test(printable(name))),
      escaped: names.filter((name) => printable(name) !== name).map((name) => [name, printable(name)]),
    },
  };
}

/** Where the `wanted` names are among the `labels`, counted from 0; nothing if they are the labels themselves. */
export function positionsIn(labels: string[], wanted: string[]): number[] | undefined {
  const places = new Map(labels.map((label, at) => [label, at]));
  const positions = wanted.map((name) => places.get(name) as number);
  return positions.length === labels.length && positions.every((position, at) => position === at)
    ? undefined
    : positions;
}
