import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { formatNumber } from '../../base/wording';
import type { Columns } from '../../design/columns/columns';
import { withinLevels } from '../../design/columns/projection';
import type { NearRelation } from '../../rank/near';
import { relationParts, writeEquation } from '../../rank/relation';

export function nearNotice(
  { columns, projection }: Columns,
  { weights, rSquared, sources }: NearRelation,
  fixFor?: (source: string) => Fix,
): Notice {
  const { text, subject } = writeEquation(relationParts(columns, weights), false);
  const spare = subject?.piece.variables[0].atom.sources[0] ?? sources[0];
  const hasDate = weights.indices.some((index) => columns[index].piece.numbers.some(({ isDate }) => isDate));
  const message = `${text}${hasDate ? ' (dates as days since 1970-01-01)' : ''}${withinLevels(projection)}, leaving ${formatNumber(100 * (1 - rSquared), 2)}% of its variance. That is not exact, but it makes their coefficients unstable. Leave one of them out.`;
  return { code: 'near-dependency', message, sources, fixes: fixFor && [fixFor(spare)] };
}
