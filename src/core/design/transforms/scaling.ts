// Functions that take a centre, a spread or another figure from the rows used.
import { numberOf } from '../../formula/literal';
import { mean } from '../../linalg/vector';
import { flagOption } from './options';
import { quantilesOf, type Sample, spreadAbout } from './sample';
import { type CallWriter, type Code, inBoth, sqlFloat, type SqlWriter } from './spelling';
import type { Call, Transform } from './transform';
import { numbersOf } from './value';

export interface Scaling {
  centre: number;
  spread: number;
}

/** `lost` is what the count is less by in the variance. Without it there is only a centre. */
function scaling(name: string, summary: string, lost?: number): Transform<Scaling> {
  return {
    name,
    summary,
    parameters: ['x'],
    learn(call) {
      const sample = call.sample(0);
      const centre = setting(call, 'center', 0) ?? mean(sample.values, sample.frequencies);
      const spread = lost === undefined ? 1 : (setting(call, 'scale', 1) ?? spreadAbout(sample, centre, lost));
      if (!(spread > 0)) call.fail(`${call.label(0)} does not vary in the rows used, so it cannot be scaled.`);
      return { centre, spread };
    },
    apply: (call, { centre, spread }) => numbersOf(call.numbers(0).map((value) => (value - centre) / spread)),
    spelling: inBoth(spellScaling, sqlScaling),
  };
}

function spellScaling(call: CallWriter, { centre, spread }: Scaling): string {
  const centred = `(${call.operand(0)} ${centre < 0 ? '+' : '-'} ${asFloat(Math.abs(centre))})`;
  return spread === 1 ? centred : `(${centred} / ${spread})`;
}

function sqlScaling(call: SqlWriter, { centre, spread }: Scaling): string {
  return `((${call.number(0)} - ${sqlFloat(centre)}) / ${sqlFloat(spread)})`;
}

/** With a point, so that what is computed from it cannot overflow as an integer. */
function asFloat(value: number): string {
  return String(value).replace(/^-?\d+$/, '$&.0');
}

/** A number, `off` for FALSE, and undefined for TRUE. */
function setting(call: Call, name: string, off: number): number | undefined {
  const option = call.option(name);
  if (option?.kind !== 'column') return option && numberOf(option);
  return flagOption(call, name) ? undefined : off;
}

function figure(name: string, summary: string, compute: (sample: Sample, call: Call) => number): Transform<number> {
  return {
    name,
    summary: `${summary} of the rows used`,
    parameters: ['x'],
    options: ['na.rm'],
    learn: (call) => compute(call.sample(0), call),
    apply: (call, value) => numbersOf(new Float64Array(call.numbers(0).length).fill(value)),
    spelling: { ...inBoth(spellFigure, (_, value) => sqlFloat(value)), isConstant: true },
  };
}

function spellFigure(call: CallWriter, value: number): Code {
  const text = Number.isFinite(value) ? asFloat(value) : call.literal(value);
  return { text: value < 0 ? `(${text})` : text, kind: 'number', isScalar: true };
}

export const scalings: Transform[] = [
  {
    ...scaling('scale', 'less its mean, over its standard deviation', 1),
    options: ['center', 'scale'],
    menu: { title: 'standardise', type: 'number' },
    spelling: {
      r: (call, learned: Scaling) =>
        call.termSample && !call.option('center') && !call.option('scale')
          ? `scale(${call.number(0)})`
          : spellScaling(call, learned),
      python: spellScaling,
      sql: sqlScaling,
    },
  },
  scaling('center', 'less its mean'),
  scaling('standardize', "as scale, with patsy's population standard deviation", 0),
  figure('mean', 'the mean', ({ values, frequencies }) => mean(values, frequencies)),
  figure('median', 'the median', (sample) => quantilesOf(sample, [0.5])[0]),
  {
    ...figure('quantile', 'a quantile, such as 0.99,', (sample, call) => quantilesOf(sample, [probabilityOf(call)])[0]),
    options: ['probs', 'na.rm'],
  },
  figure('sd', 'the standard deviation', (sample) => spreadAbout(sample, mean(sample.values, sample.frequencies), 1)),
];

function probabilityOf(call: Call): number {
  const option = call.option('probs');
  const probability = option ? numberOf(option) : NaN;
  if (probability >= 0 && probability <= 1) return probability;
  return call.fail('Give a share from 0 to 1, as in quantile(x, 0.99).', 'probs');
}
