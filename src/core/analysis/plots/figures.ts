import { isRefusal } from '../../base/refusal';
import { formatNumber } from '../../base/wording';
import { sumByGroup } from '../../inference/errors/meat';
import { meansOf, pooled } from '../../inference/scored';
import { describeSplit } from '../../inference/split';
import { codeNumbers, gather, groupByCode, groupingOf } from '../../linalg/codes';
import { spreadRows } from '../../linalg/shuffle';
import { concatenate, dot, extentOf, range, sum } from '../../linalg/vector';
import { levelsOfColumn } from '../../report/design';
import type { Figure, Series } from '../../report/plots';
import type { Report } from '../../report/report';
import { parseDate, periodsOf } from '../../table/grammar/dates';
import { Timeline } from '../../table/timeline';
import type { FittedModel } from '../fit';
import type { HeldOutFold } from '../held-out';
import { classifierFigures } from './classifier-figures';
import { sampleRows } from './plot-sample';

const mostOrderedTerms = 4;
const mostLags = 30;

export function fitFigures(fitted: FittedModel): Figure[] {
  return [...(fitted.fit.figures?.() ?? []), ...alongLevels(fitted.firstReport), ...autocorrelation(fitted)];
}

export function heldOutFigures(fitted: FittedModel): Figure[] {
  const { design, fit, firstReport } = fitted;
  const found = fitted.heldOutFolds();
  const folds = isRefusal(found) ? [] : found;
  const classes = fit.classes ?? firstReport.fit?.classes?.slice(1) ?? [];
  if (fit.judge) return [];
  const inTime = fit.classes ? [] : alongTime(fitted, folds);
  const scored = folds.length ? pooled(folds) : fit.onRows();
  if (fit.isClassifier)
    return [...inTime, ...classifierFigures(scored, classes, folds.length ? 'held out' : 'training')];
  if (folds.length === 0) return inTime;
  const [predicted] = meansOf(scored);
  const [{ observed }] = scored.outcomes;
  const rows = folds.flatMap((fold) => [...fold.rows]);
  const points = sampleRows(rows.length, [predicted, observed]).map((at) => ({
    x: predicted[at],
    y: observed[at],
    line: design.store.table.lines[rows[at]] + 1,
  }));
  const figure: Figure = {
    title: 'Held-out rows against their predictions',
    note: `Held out: ${describeSplit(design)}.`,
    x: { label: 'predicted' },
    y: { label: design.roles.target.atom.label },
    rules: { isDiagonal: true },
    series: [{ colour: 0, mark: 'dots', points }],
  };
  return [...inTime, figure];
}

/** The coefficients of each term whose levels are numbers or periods, as in an event study. */
function alongLevels({ design, coefficients = [] }: Report): Figure[] {
  if (!design || coefficients.length !== design.columns) return [];
  const figures = design.groups.flatMap(({ term, start, count, reference, isSumCoded, sources }): Figure[] => {
    if (reference === undefined || isSumCoded || count < 2 || count > 200) return [];
    const levels = [reference, ...range(count).map((at) => levelsOfColumn(design, start + at).join())];
    const dates = levels.map((level) => (/^\d{4}-\d\d-\d\d/.test(level) ? parseDate(level, 'ymd') : NaN));
    const numbers = dates.every(Number.isFinite) ? dates : levels.map(Number);
    const places = numbers.every(Number.isFinite) ? numbers : periodsOf(levels);
    if (!places) return [];
    const points = coefficients
      .slice(start, start + count)
      .flatMap(({ estimate, low, high, estimable, unbounded }, at) =>
        estimable && !unbounded ? { x: places[at + 1], y: estimate, low, high, label: levels[at + 1] } : [],
      );
    const series: Series[] = [
      { colour: 0, mark: 'dots', points },
      { name: `${reference}, the reference`, colour: 1, mark: 'dots', points: [{ x: places[0], y: 0 }] },
    ];
    return [
      {
        title: `${term}, with 95% intervals`,
        x: { label: sources[0], isDate: places !== numbers || places === dates },
        y: { label: 'against the reference' },
        rules: { x: places[0], y: 0 },
        series,
      },
    ];
  });
  return figures.slice(0, mostOrderedTerms);
}

