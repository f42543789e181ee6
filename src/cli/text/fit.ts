import { formatCount, formatNumber, formatPValue, plural } from '../../core/base/wording';
import { countsOf, skillFigures } from '../../core/report/classifier';
import type { Coefficient } from '../../core/report/fit';
import { describeFilter, doubtAbout, figures, fitTitle, headline } from '../../core/report/headline';
import type { Report } from '../../core/report/report';
import { alignColumns } from '../terminal';
import { dependencyText } from './check';

export function fitText(report: Report): string[] {
  const { coefficients = [], terms = [], statistics, fit, model } = report;
  const hasErrors = coefficients.some(({ stdError }) => stdError !== null);
  const columns: [string, (coefficient: Coefficient) => string][] = [
    ['', ({ name }) => name],
    ['estimate', ({ estimate }) => formatNumber(estimate, 6)],
  ];
  if (hasErrors) {
    columns.push(
      ['std error', ({ stdError }) => formatNumber(stdError)],
      [fit?.labels.coefficientTest ?? '', ({ statistic }) => statistic?.toFixed(2) ?? '–'],
      ['p', ({ pValue }) => formatPValue(pValue)],
      ['95% low', ({ low }) => formatNumber(low)],
      ['95% high', ({ high }) => formatNumber(high)],
    );
  }
  if (fit?.labels.ratio) columns.push([fit.labels.ratio, ({ ratio }) => formatNumber(ratio)]);
  if (fit?.labels.ratio && hasErrors)
    columns.push(
      ['its low', ({ ratioLow }) => formatNumber(ratioLow)],
      ['its high', ({ ratioHigh }) => formatNumber(ratioHigh)],
    );
  columns.push(['', (coefficient) => doubtAbout(coefficient, report) ?? '']);

  const lines = [
    `${fitTitle(report)}: ${[model.formula, describeFilter(model) ?? []].flat().join(', ')}`,
    headline(report),
    Object.values(fit?.notes ?? {}).filter((note) => note !== undefined),
    '',
  ].flat();
  const table = alignColumns([
    columns.map(([title]) => title),
    ...coefficients.map((coefficient) => columns.map(([, cell]) => cell(coefficient))),
  ]);
  const tests = terms.map(({ name, df, statistic, pValue, vif }) => [
    name,
    String(df),
    formatNumber(statistic),
    formatPValue(pValue),
    formatNumber(vif, 3),
  ]);
  const rest =
    hasErrors && tests.length
      ? ['', ...alignColumns([['term', 'df', fit?.labels.termTest ?? '', 'p', 'GVIF'], ...tests])]
      : [];
  rest.push(
    '',
    figures(report)
      .map((figure) => figure.join(' '))
      .join(' · '),
  );
  if (fit?.labels.aicNote && statistics?.aic === null) rest.push(fit.labels.aicNote);
  rest.push(...classifierText(report));
  if (fit?.crossValidation)
    rest.push(
      `Cross-validation: the least error is at α = ${fit.crossValidation.best}; α = ${fit.crossValidation.oneStandardError} is within one standard error.`,
    );
  if (fit?.descent)
    rest.push(
      `Gradient descent took ${plural(fit.descent.iterations, 'step')}, from a loss of ${formatNumber(fit.descent.curve[0].loss)} to ${formatNumber(fit.descent.curve.at(-1)?.loss)}.`,
    );
  return [lines, table, rest, dependencyText(report.dependencies)].flat();
}

function classifierText({ statistics, fit }: Report): string[] {
  const classes = fit?.allClasses ?? fit?.classes;
  if (statistics?.accuracy === undefined || !classes) return [];
  const heldOut = statistics.heldOut && skillFigures(statistics.heldOut);
  return [
    '',
    ...alignColumns([
      ['', 'training', ...(heldOut ? ['held out'] : [])],
      ...skillFigures(statistics).map((figure, at) => [...figure, ...(heldOut ? [heldOut[at][1]] : [])]),
    ]),
    ...(heldOut ? [] : ['Training figures flatter a model. --held-out adds cross-validated ones.']),
    '',
    ...alignColumns([
      ['training rows', ...classes.map((name) => `predicted ${name}`)],
      ...countsOf(statistics).map((counts, at) => [`is ${classes[at]}`, ...counts.map(formatCount)]),
    ]),
  ];
}
