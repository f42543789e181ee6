import { formatCount, formatNumber, linesOf, plural } from '../base/wording';
import type { Model } from '../model/model';
import type { Coefficient } from './fit';
import { shownColumns, type Report } from './report';

/** Rows used of rows read, design columns, rank and the fit's quality: the first line of panel and terminal. */
export function headline(report: Report): string {
  return headlineParts(report).join(' · ');
}

export function headlineParts({ table, design, statistics }: Report): string[] {
  const rowsRead = `${table.rows < table.fileRows ? `${formatCount(table.rows)} of ` : ''}${plural(table.fileRows, 'row')}`;
  if (!design) return [rowsRead, plural(shownColumns(table).length, 'column')];
  const lost = table.fileRows - design.rows - (design.filtered ?? 0);
  const why = design.filtered
    ? ` (${formatCount(design.filtered)} filtered out${lost ? `, ${formatCount(lost)} incomplete` : ''})`
    : '';
  const parts = [
    `${formatCount(design.rows)} of ${plural(table.fileRows, 'row')}${why}`,
    `${plural(design.columns, 'column')}, rank ${formatCount(design.rank)}`,
  ];
  if (statistics?.classTable) parts.push(`accuracy ${statistics.accuracy?.toFixed(3)}`);
  else if (statistics?.auc !== undefined) parts.push(`AUC ${statistics.auc.toFixed(3)}`);
  else if (typeof statistics?.rSquared === 'number')
    parts.push(
      `${statistics.centered ? '' : 'uncentred '}R² ${statistics.rSquared.toFixed(3)}${typeof statistics.withinRSquared === 'number' ? `, within ${statistics.withinRSquared.toFixed(3)}` : ''}`,
    );
  else if (statistics) parts.push(`deviance ${formatNumber(statistics.deviance)}`);
  return parts;
}

/** The other figures of a fit that exist, with their names. */
export function figures({ statistics, model, fit }: Report): [string, string][] {
  if (!statistics) return [];
  // R² and the residual SD say what the two deviances would.
  const all: [string, number | null | undefined][] = [
    ['adjusted R²', statistics.adjustedRSquared],
    ['residual SD', statistics.residualSd],
    ['residual df', statistics.dfResidual],
    ['F', statistics.fStatistic],
    [fit?.labels.deviance ?? 'deviance', statistics.residualSd === null ? statistics.deviance : null],
    ['null deviance', statistics.rSquared === null && statistics.nullDeviance > 0 ? statistics.nullDeviance : null],
    ['dispersion', statistics.dispersion],
    ['θ', statistics.theta],
    ['AIC', statistics.aic],
    ['BIC', statistics.bic],
    ['observations', model.frequency === undefined ? null : statistics.observations],
  ];
  return all.flatMap(([name, value]) =>
    typeof value === 'number' ? [[name, formatNumber(value, name.endsWith('IC') ? 5 : 4)] as [string, string]] : [],
  );
}

/** The model's kind with the settings that its numbers depend on. */
export function fitTitle({ fit }: Report): string {
  return fit ? [fit.title, ...fit.details].join(', ') : '';
}

/** What to say beside a coefficient that cannot be read as it stands. */
export function doubtAbout({ unbounded, estimable }: Coefficient, { fit }: Report): string | undefined {
  return unbounded ? 'unbounded' : estimable ? undefined : fit?.labels.undetermined;
}

/** Which rows a model chooses, or undefined if it takes all. */
export function describeFilter({ where, excluded = [] }: Model): string | undefined {
  const lines = excluded.map(({ line }) => line);
  const parts = [
    where?.trim() ? `where ${where.trim()}` : [],
    lines.length ? `without ${linesOf(lines, lines.length)}` : [],
  ];
  return parts.flat().join(', ') || undefined;
}

/** The coefficients without the intercept, or that of each class. */
export function slopesOf({ design, coefficients = [] }: Report): Coefficient[] {
  return design?.hasIntercept ? coefficients.filter((_, at) => at % design.columns > 0) : coefficients;
}

/** The classes by which the coefficients are listed, if each has its own. */
export function coefficientClasses({ coefficients, fit }: Report): string[] | undefined {
  return coefficients?.[0].class === undefined ? undefined : fit?.allClasses;
}