/** The mean of some values at each time, in order. */
function meansByTime(times: Float64Array, values: Float64Array): { x: number; y: number }[] {
  const { codes, distinct } = codeNumbers(times);
  const groups = groupByCode(codes, distinct.length);
  const totals = sumByGroup(values, groups);
  return Array.from(distinct, (x, at) => ({ x, y: totals[at] / (groups.starts[at + 1] - groups.starts[at]) }));
}

function alongTime({ design: { roles, unrestricted }, fit }: FittedModel, folds: HeldOutFold[]): Figure[] {
  if (!roles.time || !unrestricted.time) return [];
  const training = fit.onRows();
  const all = unrestricted.time.values;
  const later = concatenate(folds.map(({ rows }) => gather(all, rows)));
  const heldOut = folds.length ? pooled(folds) : undefined;
  const series = (look: Omit<Series, 'points'>, times: Float64Array, values: Float64Array): Series => {
    const points = meansByTime(times, values).filter(({ x }) => Number.isFinite(x));
    return { ...look, points: Array.from(spreadRows(points.length, 1500), (at) => points[at]) };
  };
  const { label } = roles.target.atom;
  const isApart = !!heldOut && !roles.time.values.includes(later[0]);
  const times = concatenate([roles.time.values, ...(isApart ? [later] : [])]);
  const observed = [training, ...(isApart ? [heldOut] : [])].map(({ outcomes }) => outcomes[0].observed);
  const figure: Figure = {
    title: `${label} along ${roles.time.atom.label}`,
    note: 'Rows at one time are averaged.',
    x: { label: roles.time.atom.label, isDate: roles.time.isDate },
    y: { label },
    rules: { x: heldOut && extentOf(later).low },
    series: [
      series({ name: label, colour: 0, mark: 'dots' }, times, concatenate(observed)),
      series({ name: 'fit', colour: 1, mark: 'line' }, roles.time.values, meansOf(training)[0]),
      ...(heldOut ? [series({ name: 'held out', colour: 2, mark: 'line' }, later, meansOf(heldOut)[0])] : []),
    ],
  };
  return [figure];
}

/** Within a unit, and by the order of the times. */
function autocorrelation({ design: { roles, model, store, rowSet }, fit }: FittedModel): Figure[] {
  const residuals = roles.time && fit.residuals?.().plain;
  if (!roles.time || !residuals) return [];
  const times = groupingOf(roles.time);
  const units = model.unit === null ? undefined : groupingOf(rowSet.restrict(store.column(model.unit)));
  const values = units ? residuals : Float64Array.from(meansByTime(roles.time.values, residuals), ({ y }) => y);
  const steps = units ? new Float64Array(times.codes) : values.map((_, at) => at);
  const timeline = new Timeline(steps, units?.codes ?? new Uint8Array(values.length), units?.size ?? 1);
  const covarianceAt = (lag: number): number =>
    sum(Float64Array.from(timeline.earlier(lag), (other, row) => (values[other] ?? 0) * values[row]));
  const lags = range(Math.min(mostLags, times.size >> 1)).map((at) => at + 1);
  const points = lags.map((lag) => ({ x: lag, y: covarianceAt(lag) / dot(values, values) }));
  const note = `Chance alone stays within about ±${formatNumber(2 / Math.sqrt(values.length), 2)}.`;
  return [
    {
      title: 'Autocorrelation of the residuals',
      note,
      x: { label: 'lag' },
      y: { label: 'correlation' },
      rules: { y: 0 },
      series: [{ colour: 0, mark: 'stems', points }],
    },
  ];
}
