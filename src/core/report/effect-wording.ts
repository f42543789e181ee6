import { formatCount, formatNumber, formatPValue, pIs } from '../base/wording';
import type { Contrast, Effect, EffectScale, Tested } from './effects';
import { nameAsRead } from './lagged';
import type { Report } from './report';
import { tabulate } from './tabulate';

/** The answer in a sentence or two: for a category its largest difference from the reference, and for a number its slope. */
export function effectSentence(effect: Effect, scale: EffectScale, report: Report): string {
  const column = nameAsRead(report, effect.column);
  const { slope, perPercent, slopes = [], by, reason, isForcedEqual, reference } = effect;
  const outcome = effect.class === undefined ? scale.outcome : `the probability of ${effect.class}`;
  const change = (figure: Tested): string => describeChange(figure, { ...scale, outcome });
  const isKnown = ({ estimate }: Tested): boolean => estimate !== null;
  const verdict = verdictOnSplit(effect);
  if (effect.contrasts) {
    const contrasts = contrastsFromReference(effect);
    const fromReference = contrasts.filter(({ levels }) => levels[1] === reference);
    const known = (fromReference.some(isKnown) ? fromReference : contrasts).filter(isKnown);
    if (known.length === 0) return reason ?? `${column} has one level, so there is nothing to compare.`;
    const most = known.reduce((a, b) => (Math.abs(Number(b.estimate)) > Math.abs(Number(a.estimate)) ? b : a));
    const isShifted = column !== effect.column;
    const [later, earlier] = most.levels.map((level) => (isBare(level) || isShifted ? `${column} ${level}` : level));
    const among = known.length < fromReference.length ? ' that the data determine' : '';
    const hasRivals = known.some(
      ({ levels, within }) => levels[0] !== most.levels[0] || (!isForcedEqual && within !== most.within),
    );
    const lead = hasRivals ? `The largest difference${among}: for` : 'For';
    const where =
      most.within === undefined || (isForcedEqual && !scale.isProbability) ? '' : ` where ${by} is ${most.within}`;
    const lift = most.lift && !scale.logged && isTelling(most.lift) ? `, a lift of ${formatLift(most.lift)}` : '';
    return `${lead} ${later} against ${earlier}${where}, ${change(most)}${lift}.${verdict}`;
  }
  if (!slope || !isKnown(slope)) return reason ?? `${column} has no slope.`;
  const split = isForcedEqual ? [] : slopes.filter(isKnown).toSorted((a, b) => Number(a.estimate) - Number(b.estimate));
  const spellEnd = ({ ratio, estimate, name }: (typeof slopes)[number]): string =>
    `${scale.logged ? percentChange(ratio) : formatEffect(estimate, scale)} where ${by} is ${name}`;
  const spread =
    split.length > 1 ? `; the slope runs from ${[split[0], ...split.slice(-1)].map(spellEnd).join(' to ')}` : '';
  const isDate = report.table.columns.some(({ name, type }) => name === effect.column && type === 'date');
  const step = perPercent ? '1% more' : `one more ${isDate ? 'day' : 'unit'} of`;
  return `For ${step} ${column}, on average, ${change(perPercent ?? slope)}${spread}.${verdict}`;
}

function verdictOnSplit({ isForcedEqual, differs, by }: Effect): string {
  if (isForcedEqual) return ` The model forces that to be the same for each ${by}.`;
  if (!differs) return '';
  return ` ${differs.pValue < 0.05 ? 'It' : 'The data do not show that it'} differs by ${by} (${pIs(differs.pValue)}).`;
}

/** A level that says nothing without its column's name. */
function isBare(level: string): boolean {
  return /^[-\d.]+$|^(true|false|yes|no)$/i.test(level);
}

/** The contrasts, turned round where the reference is their later level, with those against it first. */
function contrastsFromReference({ contrasts = [], reference }: Effect): Contrast[] {
  const turned = (contrast: Contrast): Contrast => {
    const { estimate, low, high, ratio, ratioLow, ratioHigh, lift, levels } = contrast;
    const minus = (value: number | null): number | null => value && -value;
    const inverse = (value: number | null): number | null => value && 1 / value;
    const back = (value: number | null): number | null => value && 1 / (1 + value) - 1;
    return {
      ...contrast,
      levels: [levels[1], levels[0]],
      estimate: minus(estimate),
      low: minus(high),
      high: minus(low),
      ratio: inverse(ratio),
      ratioLow: inverse(ratioHigh),
      ratioHigh: inverse(ratioLow),
      lift: lift && { estimate: back(lift.estimate), low: back(lift.high), high: back(lift.low) },
    };
  };
  return contrasts
    .map((contrast) => (contrast.levels[0] === reference ? turned(contrast) : contrast))
    .sort((a, b) => Number(b.levels[1] === reference) - Number(a.levels[1] === reference));
}

/** Such as "variant − control, on phone". */
function levelsLabel({ column, by }: Effect, levels: string[], within?: string): string {
  const where = within === undefined ? '' : isBare(within) ? `, where ${by} is ${within}` : `, on ${within}`;
  return `${levels.every(isBare) ? `${column} ` : ''}${levels.join(' − ')}${where}`;
}

function formatLift({ estimate, low, high }: NonNullable<Contrast['lift']>): string {
  const [lift, from, to] = [estimate, low, high].map((value) => percentChange(value === null ? null : 1 + value));
  return low === null ? lift : `${lift} (${from} to ${to})`;
}

