import { clip, formatCount, formatNumber, formatPValue, listOf, plural } from '../core/base/wording';
import type { Dependency } from '../core/report/dependency';
import { digestScan } from '../core/report/digest';
import type { Encodings } from '../core/report/encodings';
import type { Coefficient } from '../core/report/fit';
import { describeFilter, doubtAbout, figures, fitTitle, headline, selection } from '../core/report/headline';
import { shownColumns, type ColumnReport, type Report } from '../core/report/report';
import { waysOutText } from './flags/ways-out';
import { alignColumns } from './terminal';

// The report as lines for people.

export function checkText(report: Report): string[] {
  const rows = shownColumns(report.table).map((column) => [
    column.name,
    column.type,
    summarizeColumn(column),
    formatCount(column.missing),
  ]);
  const columns = report.design ? [] : ['', ...alignColumns([['column', 'type', 'values', 'missing'], ...rows], 3)];
  const none = report.design ? 'The design has full rank.' : 'No exact dependencies.';
  return [
    headline(report),
    ...columns,
    ...(report.dependencies.length === 0
      ? ['', none]
      : report.design
        ? dependencyText(report.dependencies)
        : scanText(report)),
  ];
}

function summarizeColumn({ levels, distinct, range }: ColumnReport): string {
  if (levels)
    return `${plural(levels.length, 'level')}: ${listOf(
      levels.map(({ name }) => name.slice(0, 20)),
      3,
    )}`;
  return range ? range.join(' to ') : `${formatCount(distinct ?? 0)} distinct`;
}

const [explainedInFull, mostListed] = [10, 50];

function scanText({ dependencies, table, model }: Report): string[] {
  const { findings, hidden } = digestScan(dependencies, table.rows);
  const rest = findings
    .slice(explainedInFull, mostListed)
    .map(({ title, cause }) => `  ${clip(title, 100)} (${cause})`);
  return [
    ...findings
      .slice(0, explainedInFull)
      .flatMap(({ title, cause, message, fixes }) => [
        '',
        `Dependent (${cause}): ${title}`,
        `  ${message}`,
        ...waysOutText({ fixes: fixes.slice(0, 1) }, model),
      ]),
    ...(rest.length ? ['', 'Also:', ...rest] : []),
    ...(findings.length > mostListed ? [`  and ${formatCount(findings.length - mostListed)} that matter less`] : []),
    ...(hidden
      ? [
          '',
          `Left out ${plural(hidden, 'relation')}: by chance, with a row number, or implied by others. --json lists all.`,
        ]
      : []),
  ];
}

function dependencyText(dependencies: Dependency[]): string[] {
  return dependencies.flatMap(({ title, cause, message, fixes, severity }) => [
    '',
    `${severity === 'warning' ? 'Dependent' : 'Note'} (${cause}): ${title}`,
    `  ${message}`,
    ...(severity === 'warning' && fixes.length
      ? [`  Fixes: ${fixes.map((fix) => fix.title).join(' | ')}. --fix applies the first.`]
      : []),
  ]);
}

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
    selection(report) ?? [],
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
  if (statistics?.confusion && fit?.classes) {
    const { trueNegative, falsePositive, falseNegative, truePositive } = statistics.confusion;
    const counts = [
      [trueNegative, falsePositive],
      [falseNegative, truePositive],
    ];
    rest.push(
      '',
      ...alignColumns([
        ['', ...fit.classes.map((name) => `predicted ${name}`)],
        ...fit.classes.map((name, at) => [`is ${name}`, ...counts[at].map(formatCount)]),
      ]),
    );
  }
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

const estimatesShown = 6;

export function encodingsText({ verdict, names, variants }: Encodings): string[] {
  const rows = variants.map(({ title, predictionShift, estimates }) => [
    title,
    formatNumber(predictionShift < 1e-9 ? 0 : predictionShift, 3),
    ...estimates.slice(0, estimatesShown).map((estimate) => formatNumber(estimate)),
  ]);
  return [
    verdict,
    '',
    ...alignColumns([['encoding', 'prediction moves by', ...names.slice(0, estimatesShown)], ...rows]),
  ];
}
