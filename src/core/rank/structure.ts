import { indicesBy, memoize } from '../base/memoize';
import type { Columns, DesignColumn } from '../design/columns/columns';
import { type Piece, pieceWidth } from '../design/columns/pieces';
import type { Factor, Variable } from '../design/variable';
import { countCodes } from '../linalg/codes';
import { type Sparse, type SparseDraft, unit } from '../linalg/vector';

// Relations that follow from level codes alone.

export interface Structural {
  variables: Variable[];
  relations: Sparse[];
}

export function columnsByPiece(columns: DesignColumn[]): Map<Piece, number[]> {
  return indicesBy(columns, ({ piece }) => piece);
}

/** The rows in each combination of levels, the first factor's level changing fastest. */
export function cellCounts({ rowSet }: Columns, factors: Factor[]): Float64Array {
  const { codes, size } = rowSet.block(factors, []);
  return codes ? countCodes(codes, size) : Float64Array.of(rowSet.rowCount);
}

/** The columns of interactions that are zero because their cell has no rows. */
export function emptyColumns(design: Columns): Structural[] {
  return [...columnsByPiece(design.columns)].flatMap(([{ factors, variables }, members]) => {
    if (factors.length < 2) return [];
    const counts = cellCounts(design, factors);
    const empty = members.filter((index) => design.columns[index].cells.indices.every((cell) => counts[cell] === 0));
    return { variables, relations: empty.map(unit) };
  });
}

/** Two pieces that keep every level have equal sums within each cell of the factors that they share. */
export function* dummyTraps({ columns }: Columns): Generator<Structural> {
  const families = new Map<string, [Piece, number[]][]>();
  for (const [piece, members] of columnsByPiece(columns)) {
    const key = JSON.stringify(piece.numbers.map(({ atom }) => atom.key).sort());
    if (piece.full.length === piece.factors.length) memoize(families, key, () => []).push([piece, members]);
  }
  const pairs = [...families.values()].flatMap((family) =>
    family.flatMap((high, index) =>
      family.slice(0, index).map((low) => ({
        low,
        high,
        variables: [...new Set([...low[0].variables, ...high[0].variables])],
        shared: low[0].factors.filter((factor) => high[0].factors.includes(factor)),
      })),
    ),
  );
  pairs.sort((a, b) => a.variables.length - b.variables.length || b.shared.length - a.shared.length);
  for (const { low, high, variables, shared } of pairs) {
    const sharedCells = shared.reduce((cells, { levels }) => cells * levels.length, 1);
    const sums = new Map<string, SparseDraft>();
    for (const [piece, members] of [low, high]) {
      for (const index of members) {
        const cell = shared.map((factor) => columns[index].levels[piece.factors.indexOf(factor)]).join();
        const sum = memoize(sums, cell, (): SparseDraft => ({ indices: [], values: [] }));
        sum.indices.push(index);
        sum.values.push(piece === low[0] ? -1 : 1);
      }
    }
    // A sum from which a column was omitted no longer holds.
    const whole = (pieceWidth(low[0]) + pieceWidth(high[0])) / sharedCells;
    yield { variables, relations: [...sums.values()].filter(({ indices }) => indices.length === whole) };
  }
}
