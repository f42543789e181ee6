import { formatCount, formatNumber, formatPValue, formatRatio, plural } from '../../base/wording';
import { type CoefficientRow, coefficientRows, isLong, zerosOf } from '../coefficient-rows';
import type { Coefficient } from '../fit';
import * as headline from '../headline';
import type { Report } from '../report';
import type { TableColumn } from '../tabulate';
import { dependencyList } from './check';
import { opening, shortened, shortTable, type WriteUp, type WriteUpOptions } from './document';

const mostRows = 30;

export function fitWriteUp(report: Report, options: WriteUpOptions): WriteUp {
  const { fit, statistics } = report;
  const notes = [headline.whatMatters(report), fit?.notes.coefficients, fit?.notes.design, fit?.notes.target];
  const figures = headline.figures(report).map((figure) => figure.join(' '));
  // A folded table has the terms' p-values in its own rows.
  const areFolded = isLong(report) && !options.isWhole && !headline.coefficientClasses(report);
  const tests = !areFolded && headline.termTests(report, 'term');
  const search = fit?.crossValidation;
  const remarks = [
    figures.join(' · '),
    statistics?.heldOut
      ? headline.describeHeldOut(statistics.heldOut)
      : 'These figures are of the training rows. --held-out scores others.',
    statistics?.aic === null && fit?.labels.aicNote,
    search &&
      `Cross-validation: the least error is at α = ${search.best}; α = ${search.oneStandardError} is within one standard error.`,
    fit?.descent &&
      `Gradient descent took ${plural(fit.descent.iterations, 'step')}, from a loss of ${formatNumber(fit.descent.curve[0].loss)} to ${formatNumber(fit.descent.curve.at(-1)?.loss)}.`,
  ];
  return [
    ...opening(report, options),
    ...paragraph(notes),
    ...coefficientTable(report, options),
    ...headline.otherParameters(report).map((rows) => ({ rows })),
    ...(tests ? shortTable(tests, mostRows, 'term', options) : []),
    ...paragraph(remarks),
    ...headline.classifierGrids(report).map((rows) => ({ rows })),
    ...dependencyList(report.dependencies, options),
  ];
}

function coefficientTable(report: Report, options: WriteUpOptions): WriteUp {
  const { coefficients = [], fit } = report;
  const hasErrors = coefficients.some(({ stdError }) => stdError !== null);
  const { ratio = '', coefficientTest = '' } = fit?.labels ?? {};
  const doubt = (coefficient: Coefficient): string => headline.doubtAbout(coefficient, report) ?? '';
  const all: TableColumn<Coefficient>[] = [
    ['estimate', true, ({ estimate }) => formatNumber(estimate, 6)],
    ['std error', hasErrors, ({ stdError }) => formatNumber(stdError)],
    [coefficientTest, hasErrors, ({ statistic }) => statistic?.toFixed(2) ?? '–'],
    ['p', hasErrors, ({ pValue }) => formatPValue(pValue)],
    ['95% low', hasErrors, ({ low }) => formatNumber(low)],
    ['95% high', hasErrors, ({ high }) => formatNumber(high)],
    [ratio, !!ratio, (each) => formatRatio(each.ratio, 4)],
    ['its low', !!ratio && hasErrors, ({ ratioLow }) => formatRatio(ratioLow, 4)],
    ['its high', !!ratio && hasErrors, ({ ratioHigh }) => formatRatio(ratioHigh, 4)],
    ['', coefficients.some(doubt), doubt],
  ];
  const columns = all.filter(([, isShown]) => isShown);
  const isFolded = !options.isWhole && isLong(report);
  const hidesZeros = !options.isWhole && fit?.selects;
  let term = '';
  const cellsOf = (row: CoefficientRow): string[] => {
    const share = 'share' in row ? headline.formatShare(row.share) : '';
    if (row.kind === 'coefficient')
      return [row.coefficient.name, share, ...columns.map(([, , cell]) => cell(row.coefficient))];
    if (row.kind === 'class') return row.isReference ? [row.label, '', 'reference class'] : [];
    if (row.kind === 'omitted') return [row.name, '', 'omitted'];
    if (row.kind === 'reference')
      return [`${term}[${row.label}]`, '', row.isSumCoded ? 'minus the others' : 'reference'];
    term = row.label;
    const p = columns
      .slice(1)
      .map(([title]) => (title === 'p' && row.folded && row.test ? formatPValue(row.test.pValue) : ''));
    return row.folded || share ? [row.label, share, row.folded ? plural(row.folded, 'column') : '', ...p] : [];
  };
  const lines = coefficientRows(report, { isFolded, hidesZeros })
    .map(cellsOf)
    .filter(({ length }) => length > 0);
  const [shown, more] = shortened(lines, isFolded ? mostRows : Infinity, 'row', options);
  const headings = ['', 'share', ...columns.map(([title]) => title)];
  const rows = [headings, ...shown.map((cells) => headings.map((_, at) => cells[at] ?? ''))];
  const zeros = hidesZeros ? zerosOf(report) : 0;
  const cut = [
    isFolded && 'Folded by column, with what matters most first',
    zeros > 0 && `${plural(zeros, 'coefficient is', 'coefficients are')} 0`,
  ].filter(Boolean);
  const rest = more.length ? `${formatCount(lines.length - shown.length)} more rows: ` : '';
  const table = { rows: shown.some(([, share]) => share) ? rows : rows.map((cells) => cells.toSpliced(1, 1)) };
  return [table, ...paragraph([cut.length > 0 && `${cut.join('. ')}. ${rest}--all prints everything.`])];
}

function paragraph(texts: (string | false | undefined)[]): WriteUp {
  const lines = texts.filter((text) => typeof text === 'string');
  return lines.length ? [{ lines }] : [];
}
