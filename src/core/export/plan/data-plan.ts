import type { FittedModel } from '../../analysis/fit';
import { allOf } from '../../design/model-frame';
import { isFactor, sourcesOf, type Variable } from '../../design/variable';
import { planSources, type Source } from './source-plan';

/** How a script gets from the file's columns to the rows that the model uses. */
export interface DataPlan {
  sources: Source[];
  /** The variables that some row lacks, and whether that can be by an infinite value. */
  required: { variable: Variable; mayBeInfinite: boolean }[];
  /** The weights that are zero in some row. */
  positive: Variable[];
  rowCount: number;
  /** The level of the target that counts as 1. */
  positiveClass?: string;
  /** The level that stands for a predictor's gaps. */
  gapLevelOf: (variable: Variable) => string | undefined;
}

export function planData({ design, regression }: FittedModel): DataPlan {
  const { roles, unrestricted, rowSet } = design;
  const gappy = new Map(allOf(unrestricted).flatMap((each) => (each.hasGaps ? [[each.atom.key, each]] : [])));
  const gapLevels = new Map(
    unrestricted.predictors.flatMap((each, at) =>
      isFactor(each) && each.hasGapLevel ? [[roles.predictors[at], each.levels.at(-1)]] : [],
    ),
  );
  return {
    sources: planSources(design, sourcesOf(allOf(roles))),
    required: [...gappy.values()].map((variable) => ({
      variable,
      mayBeInfinite: isFactor(variable) ? variable.atom.expression.kind !== 'column' : variable.values.some(isInfinite),
    })),
    positive: [unrestricted.weights, unrestricted.frequency].flatMap((each) => (each?.values.includes(0) ? each : [])),
    rowCount: rowSet.rowCount,
    positiveClass: regression.response.classes?.[1],
    gapLevelOf: (variable) => (isFactor(variable) && !variable.hasGapLevel ? undefined : gapLevels.get(variable)),
  };
}

function isInfinite(value: number): boolean {
  return Math.abs(value) === Infinity;
}
