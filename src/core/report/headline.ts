import { formatCount, formatNumber, formatPValue, linesOf, listOf, pIs, plural } from '../base/wording';
import type { Model } from '../model/model';
import { countsOf, skillFigures } from './classifier';
import type { Coefficient, HeldOut, Statistics } from './fit';
import { nameAsRead } from './lagged';
import { describeErrors } from './prediction';
import { type Report, shownColumns } from './report';
import { tabulate } from './tabulate';

/** Rows used of rows read, design columns, rank and the fit's quality: the first line of panel and terminal. */
export function headline(report: Report): string {
  return headlineParts(report).join(' · ');
}

export function headlineParts({ table, design, statistics }: Report): string[] {
  const used = design?.rows ?? table.rows;
  const rows = `${used < table.fileRows ? `${formatCount(used)} of ` : ''}${plural(table.fileRows, 'row')}`;
  if (!design) return [rows, plural(shownColumns(table).length, 'column')];
  const lost = table.fileRows - design.rows - (design.filtered ?? 0);
  const filtered = (design.filtered ?? 0) - (design.heldOut ?? 0);
  const reasons = Object.entries({ 'held out': design.heldOut, 'filtered out': filtered, incomplete: lost }).flatMap(
    ([reason, count]) => (count ? `${formatCount(count)} ${reason}` : []),
  );
  const why = design.filtered ? ` (${reasons.join(', ')})` : '';
  const parts = [rows + why, `${plural(design.columns, 'column')}, rank ${formatCount(design.rank)}`];
  if (!statistics) return parts;
  const score = scoreOf(statistics);
  const { withinRSquared, deviance } = statistics;
  const training =
    score.training === undefined
      ? `deviance ${formatNumber(deviance)}`
      : `${score.name} ${formatScore(score.training)}`;
  const within = typeof withinRSquared === 'number' ? `, within ${formatScore(withinRSquared)}` : '';
  const isAlike = score.training !== undefined && score.name !== 'uncentred R²';
  const heldOut = score.heldOut === undefined ? '' : `, held out ${isAlike ? '' : 'R² '}${formatScore(score.heldOut)}`;
  return [...parts, training + within + heldOut];
}

/** The one figure by which a model is judged, on its training rows and on held-out ones. */
export function scoreOf(statistics: Statistics): { name: string; training?: number; heldOut?: number } {
  const [name, key] = measureOf(statistics);
  return { name, training: statistics[key] ?? undefined, heldOut: statistics.heldOut?.[key] ?? undefined };
}

function measureOf(statistics: Statistics): [name: string, key: 'concordance' | 'accuracy' | 'auc' | 'rSquared'] {
  const { events, classTable, auc, centered } = statistics;
  if (events !== undefined) return ['concordance', 'concordance'];
  if (classTable) return ['accuracy', 'accuracy'];
  return auc === undefined ? [centered ? 'R²' : 'uncentred R²', 'rSquared'] : ['AUC', 'auc'];
}

export function formatScore(score: number): string {
  return score < -9 ? formatNumber(score, 2) : score.toFixed(3);
}

