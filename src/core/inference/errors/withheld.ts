import type { Checkpoint } from '../../base/checkpoint';
import { projected, type Design } from '../../design/design';
import type { Block } from '../../linalg/block-matrix';
import { columnValues, multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { norm, range, sparseDot, type Sparse } from '../../linalg/vector';
import type { Basis } from '../../rank/rank';
import { columnsByPiece } from '../../rank/structure';
import { classicalCovariance, type Covariance, type WorkingCovariance } from './covariance';
import type { Blocks, ConfinedDirection, Equations } from './equations';

// Residuals sum to zero over a level. If it lies in one row, cluster or window of time, a sandwich holds none of that
// level's own noise, and comes out far too small for whatever is estimated of it, or against it.

/** A move, or what the working columns leave of it, under this share of its length is rounding. */
const inSpan = 1e-8;
/** A combination at a smaller cosine to a confined direction does not rest on it. */
const leastCosine = 1e-9;
/** A variance under this share of the classical one is rounding. */
const leastVariance = 1e-12;

/**
 * The directions of the levels that lie in one block. A generic combination of a piece's such levels is orthogonal to
 * an estimate only if each of them is, so one direction for each piece is enough.
 */
export function confinedDirections(
  design: Design,
  { matrix, cholesky }: Basis,
  blocks: Blocks,
  checkpoint: Checkpoint,
): ConfinedDirection[] {
  return [...columnsByPiece(design.columns)].flatMap(([piece, members]) => {
    const { block } = design.columns[members[0]];
    const own = new Set(members.flatMap((column) => design.columns[column].cells.indices));
    // A number with two values is a category in all but name.
    const [number] = piece.variables.length === 1 ? piece.numbers : [];
    const bases = new Set([0, ...(number ? [number.extent.low, number.extent.high] : [])]);
    return [...bases].flatMap((shift) => {
      const confined = piece.term < 0 ? [] : confinedCells({ ...block, shift }, blocks);
      // The levels that were left out lie in the span too, unless the model omits some.
      for (const cells of [confined, confined.filter((cell) => own.has(cell))].filter(({ length }) => length > 0)) {
        const mixture = { indices: cells, values: cells.map((cell) => 2 + Math.sin(cell ** 2 + 1)) };
        const column = { block: { ...block, shift }, cells: mixture };
        const whole = columnValues(column, matrix.rowCount);
        const move = projected(design, whole, checkpoint);
        if (norm(move) < inSpan * norm(whole)) continue;
        const length = norm(move);
        const working = cholesky.solve(transposeMultiply(matrix.columns, move));
        if (norm(multiplyInto(move, matrix.columns, working, -1)) < inSpan * length) return { working, length };
      }
      return [];
    });
  });
}

/** The cells whose entries all lie in one block. */
function confinedCells({ size, codes, values, shift }: Block, { keys, reach }: Blocks): number[] {
  const lows = new Float64Array(size).fill(Infinity);
  const highs = new Float64Array(size).fill(-Infinity);
  const isSpread = (cell: number): boolean => highs[cell] - lows[cell] > reach;
  for (let row = 0, open = size; row < keys.length && open > 0; row++) {
    const cell = codes ? codes[row] : 0;
    if (values?.[row] === shift || isSpread(cell)) continue;
    lows[cell] = Math.min(lows[cell], keys[row]);
    highs[cell] = Math.max(highs[cell], keys[row]);
    if (isSpread(cell)) open--;
  }
  return range(size).filter((cell) => highs[cell] >= 0 && !isSpread(cell));
}

/** A sandwich, less what rests on a confined level, or is negative or rounding noise. */
export function withholding(
  sandwich: Omit<WorkingCovariance, 'variance'>,
  equations: Equations,
  ...ways: Blocks[]
): WorkingCovariance {
  const { cholesky } = equations.basis;
  const classical = classicalCovariance(equations.information, equations.dispersion?.() ?? 1, 0);
  const directions = ways.flatMap(equations.confined);
  const isConfined = (combination: Sparse): boolean => {
    const size = directions.length ? Math.sqrt(cholesky.inverseForm(combination)) : 0;
    return directions.some(
      ({ working, length }) => Math.abs(sparseDot(combination, working)) > leastCosine * size * length,
    );
  };
  const among: Covariance['among'] = (combinations) => {
    const entry = combinations.some(isConfined) ? undefined : sandwich.among(combinations);
    return entry && combinations.every((each, at) => entry(at, at) > leastVariance * classical.variance(each))
      ? entry
      : undefined;
  };
  return { ...sandwich, among, variance: (combination) => among([combination])?.(0, 0) ?? NaN };
}
