import { formatCount, formatNumber } from '../base/wording';
import type { Statistics } from './fit';

export type ComparedEstimate = number | 'undetermined' | null;

export interface Comparison {
  models: ComparedModel[];
  /** `estimates` has one entry for each model: null where it lacks the coefficient. */
  coefficients: { name: string; estimates: ComparedEstimate[]; stdErrors: (number | null)[]; changesSign: boolean }[];
  /** Whether the models would become comparable, or more so, on the rows that they share. */
  offersCommonRows: boolean;
}

export interface ComparedModel {
  formula: string;
  title?: string;
  /** Why it could not be fitted. */
  error?: string;
  rows?: number;
  rank?: number;
  statistics?: Statistics;
  aicNote?: string;
  /** Ten-fold: the root mean squared error for least squares, otherwise the mean deviance. */
  crossValidated?: { measure: 'RMSE' | 'deviance'; value: number };
  /** Why its figures cannot be set against the first model's. */
  notComparable?: Difference;
  /** Against the nearest earlier model that it contains, or that contains it. */
  test?: { against: number; statistic: number; df: number; pValue: number; sentence: string };
}

export interface Difference {
  of: 'target' | 'family' | 'weights' | 'strata' | 'rows';
  /** Completes "it has …". */
  text: string;
}

export const letterOf = (index: number): string => String.fromCharCode(65 + index);

const fixed = (value: number): string => value.toFixed(3);
const rounded = (value: number): string => value.toFixed(1);

/** Each with the sign of what is better, or 0 where more is not better. */
const measures: [string, (model: ComparedModel) => number | null | undefined, (value: number) => string, number][] = [
  ['rows', ({ rows }) => rows, formatCount, 0],
  ['rank', ({ rank }) => rank, formatCount, 0],
  ['R²', ({ statistics }) => statistics?.rSquared, fixed, 0],
  ['adjusted R²', ({ statistics }) => statistics?.adjustedRSquared, fixed, 1],
  ['training AUC', ({ statistics }) => statistics?.auc, fixed, 0],
  ['AIC', ({ statistics }) => statistics?.aic, rounded, -1],
  ['BIC', ({ statistics }) => statistics?.bic, rounded, -1],
  ...(['RMSE', 'deviance'] as const).map((measure): (typeof measures)[number] => [
    `held-out ${measure}`,
    ({ crossValidated, statistics }) =>
      crossValidated?.measure === measure && statistics?.accuracy === undefined ? crossValidated.value : undefined,
    formatNumber,
    -1,
  ]),
  ['held-out R²', ({ statistics }) => statistics?.heldOut?.rSquared, fixed, 1],
  ['held-out concordance', ({ statistics }) => statistics?.heldOut?.concordance, fixed, 1],
  ['held-out log loss', ({ statistics }) => statistics?.heldOut?.logLoss, formatNumber, -1],
  ['held-out AUC', ({ statistics }) => statistics?.heldOut?.auc, fixed, 1],
  ['held-out accuracy', ({ statistics }) => statistics?.heldOut?.accuracy, fixed, 1],
];

export function areComparable(models: ComparedModel[]): boolean {
  return models.length > 1 && models.every(({ notComparable }) => !notComparable);
}

/** Rows of figures, one for each model, with the places of the best where the models can be ranked by it. */
export function comparedFigures(models: ComparedModel[]): { name: string; texts: string[]; best: number[] }[] {
  return measures.flatMap(([name, read, spell, better]) => {
    const values = models.map((model) => read(model) ?? undefined);
    if (values.every((value) => value === undefined)) return [];
    const merits = values.map((value) => (value === undefined ? -Infinity : better * value));
    const best =
      better && areComparable(models) ? merits.flatMap((merit, at) => (merit === Math.max(...merits) ? at : [])) : [];
    return { name, texts: values.map((value) => (value === undefined ? '–' : spell(value))), best };
  });
}

export function comparisonNotes({ models }: Comparison): string[] {
  const splits = models.flatMap(({ statistics }) =>
    statistics?.heldOut ? `Held out: ${statistics.heldOut.split}.` : [],
  );
  return [...new Set([...splits, ...models.flatMap(({ aicNote }) => aicNote ?? [])])];
}

/** A coefficient's name, and each model's estimate with its standard error in brackets. */
export function comparedCells({ name, estimates, stdErrors, changesSign }: Comparison['coefficients'][0]): string[] {
  const cells = estimates.map((estimate, at) =>
    typeof estimate === 'number'
      ? formatNumber(estimate) + (stdErrors[at] === null ? '' : ` (${formatNumber(stdErrors[at], 2)})`)
      : (estimate ?? ''),
  );
  return [changesSign ? `${name} (changes sign)` : name, ...cells];
}
