import { formatNumber, formatPValue } from '../base/wording';
import { errorsOf } from '../model/options';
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
  const escape = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&').replace(/\p{Cc}/gu, ' ');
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
  return (
    `${caption.map((line) => `- ${escape(line)}\n`).join('')}\n` +
    [heading, heading.map((_, column) => (column ? '--:' : ':--')), ...rows]
      .map((cells) => `| ${cells.join(' | ')} |\n`)
      .join('')
  );
}
