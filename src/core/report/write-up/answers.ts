import { formatNumber } from '../../base/wording';
import { areComparable, comparedCells, comparedFigures, comparisonNotes, letterOf } from '../comparison';
import type { Comparison } from '../comparison';
import { effectSentence, effectTable, elasticitySentence, meansTable } from '../effect-wording';
import type { Effect, EffectScale } from '../effects';
import { type Encodings, poolingSentence } from '../encodings';
import type { Report } from '../report';
import { opening, shortened, shortTable, type WriteUp, type WriteUpOptions } from './document';

// Write-ups of the questions that follow a fit.

const mostRows = 24;
const mostEffects = 6;
const estimatesShown = 6;

/** Of many effects, those of the columns that matter most. */
export function effectsWriteUp(report: Report, scale: EffectScale, options: WriteUpOptions): WriteUp {
  const { effects = [], importance = [] } = report;
  const shareOf = ({ column }: Effect): number => importance.find(({ name }) => name === column)?.share ?? 0;
  const isCut = effects.length > mostEffects + 1 && !options.isWhole;
  const ordered = isCut ? effects.toSorted((a, b) => shareOf(b) - shareOf(a)) : effects;
  const [shown, others] = shortened(ordered, mostEffects, 'effect', options);
  const sections = shown.flatMap((effect): WriteUp => {
    const tables = [meansTable(effect, scale), effectTable(effect, scale)].filter(({ length }) => length > 1);
    const sentence = `${effect.name}: ${effectSentence(effect, scale, report)}`;
    return [
      { lines: [sentence, elasticitySentence(effect, report) ?? []].flat() },
      ...tables.flatMap((rows) => shortTable(rows, shown.length > 1 ? mostRows / 3 : mostRows, 'row', options)),
    ];
  });
  return [...opening(report, options), ...sections, ...others];
}

export function comparisonWriteUp(comparison: Comparison, options: WriteUpOptions): WriteUp {
  const { models, coefficients, offersCommonRows } = comparison;
  const items = models.map(({ formula, title, test, notComparable }, index) => ({
    text: `${letterOf(index)}  ${formula} (${title})`,
    details: [
      test ? `Against ${letterOf(test.against)}: ${test.sentence}` : [],
      notComparable ? `Not comparable with A: it has ${notComparable.text}.` : [],
    ].flat(),
  }));
  const letters = models.map((_, index) => letterOf(index));
  const figures = comparedFigures(models).map(({ name, texts, best }) => [
    name,
    ...texts.map((text, at) => (best.includes(at) ? `* ${text}` : text)),
  ]);
  const estimates = [['estimate (std error)', ...letters], ...coefficients.map(comparedCells)];
  return [
    { lines: [options.fileName] },
    { items },
    ...(offersCommonRows ? [{ lines: ['--common-rows fits them all on the rows that they share.'] }] : []),
    { rows: [[areComparable(models) ? '* best' : '', ...letters], ...figures] },
    ...shortTable(estimates, 2 * mostRows, 'coefficient', options),
    { lines: comparisonNotes(comparison) },
  ];
}

export function encodingsWriteUp({ verdict, names, variants, pooling }: Encodings): WriteUp {
  const rows = [...variants, pooling ?? []].flat().map(({ title, predictionShift, estimates }) => {
    const first = estimates.slice(0, estimatesShown).map((estimate) => formatNumber(estimate));
    return [title, formatNumber(predictionShift, 3), ...first];
  });
  return [
    { lines: pooling ? [verdict, poolingSentence(pooling)] : [verdict] },
    { rows: [['encoding', 'prediction moves by', ...names.slice(0, estimatesShown)], ...rows] },
  ];
}
