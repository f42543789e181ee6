import { formatNumber, formatPValue } from '../base/wording';
import type { Prediction } from '../report/prediction';
import type { Report } from '../report/report';
import { toCsv, type Cell } from './csv';

export function coefficientCsv({ coefficients = [] }: Report): string {
  const rows = coefficients.map(({ name, estimate, stdError, statistic, pValue, low, high, estimable, unbounded }) => [
    name,
    estimate,
    stdError,
    statistic,
    pValue,
    low,
    high,
    String(estimable && !unbounded),
  ]);
  return toCsv([['name', 'estimate', 'stdError', 'statistic', 'pValue', 'low', 'high', 'estimable'], ...rows]);
}

export function coefficientMarkdown({ coefficients = [], fit }: Report): string {
  const escape = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&').replace(/\p{Cc}/gu, ' ');
  const rows = coefficients.map(({ name, estimate, stdError, statistic, pValue, low, high, estimable, unbounded }) => [
    escape(name),
    formatNumber(estimate) + (unbounded ? ' (unbounded)' : estimable ? '' : ' (undetermined)'),
    formatNumber(stdError),
    formatNumber(statistic, 3),
    formatPValue(pValue).replace('<', '&lt;'),
    low === null ? '–' : `${formatNumber(low)} to ${formatNumber(high)}`,
  ]);
  const heading = ['coefficient', 'estimate', 'std error', fit?.labels.coefficientTest ?? '', 'p', '95% interval'];
  return [heading, heading.map((_, column) => (column ? '--:' : ':--')), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |\n`)
    .join('');
}

/** One row for each row of the new file, in pieces. */
export function* predictionCsv({ lines, predictions, intervals, notes }: Prediction): Generator<string> {
  const all: Record<string, Cell[] | undefined> = {
    line: lines,
    prediction: predictions,
    low: intervals?.low,
    high: intervals?.high,
    meanLow: intervals?.meanLow,
    meanHigh: intervals?.meanHigh,
    note: notes,
  };
  const names = Object.keys(all).filter((name) => all[name]);
  yield toCsv([names]);
  for (let start = 0; start < lines.length; start += 2000) {
    yield toCsv(
      lines.slice(start, start + 2000).map((_, offset) => names.map((name) => all[name]?.[start + offset] ?? null)),
    );
  }
}
