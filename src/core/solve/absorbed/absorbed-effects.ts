import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { Absorption } from '../../design/absorbed/absorption';
import { multiplyInto } from '../../linalg/multiply';
import { addScaled, addSparse, largest } from '../../linalg/vector';
import type { Regression } from '../regression';
import { fittedValues, type Solution } from '../solution';

/** What the absorbed levels add to the predictor. Each is worked out when it is first asked for. */
export interface AbsorbedEffects {
  byRow: () => Float64Array;
  /** For each factor. They are one of many choices that give the same sums. */
  byLevel: () => Float64Array[];
  /** An arbitrary change to those and to the coefficients that moves no row used. The data determine just the rows that it does not move. */
  freedom: () => { byLevel: Float64Array[]; coefficients: Float64Array };
}

export function absorbedEffects(
  { design, rank, response }: Regression,
  { regression, solution }: { regression: Regression; solution: Solution },
  absorption: Absorption,
  checkpoint: Checkpoint,
): AbsorbedEffects {
  const { rowCount } = design.rowSet;
  const byRow = once(() => {
    const predictor = response.likelihood.isLeastSquares
      ? fittedValues(regression, solution)
      : solution.rows().predictor.slice();
    return multiplyInto(
      response.offset ? addScaled(predictor, response.offset, -1) : predictor,
      design.columns,
      solution.coefficients,
      -1,
    );
  });
  const arbitrary = (index: number): number => 1 + ((Math.sin(index + 1) * 43_758.5453) % 1) / 2;
  return {
    byRow,
    byLevel: once(() => absorption.absorber().absorb(byRow().slice(), checkpoint)),
    freedom: once(() => {
      const coefficients = new Float64Array(design.columns.length);
      rank.nullVectors.forEach((vector, at) => {
        const sizes = vector.indices.map(
          (column, entry) => vector.values[entry] * absorption.columnOf(design.columns[column], checkpoint).length,
        );
        addSparse(
          coefficients,
          vector,
          arbitrary(at) * (largest(sizes) > 0 ? Math.sqrt(rowCount) / largest(sizes) : 1),
        );
      });
      const { factors } = absorption.absorbed;
      const drawn = factors.map(({ size }, at) =>
        new Float64Array(size).map((_, level) => arbitrary(level * factors.length + at)),
      );
      const target = multiplyInto(new Float64Array(rowCount), design.columns, coefficients);
      factors.forEach(({ codes }, at) => codes.forEach((level, row) => (target[row] += drawn[at][level])));
      const found = absorption.absorber().absorb(target, checkpoint);
      return { coefficients, byLevel: drawn.map((own, at) => addScaled(own, found[at], -1)) };
    }),
  };
}
