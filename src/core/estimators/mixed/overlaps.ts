import { indicesBy } from '../../base/memoize';
import { labelOf } from '../../design/columns/columns';
import { crossFactors } from '../../design/columns/crossed';
import { type Cholesky, choleskyAbove } from '../../linalg/cholesky';
import { type Grouping, liesWithin } from '../../linalg/codes';
import { denseGram } from '../../linalg/gram';
import { columnValues } from '../../linalg/multiply';
import { dot, unit } from '../../linalg/vector';
import type { MixedPosed } from './criteria';
import type { PooledGroup } from './groups';

// Variances that are not identified: the criterion is flat in them, so any number would be arbitrary.

/** The name of a fixed term that gives each level of the group its own value of something that varies. */
export function fixedRival(posed: MixedPosed, group: PooledGroup): string | undefined {
  const { columns, rowSet } = posed.design;
  const rival = [...new Set(columns.map(({ piece }) => piece))].find(({ factors, numbers }) => {
    if (factors.length === 0 || !isAsFine(crossFactors(factors), group)) return false;
    const values = columnValues({ block: rowSet.block([], numbers), cells: unit(0) }, rowSet.rowCount);
    return termsOf(group).some((term) => overlap(term.values, [values], posed));
  });
  return rival && labelOf(rival.variables);
}

/** The places of the random terms that let one thing vary among the same levels, by whatever name. Only the sum of their variances shows. */
export function overlappingTerms(posed: MixedPosed, group: PooledGroup): number[] {
  const alike = posed.groups.filter(
    (other) => other === group || (other.size === group.size && isAsFine(other, group)),
  );
  const terms = alike.flatMap(termsOf);
  return terms
    .filter((own) => terms.some((other) => other !== own && overlap(own.values, other.values, posed)))
    .map(({ place }) => place)
    .sort((a, b) => a - b);
}

/** For each thing that varies: whether those before it in its own term determine it. */
export function redundantSlopes(posed: MixedPosed, group: PooledGroup): boolean[] {
  return termsOf(group).flatMap(({ values }) => Array.from(choleskyOf(values, posed).kept, (isKept) => !isKept));
}

function isAsFine(own: Grouping, other: Grouping): boolean {
  return own.size >= other.size && liesWithin(own, other);
}

function termsOf({ varying, values }: PooledGroup): { place: number; values: Float64Array[] }[] {
  const byTerm = [...indicesBy(varying, ({ term }) => term)];
  return byTerm.map(([place, members]) => ({ place, values: members.map((at) => values[at]) }));
}

/** A column with less than this share of its sum of squares outside a span lies in it. */
const inSpan = 1e-11;

function choleskyOf(columns: Float64Array[], { checkpoint }: MixedPosed): Cholesky {
  const gram = denseGram(columns.length, (i, j) => dot(columns[i], columns[j]));
  return choleskyAbove(inSpan, gram, checkpoint);
}

/** Whether the spans of two sets of columns meet. */
function overlap(a: Float64Array[], b: Float64Array[], posed: MixedPosed): boolean {
  return choleskyOf([...a, ...b], posed).rank < choleskyOf(a, posed).rank + choleskyOf(b, posed).rank;
}
