import { formatNumber } from '../base/wording';

/** How well a model tells classes apart, on some rows. */
export interface Classification {
  /** With several classes, the mean of each against the rest. Absent if the rows have one class only. */
  auc?: number;
  /** The mean of −log of the probability that a row's own class got. */
  logLoss: number | null;
  accuracy: number;
  /** The accuracy of always guessing the commonest class. */
  baselineAccuracy: number;
  /** Weighted counts when a probability of the model's threshold or more predicts the positive class. */
  confusion?: Confusion;
  /** For several classes: weighted counts by a row's own class, and then by its likeliest. */
  classTable?: number[][];
}

export interface Confusion {
  truePositive: number;
  falsePositive: number;
  falseNegative: number;
  trueNegative: number;
}

/** Counts by a row's own class, and then by the one predicted. */
export function countsOf({ confusion, classTable = [] }: Partial<Classification>): number[][] {
  if (!confusion) return classTable;
  const { trueNegative, falsePositive, falseNegative, truePositive } = confusion;
  return [
    [trueNegative, falsePositive],
    [falseNegative, truePositive],
  ];
}

/** A classifier's figures by name, spelled for reading. */
export function skillFigures(skill: Partial<Classification>): [string, string][] {
  const { logLoss, auc, accuracy, baselineAccuracy } = skill;
  const percent = (share: number | undefined): string => (share === undefined ? '–' : `${(100 * share).toFixed(1)}%`);
  return [
    ['log loss', formatNumber(logLoss)],
    ['AUC', auc?.toFixed(3) ?? '–'],
    ['accuracy', percent(accuracy)],
    ['guessing the commonest class', percent(baselineAccuracy)],
  ];
}
