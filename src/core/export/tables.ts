import { formatNumber, formatPValue } from '../base/wording';
import { errorsOf } from '../model/options';
import { effectRows, effectSentence, effectTable } from '../report/effect-wording';
import type { Effect, EffectView } from '../report/effects';
import { doubtAbout, fitTitle, headline } from '../report/headline';
import type { Report } from '../report/report';
import { toCsv } from './csv';

export function coefficientCsv({ coefficients = [], fit }: Report): string {
  const fields = ['name', 'estimate', 'stdError', 'statistic', 'pValue', 'low', 'high'] as const;
  const ratios = fit?.labels.ratio ? (['ratio', 'ratioLow', 'ratioHigh'] as const) : [];
  const rows = coefficients.map((coefficient) => [
    ...fields.map((field) => coefficient[field]),
    String(coefficient.estimable && !coefficient.unbounded),
    ...ratios.map((field) => coefficient[field] ?? null),
  ]);
  return toCsv([[...fields, 'estimable', ...ratios], ...rows]);
}

export function coefficientMarkdown(report: Report, fileName: string): string {
  const { coefficients = [], fit, model } = report;
  const doubts = coefficients.map((coefficient) => doubtAbout(coefficient, report));
  const rows = coefficients.map(({ name, estimate, stdError, statistic, pValue, low, high }, at) => [
    escape(name),
    formatNumber(estimate) + (doubts[at] ? ` (${doubts[at]})` : ''),
    formatNumber(stdError),
    formatNumber(statistic, 3),
    formatPValue(pValue).replace('<', '&lt;'),
    low === null ? '–' : `${formatNumber(low)} to ${formatNumber(high)}`,
  ]);
  const heading = ['coefficient', 'estimate', 'std error', fit?.labels.coefficientTest ?? '', 'p', '95% interval'];
  const hasErrors = coefficients.some(({ stdError }) => stdError !== null);
  const errors = !hasErrors ? ', no standard errors' : errorsOf(model).kind === 'classical' ? ', classical errors' : '';
  const caption = [model.formula ?? '', fitTitle(report) + errors, `${fileName}: ${headline(report)}`];
  return markdownTable(caption, [heading, ...rows]);
}

export function effectCsv(effect: Effect): string {
  const fields = [
    'name',
    'estimate',
    'stdError',
    'low',
    'high',
    'pValue',
    'adjustedPValue',
    'ratio',
    'ratioLow',
    'ratioHigh',
  ] as const;
  return toCsv([[...fields], ...effectRows(effect).map((row) => fields.map((field) => row[field] ?? null))]);
}

export function effectMarkdown({ effect, scale, isDate }: EffectView, report: Report, fileName: string): string {
  const [heading, ...rows] = effectTable(effect, scale);
  const caption = [
    report.model.formula ?? '',
    fitTitle(report),
    `${fileName}: ${headline(report)}`,
    effectSentence(effect, scale, isDate),
  ];
  return markdownTable(caption, [
    heading.with(0, escape(effect.name)),
    ...rows.map(([name, ...cells]) => [escape(name), ...cells.map((cell) => cell.replace('<', '&lt;'))]),
  ]);
}

function escape(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&').replace(/\p{Cc}/gu, ' ');
}

function markdownTable(caption: string[], [heading, ...rows]: string[][]): string {
  return (
    `${caption.map((line) => `- ${escape(line)}\n`).join('')}\n` +
    [heading, heading.map((_, column) => (column ? '--:' : ':--')), ...rows]
      .map((cells) => `| ${cells.join(' | ')} |\n`)
      .join('')
  );
}
