import { formatCount, formatNumber, linesOf, listOf, plural } from '../base/wording';
import type { Model } from '../model/model';
import { errorsOf, penaltyOf } from '../model/options';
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
  const isLeastSquares = fit?.isLeastSquares;
  const all: [string, number | null | undefined][] = [
    ['adjusted R²', statistics.adjustedRSquared],
    ['residual SD', statistics.residualSd],
    ['residual df', statistics.dfResidual],
    ['F', statistics.fStatistic],
    [
      isLeastSquares ? 'residual sum of squares' : 'deviance',
      isLeastSquares && statistics.residualSd !== null ? null : statistics.deviance,
    ],
    ['null deviance', isLeastSquares ? null : statistics.nullDeviance],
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
export function fitTitle({ fit, model }: Report): string {
  const { kind, alpha, l1Ratio } = penaltyOf(model);
  const errors = errorsOf(model);
  const details = [
    kind !== 'none' && `α = ${alpha}${fit?.crossValidation ? ' by cross-validation' : ''}`,
    kind === 'elastic-net' && `ρ = ${l1Ratio}`,
    fit?.classes && `${fit.classes[1]} against ${fit.classes[0]}`,
    fit?.referenceClass !== undefined && `each class against ${fit.referenceClass}`,
    alpha === 0 &&
      errors.kind !== 'classical' &&
      (errors.kind === 'cluster'
        ? `errors clustered by ${listOf([errors.cluster, errors.secondCluster].filter((name) => name !== undefined))}`
        : `${errors.kind.toUpperCase()} errors`),
    model.weights !== undefined && `weighted by ${model.weights}`,
  ];
  return [fit?.title, ...details].filter(Boolean).join(', ');
}

/** What a lasso or an elastic net kept: "kept 4 of 12 columns: …". */
export function selection(report: Report): string | undefined {
  if (!report.fit?.selects) return undefined;
  const slopes = slopesOf(report);
  const kept = slopes.filter(({ estimate }) => estimate !== 0).map(({ name }) => name);
  return `Kept ${formatCount(kept.length)} of ${plural(slopes.length, 'column')}${kept.length ? `: ${listOf(kept, 6)}` : ''}.`;
}

/** What to say beside a coefficient that cannot be read as it stands. */
export function doubtAbout({ unbounded, estimable }: Coefficient, { fit }: Report): string | undefined {
  return unbounded ? 'unbounded' : estimable ? undefined : fit?.selects ? 'tied' : 'undetermined';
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

/** The dummy trap of a target with several classes, and how this fit gets out of it. */
export function classesNote({ fit }: Report): string | undefined {
  if (!fit?.allClasses) return undefined;
  const trap =
    'The probabilities sum to 1, so adding the same to a coefficient in every class changes none of them (the dummy trap of the target).';
  return fit.referenceClass === undefined
    ? `${trap} The penalty settles that, so every class keeps its coefficients: a reference class would change the predictions.`
    : `${trap} So ${fit.referenceClass} is held at 0; any other reference class gives the same predictions.`;
}

export function absorbedNote({ design }: Report): string | undefined {
  if (!design?.absorbed) return undefined;
  const { factors, rank, isExact } = design.absorbed;
  const names = listOf(factors.map(({ name, levels }) => `${name} (${plural(levels, 'level')})`));
  return `Absorbed: ${names}, with ${isExact ? '' : 'at most '}${plural(rank, 'degree')} of freedom.`;
}