function describeChange(
  { estimate, low, high, ratio, ratioLow, ratioHigh }: Tested,
  { outcome, isProbability, logged }: EffectScale,
): string {
  const isLess = Number(estimate) < 0;
  const original = logged && (logged.shift ? `${logged.label} + ${logged.shift}` : logged.label);
  const isRatio = original !== undefined && ratio !== null;
  const sizeOf = (value: number): number => (isRatio ? 100 * (value - 1) : isProbability ? 100 * value : value);
  const spell = (size: number): string => formatNumber(size, 3) + (isRatio ? '%' : '');
  // The interval keeps its signs, as in the table.
  const ends = (isRatio ? [ratioLow, ratioHigh] : [low, high]).filter((end) => end !== null).map(sizeOf);
  const interval = ends.length
    ? ` (95% interval ${ends.map((end) => (end > 0 ? '+' : '') + spell(end)).join(' to ')})`
    : '';
  const amount =
    spell(Math.abs(sizeOf(isRatio ? ratio : Number(estimate)))) + (isProbability ? ' percentage points' : '');
  return `${isRatio ? original : outcome} is ${amount} ${isLess ? 'lower' : 'higher'}${interval}`;
}

function percentChange(ratio: number | null | undefined): string {
  return typeof ratio === 'number' ? `${ratio > 1 ? '+' : ''}${formatNumber(100 * (ratio - 1), 3)}%` : '–';
}

const onLogScale = 'on the log scale';
const intervalHeading = '95% interval';

/** What a narrow view does with a column of `effectTable`. The last is the p-value to go by. */
export function whenNarrow(headings: string[], at: number): 'hide' | 'wrap' | undefined {
  if (headings[at] === intervalHeading) return 'wrap';
  const spare = [onLogScale, 'std error', 'lift', at < headings.length - 1 && 'p'];
  return spare.includes(headings[at]) ? 'hide' : undefined;
}

/** A difference in probability is in percentage points. */
export function formatEffect(
  value: number | null | undefined,
  { isProbability }: Pick<EffectScale, 'isProbability'>,
  digits = 3,
): string {
  return formatNumber(typeof value === 'number' && isProbability ? 100 * value : value, digits);
}

/** The differences of a category, or the slopes of a number, as rows of one table. */
export function effectRows(effect: Effect): (Tested & Partial<Contrast> & { name: string })[] {
  const { slope, slopes = [], by } = effect;
  const named = (each: Contrast): Contrast => ({ ...each, name: levelsLabel(effect, each.levels, each.within) });
  if (effect.contrasts) return contrastsFromReference(effect).map(named);
  return [
    ...(slope ? [{ ...slope, name: 'average slope' }] : []),
    ...slopes.map((each) => ({ ...each, name: `where ${by} is ${each.name}` })),
  ];
}

/** The adjusted means for reading, each beside its rows and their raw mean: the headings, then the rows. */
export function meansTable(effect: Effect, scale: EffectScale): string[][] {
  const { means = [] } = effect;
  const hasErrors = means.some(({ stdError }) => stdError !== null);
  const spell = (value: number | null): string => formatEffect(value, scale, 4);
  const unit = scale.isProbability ? ', %' : '';
  return tabulate(means, [
    ['', true, ({ level, within }) => levelsLabel(effect, [level], within)],
    ['rows', true, ({ count }) => formatCount(count)],
    [`raw${unit}`, true, ({ raw }) => spell(raw)],
    [`adjusted${unit}`, true, ({ estimate }) => spell(estimate)],
    [intervalHeading, hasErrors, ({ low, high }) => formatEnds(low, high, spell)],
  ]);
}

export function elasticitySentence({ elasticity, column }: Effect, report: Report): string | undefined {
  if (!elasticity || elasticity.estimate === null) return undefined;
  const { estimate, low, high } = elasticity;
  const interval = low === null ? '' : ` (${formatNumber(low, 3)} to ${formatNumber(high, 3)})`;
  return `Elasticity ${formatNumber(estimate, 3)}${interval}: the percent change for 1% more ${nameAsRead(report, column)}.`;
}

/** The `effectRows` for reading: the headings, then the rows. */
export function effectTable(effect: Effect, scale: EffectScale): string[][] {
  const rows = effectRows(effect);
  const hasErrors = rows.some(({ stdError }) => stdError !== null);
  const spell = (value: number | null, digits?: number): string => formatEffect(value, scale, digits);
  const { logged, isProbability } = scale;
  const plain = isProbability ? 'points' : effect.contrasts ? 'difference' : 'estimate';
  const hasLifts = !logged && rows.some(({ lift }) => lift && isTelling(lift));
  const isAdjusted = hasErrors && rows.length > 1 && !!effect.contrasts;
  return tabulate(rows, [
    ['', true, ({ name }) => name],
    ['change', !!logged, ({ ratio }) => percentChange(ratio)],
    [logged ? onLogScale : plain, true, ({ estimate }) => spell(estimate, 4)],
    ['std error', hasErrors, ({ stdError }) => spell(stdError)],
    [
      intervalHeading,
      hasErrors && !!logged,
      ({ ratioLow, ratioHigh }) => formatEnds(ratioLow, ratioHigh, percentChange),
    ],
    [intervalHeading, hasErrors && !logged, ({ low, high }) => formatEnds(low, high, spell)],
    ['lift', hasLifts, ({ lift }) => (lift ? formatLift(lift) : '–')],
    ['p', hasErrors, ({ pValue }) => formatPValue(pValue)],
    ["Holm's p", isAdjusted, ({ adjustedPValue = null }) => formatPValue(adjustedPValue)],
  ]);
}

function formatEnds(low: number | null, high: number | null, spell: (end: number | null) => string): string {
  return low === null ? '–' : `${spell(low)} to ${spell(high)}`;
}

/** Where a mean may well be zero, their ratio could be anything. */
function isTelling({ low, high }: NonNullable<Contrast['lift']>): boolean {
  return low === null || (high !== null && 1 + high < 20 * (1 + low));
}
