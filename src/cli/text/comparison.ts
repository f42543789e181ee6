import { formatNumber } from '../../core/base/wording';
import {
  areComparable,
  comparedFigures,
  type Comparison,
  comparisonNotes,
  letterOf,
} from '../../core/report/comparison';
import { alignColumns } from '../terminal';

export function comparisonText(comparison: Comparison): string[] {
  const { models, coefficients, offersCommonRows } = comparison;
  const figures = comparedFigures(models);
  const headings = models.flatMap(({ formula, title, test, notComparable }, index) => [
    `${letterOf(index)}  ${formula} (${title})`,
    ...(test ? [`   Against ${letterOf(test.against)}: ${test.sentence}`] : []),
    ...(notComparable ? [`   Not comparable with A: it has ${notComparable.text}.`] : []),
  ]);
  const table = alignColumns([
    [areComparable(models) ? '* best' : '', ...models.map((_, index) => letterOf(index)), ''],
    ...figures.map(({ name, texts, best }) => [
      name,
      ...texts.map((text, at) => (best.includes(at) ? `* ${text}` : text)),
      '',
    ]),
    ...coefficients.map(({ name, estimates, changesSign }) => [
      name,
      ...estimates.map((estimate) => (typeof estimate === 'number' ? formatNumber(estimate) : (estimate ?? ''))),
      changesSign ? 'changes sign' : '',
    ]),
  ]);
  return [
    ...headings,
    ...(offersCommonRows ? ['--common-rows fits them all on the rows that they share.'] : []),
    '',
    ...table.toSpliced(figures.length + 1, 0, ''),
    ...comparisonNotes(comparison).flatMap((note) => ['', note]),
  ];
}
