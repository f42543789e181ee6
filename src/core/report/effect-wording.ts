import { formatNumber, formatPValue } from '../base/wording';
import type { Effect, EffectScale, Tested } from './effects';

/** The answer in one sentence: for a category its largest difference, and for a number its slope. */
export function effectSentence(effect: Effect, scale: EffectScale, isDate = false): string {
  const { column, contrasts, slope, slopes = [], by, reason } = effect;
  const outcome = effect.class === undefined ? scale.outcome : `the probability of ${effect.class}`;
  const change = (figure: Tested): string => describeChange(figure, { ...scale, outcome });
  const isKnown = ({ estimate }: Tested): boolean => estimate !== null;
  if (contrasts) {
    const known = contrasts.filter(isKnown);
    if (known.length === 0) return reason ?? `${column} has one level, so there is nothing to compare.`;
    const most = known.reduce((a, b) => (Math.abs(Number(b.estimate)) > Math.abs(Number(a.estimate)) ? b : a));
    const [later, earlier] = most.levels.map((level) =>
      /^[-\d.]+$|^(true|false|yes|no)$/i.test(level) ? `${column} ${level}` : level,
    );
    const among = known.length < contrasts.length ? ' that the data determine' : '';
    const lead = known.length > 1 ? `The largest difference${among}: ` : '';
    const where = most.within === undefined ? '' : ` where ${by} is ${most.within}`;
    return `${lead}${lead ? 'for' : 'For'} ${later} against ${earlier}${where}, ${change(most)}.`;
  }
  if (!slope || !isKnown(slope)) return reason ?? `${column} has no slope.`;
  const split = slopes.filter(isKnown).toSorted((a, b) => Number(a.estimate) - Number(b.estimate));
  const ends = [split[0], split.at(-1)].map(
    (end) =>
      `${scale.logged ? percentChange(end?.ratio) : formatEffect(end?.estimate, scale)} where ${by} is ${end?.name}`,
  );
  const spread = split.length > 1 ? `; the slope runs from ${ends[0]} to ${ends[1]}` : '';
  return `For one more ${isDate ? 'day' : 'unit'} of ${column}, on average, ${change(slope)}${spread}.`;
}

function describeChange(
  { estimate, low, high, ratio, ratioLow, ratioHigh }: Tested,
  { outcome, isProbability, logged }: EffectScale,
): string {
  const isLess = Number(estimate) < 0;
  const original = logged && (logged.shift ? `${logged.label} + ${logged.shift}` : logged.label);
  const isRatio = original !== undefined && ratio !== null;
  const spell = (value: number): string => {
    const size = (isRatio ? 100 * (value - 1) : isProbability ? 100 * value : value) * (isLess ? -1 : 1);
    return formatNumber(size, 3) + (isRatio ? '%' : '');
  };
  const ends = (isRatio ? [ratioLow, ratioHigh] : [low, high]).filter((end) => end !== null).map(spell);
  const interval = ends.length ? ` (95% interval ${(isLess ? ends.reverse() : ends).join(' to ')})` : '';
  const amount = spell(isRatio ? ratio : Number(estimate)) + (isProbability ? ' percentage points' : '');
  return `${isRatio ? original : outcome} is ${amount} ${isLess ? 'lower' : 'higher'}${interval}`;
}

function percentChange(ratio: number | null | undefined): string {
  return typeof ratio === 'number' ? `${ratio > 1 ? '+' : ''}${formatNumber(100 * (ratio - 1), 3)}%` : '–';
}

const onLogScale = 'on the log scale';
const intervalHeading = '95% interval';

/** What a narrow view does with a column of `effectTable`. The last is the p-value to go by. */
export function whenNarrow(headings: string[], at: number): 'hide' | 'wrap' | undefined {
  const heading = headings[at];
  if (heading === intervalHeading) return 'wrap';
  return [onLogScale, 'std error'].includes(heading) || (heading === 'p' && at < headings.length - 1)
    ? 'hide'
    : undefined;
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
export function effectRows({
  contrasts,
  slope,
  slopes = [],
  by,
}: Effect): (Tested & { name: string; adjustedPValue?: number | null })[] {
  return (
    contrasts ?? [
      ...(slope ? [{ ...slope, name: 'average slope' }] : []),
      ...slopes.map((each) => ({ ...each, name: `where ${by} is ${each.name}` })),
    ]
  );
}

/** That table for reading: its headings, then its rows. */
export function effectTable(effect: Effect, scale: EffectScale): string[][] {
  const rows = effectRows(effect);
  const hasErrors = rows.some(({ stdError }) => stdError !== null);
  const spell = (value: number | null, digits?: number): string => formatEffect(value, scale, digits);
  const columns: [string, boolean, (row: (typeof rows)[number]) => string][] = [
    ['', true, ({ name }) => name],
    ['change', !!scale.logged, ({ ratio }) => percentChange(ratio)],
    [
      scale.logged ? onLogScale : scale.isProbability ? 'points' : effect.contrasts ? 'difference' : 'estimate',
      true,
      ({ estimate }) => spell(estimate, 4),
    ],
    ['std error', hasErrors, ({ stdError }) => spell(stdError)],
    [
      intervalHeading,
      hasErrors && !!scale.logged,
      ({ ratioLow, ratioHigh }) =>
        ratioLow === null ? '–' : `${percentChange(ratioLow)} to ${percentChange(ratioHigh)}`,
    ],
    [
      intervalHeading,
      hasErrors && !scale.logged,
      ({ low, high }) => (low === null ? '–' : `${spell(low)} to ${spell(high)}`),
    ],
    ['p', hasErrors, ({ pValue }) => formatPValue(pValue)],
    [
      "Holm's p",
      hasErrors && rows.length > 1 && !!effect.contrasts,
      ({ adjustedPValue = null }) => formatPValue(adjustedPValue),
    ],
  ];
  const shown = columns.filter(([, isShown]) => isShown);
  return [shown.map(([heading]) => heading), ...rows.map((row) => shown.map(([, , cell]) => cell(row)))];
}
