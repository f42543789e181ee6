import { formatNumber } from '../../core/base/wording';
import type { Encodings } from '../../core/report/encodings';
import { alignColumns } from '../terminal';

const estimatesShown = 6;

export function encodingsText({ verdict, names, variants }: Encodings): string[] {
  const rows = variants.map(({ title, predictionShift, estimates }) => [
    title,
    formatNumber(predictionShift, 3),
    ...estimates.slice(0, estimatesShown).map((estimate) => formatNumber(estimate)),
  ]);
  return [
    verdict,
    '',
    ...alignColumns([['encoding', 'prediction moves by', ...names.slice(0, estimatesShown)], ...rows]),
  ];
}
