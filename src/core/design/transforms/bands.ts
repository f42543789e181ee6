// Functions that cut a number into bands.
import { formatNumber, plural } from '../../base/wording';
import { countBelow, extentOf, range } from '../../linalg/vector';
import { formatDate } from '../../table/grammar/dates';
import { flagOption, placesOption, textsOption, wholeOption } from './options';
import { evenCuts, quantilesOf } from './sample';
import { type Helper, sqlCases, sqlFloat } from './spelling';
import type { Call, Transform } from './transform';
import { levelsOf } from './value';

export interface Bands {
  breaks: number[];
  labels: string[];
  /** Whether a band holds its upper end, and not its lower one. */
  isRightClosed: boolean;
  /** Whether the outermost open end counts too. */
  hasBothEnds: boolean;
}

const mostBands = 1000;

export const cut: Transform<Bands> = {
  name: 'cut',
  summary: 'bands, as in cut(age, c(0, 18, 65, Inf))',
  parameters: ['x'],
  options: ['breaks|bins', 'labels', 'include.lowest|include_lowest', 'right'],
  learn(call) {
    const given =
      placesOption(call, 'breaks') ?? call.fail('cut needs breaks, as in cut(x, c(0, 10, Inf)), or a number of bands.');
    const { low, high } = extentOf(call.sample(0).values);
    const breaks = given.length > 1 ? given : evenBreaks(low, high, wholeOption(call, 'breaks', 2, mostBands) ?? 2);
    if (new Set(breaks).size < breaks.length) call.fail('The breaks must all differ.', 'breaks');
    const extent = `${call.label(0)} goes from ${formatNumber(low)} to ${formatNumber(high)}`;
    if (high < breaks[0] || low > breaks[breaks.length - 1])
      call.fail(`${extent}, outside all of these bands.`, 'breaks');
    return labelled(call, breaks, flagOption(call, 'right') ?? true, flagOption(call, 'include.lowest') ?? false);
  },
  apply(call, { breaks, labels, isRightClosed, hasBothEnds }) {
    const values = call.numbers(0);
    const [end, endBand] = isRightClosed ? [breaks[0], 0] : [breaks[labels.length], labels.length - 1];
    const names = [...new Set(labels)];
    const places = labels.map((label) => names.indexOf(label));
    return levelsOf(names, values.length, (row) => {
      const value = values[row];
      const below = countBelow(breaks, value);
      if (hasBothEnds && value === end) return places[endBand];
      return places[!isRightClosed && breaks[below] === value ? below : below - 1];
    });
  },
  spelling: {
    r(call, { breaks, labels, isRightClosed, hasBothEnds }) {
      const ends = `${isRightClosed ? '' : ', right = FALSE'}${hasBothEnds ? ', include.lowest = TRUE' : ''}`;
      const text = call.named('bands', (x) => `cut(${x}, ${call.list(breaks)}, labels = ${call.list(labels)}${ends})`);
      return { text, kind: 'text', order: [...new Set(labels)] };
    },
    python(call, { breaks, labels, isRightClosed, hasBothEnds }) {
      const ends = `${isRightClosed ? '' : ', right=False'}${hasBothEnds ? ', both_ends=True' : ''}`;
      const name = call.define(pythonCut);
      const text = call.named('bands', (x) => `${name}(${x}, ${call.list(breaks)}, ${call.list(labels)}${ends})`);
      return { text, kind: 'text' };
    },
    sql(call, { breaks, labels, isRightClosed, hasBothEnds }) {
      const x = call.number(0);
      const side = (operator: string, end: number, isClosed: boolean): string[] =>
        Number.isFinite(end) ? [`${x} ${operator}${isClosed ? '=' : ''} ${sqlFloat(end)}`] : [];
      const branches = labels.map((label, band) => {
        const hasLow = !isRightClosed || (hasBothEnds && band === 0);
        const hasHigh = isRightClosed || (hasBothEnds && band === labels.length - 1);
        const tests = [...side('>', breaks[band], hasLow), ...side('<', breaks[band + 1], hasHigh)];
        return [tests.join(' AND ') || `${x} IS NOT NULL`, call.quote(label)];
      });
      return { text: sqlCases(...branches), kind: 'text' };
    },
    isStep: true,
  },
};

const pythonCut: Helper = {
  name: 'cut',
  python: (name) => `def ${name}(values, breaks, labels, right=True, both_ends=False):
    """R's cut(): the label of each value's band."""
    bands = np.searchsorted(breaks, values, side="left" if right else "right")
    if both_ends:
        bands = np.where(values == breaks[0 if right else -1], 1 if right else len(labels), bands)
    return np.array([np.nan, *labels, np.nan], dtype=object)[bands]`,
};

export const quantileCut: Transform<Bands> = {
  ...cut,
  name: 'qcut',
  summary: 'bands with equal numbers of rows, as in qcut(x, 4)',
  options: ['q', 'labels'],
  menu: { title: 'bands', type: 'number', options: '4' },
  learn(call) {
    const count = wholeOption(call, 'q', 2, mostBands) ?? call.fail('qcut needs a number of bands, as in qcut(x, 4).');
    // The outer bands are open, so that a new row beyond the training rows has one.
    const breaks = new Set([-Infinity, ...quantilesOf(call.sample(0), evenCuts(count)), Infinity]);
    return labelled(call, [...breaks], true, false);
  },
};

/** As in R: of equal width, with the outer two moved out by a thousandth of the range. */
function evenBreaks(low: number, high: number, count: number): number[] {
  const width = high - low;
  return [low - width / 1000, ...evenCuts(count).map((_, at) => low + (at + 1) * (width / count)), high + width / 1000];
}

function labelled(call: Call, breaks: number[], isRightClosed: boolean, hasBothEnds: boolean): Bands {
  const value = call.value(0);
  const spell = (digits: number): string[] =>
    breaks.map((each) => {
      if (!Number.isFinite(each)) return each > 0 ? 'Inf' : '-Inf';
      if (value.kind === 'number' && value.isDate) return formatDate(each);
      return String(Number.isInteger(each) ? each : Number(each.toPrecision(digits)));
    });
  const ends = [6, 10].map(spell).find((texts) => new Set(texts).size === breaks.length) ?? spell(17);
  const last = breaks.length - 2;
  const intervals = range(last + 1).map((band) => {
    const opening = !isRightClosed || (hasBothEnds && band === 0) ? '[' : '(';
    return `${opening}${ends[band]},${ends[band + 1]}${isRightClosed || (hasBothEnds && band === last) ? ']' : ')'}`;
  });
  const labels = textsOption(call, 'labels') ?? intervals;
  if (labels.length !== intervals.length)
    call.fail(`There are ${plural(labels.length, 'label')} for ${plural(intervals.length, 'band')}.`, 'labels');
  return { breaks, labels, isRightClosed, hasBothEnds };
}