/** The other figures of a fit that exist, with their names. */
export function figures({ statistics, model, fit }: Report): [string, string][] {
  if (!statistics) return [];
  // R² and the residual SD say what the two deviances would.
  const all: [string, number | null | undefined][] = [
    ['adjusted R²', statistics.adjustedRSquared],
    ['residual SD', statistics.residualSd],
    ['events', statistics.events],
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

/** Which rows were held out and, for a number, how far off their predictions are. */
export function describeHeldOut(heldOut: HeldOut): string {
  return `Held out: ${heldOut.split}.${heldOut.rootMeanSquaredError === undefined ? '' : ` ${describeErrors(heldOut)}.`}`;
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
export function describeFilter({ where, testWhere, time, unit, excluded = [] }: Model): string | undefined {
  const lines = excluded.map(({ line }) => line);
  const parts = [
    where?.trim() ? `where ${where.trim()}` : [],
    lines.length ? `without ${linesOf(lines, lines.length)}` : [],
    testWhere?.trim() ? `holding out ${testWhere.trim()}` : [],
    time === undefined ? [] : `in time by ${listOf([time, unit ?? []].flat())}`,
  ];
  return parts.flat().join(', ') || undefined;
}

/** The coefficients without the intercept, or that of each class. */
export function slopesOf({ design, coefficients = [] }: Report): Coefficient[] {
  return design?.hasIntercept ? coefficients.filter((_, at) => at % design.columns > 0) : coefficients;
}

/** The classes by which the coefficients are listed, if each has its own. */
export function coefficientClasses({ coefficients, fit }: Report): string[] | undefined {
  return coefficients?.at(0)?.class === undefined ? undefined : fit?.allClasses;
}

/** From so many columns on, a term takes a share of what the model explains by chance alone. */
const manyColumns = 5;

/** Such as "quality, size and district carry 52% of what the model explains." */
export function whatMatters(report: Report): string | undefined {
  const { importance = [], terms = [] } = report;
  if (importance.length < 2) return undefined;
  let total = 0;
  const leading = importance.slice(0, 3).filter(({ share }) => total < 0.5 && (total += share));
  const names = leading.map(({ name }) => name);
  const doubtful = terms.find(
    ({ name, df, pValue }) => names.includes(name) && df >= manyColumns && (pValue ?? 0) > 0.05,
  );
  const doubt = doubtful
    ? ` But ${doubtful.name} adds no more than its many levels would by chance (${pIs(doubtful.pValue as number)}).`
    : '';
  return `${listOf(names.map((name) => nameAsRead(report, name)))} ${names.length > 1 ? 'carry' : 'carries'} ${formatShare(total)} of what the model explains.${doubt}`;
}

export function formatShare(share: number | undefined): string {
  if (share === undefined) return '';
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;
}

/** Tables of what a kind of model estimates beside its coefficients. */
export function otherParameters({ thresholds, variances }: Report): string[][][] {
  const ofThresholds = tabulate(thresholds ?? [], [
    ['threshold', true, ({ name }) => name],
    ['estimate', true, ({ estimate }) => formatNumber(estimate)],
    ['std error', true, ({ stdError }) => formatNumber(stdError, 3)],
  ]);
  const ofVariances = tabulate(variances ?? [], [
    ['varies', true, ({ name }) => name],
    ['SD', true, ({ sd }) => formatNumber(sd)],
    ['correlation', true, ({ correlations = [] }) => correlations.map((each) => formatNumber(each, 2)).join(', ')],
  ]);
  return [ofThresholds, ofVariances].filter(({ length }) => length > 1);
}

/** The table of the terms' tests, if any has one. */
export function termTests({ terms = [], fit }: Report, corner: string): string[][] | undefined {
  if (terms.every(({ statistic }) => statistic === null)) return undefined;
  return tabulate(terms, [
    [corner, true, ({ name }) => name],
    ['df', true, ({ df }) => String(df)],
    [fit?.labels.termTest ?? '', true, ({ statistic }) => formatNumber(statistic)],
    ['p', true, ({ pValue }) => formatPValue(pValue)],
    ['GVIF', true, ({ vif }) => formatNumber(vif, 3)],
  ]);
}

/** A classifier's figures, and its table of classes: of the held-out rows once there are any. */
export function classifierGrids({ statistics, fit }: Report): string[][][] {
  const classes = fit?.allClasses ?? fit?.classes;
  if (statistics?.accuracy === undefined || !classes) return [];
  const { heldOut } = statistics;
  const others = heldOut ? skillFigures(heldOut) : [];
  return [
    [
      ['', 'training', ...(heldOut ? ['held out'] : [])],
      ...skillFigures(statistics).map((figure, at) => [...figure, ...(others[at]?.slice(1) ?? [])]),
    ],
    [
      [heldOut ? 'held-out rows' : 'training rows', ...classes.map((name) => `predicted ${name}`)],
      ...countsOf(heldOut ?? statistics).map((counts, at) => [`is ${classes[at]}`, ...counts.map(formatCount)]),
    ],
  ];
}
