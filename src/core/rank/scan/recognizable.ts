import type { Columns } from '../../design/columns/columns';
import type { Sparse } from '../../linalg/vector';
import { relationParts } from '../relation';

/**
 * Whether more rows bear a relation out than it has weights. Only rows on which something departs from its usual
 * value count, so a level seen once or twice that lines up with another does not pass.
 */
export function isRecognizable({ columns, rowSet }: Columns, relation: Sparse): boolean {
  const { parts } = relationParts(columns, relation);
  const unusual = new Uint8Array(rowSet.rowCount);
  for (const piece of new Set(parts.map((part) => part.piece))) {
    const { codes, values } = rowSet.block(piece.factors, piece.numbers);
    const cells = new Set(parts.filter((part) => part.piece === piece).map(({ cell }) => cell));
    const usual = values && majority(values);
    for (let row = 0; row < unusual.length; row++) {
      if (codes ? cells.has(codes[row]) : values?.[row] !== usual) unusual[row] = 1;
    }
  }
  return unusual.reduce((sum, flag) => sum + flag, 0) > parts.length;
}

/** The value of most rows, if there is one (Boyer and Moore's vote). */
function majority(values: Float64Array): number {
  let leader = NaN;
  let lead = 0;
  for (const value of values) {
    if (lead === 0) leader = value;
    lead += value === leader ? 1 : -1;
  }
  return leader;
}
