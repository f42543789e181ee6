import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import type { AppliedDesign } from '../../design/apply';
import type { Applied } from '../../design/spec';
import type { Factor } from '../../design/variable';
import { gather, indicesWhere } from '../../linalg/codes';
import { multiplyInto } from '../../linalg/multiply';
import { addScaled, addSparse, largest, mean } from '../../linalg/vector';
import type { OwnEffects } from '../regression/predict';
import { fittedValues, type Regression, type Solved } from '../regression/regression';
import { isLeastSquares } from '../regression/response';
import type { Absorption } from './absorption';

/** What the absorbed levels add to the predictor. Each is worked out when it is first asked for. */
export interface FixedEffects {
  byRow: () => Float64Array;
  /** For each factor. They are one of many choices that give the same sums. */
  byLevel: () => Float64Array[];
  /** An arbitrary change to those and to the coefficients that moves no row used. The data determine just the rows that it does not move. */
  freedom: () => { byLevel: Float64Array[]; coefficients: Float64Array };
}

export function fixedEffects(
  { design, rank, response }: Regression,
  { response: within, solution }: Solved,
  absorption: Absorption,
  checkpoint: Checkpoint,
): FixedEffects {
  const { rowCount } = design.rowSet;
  const byRow = once(() => {
    const predictor = isLeastSquares(response.likelihood)
      ? fittedValues(within, solution.rows())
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

/** A row that the arbitrary change moves by more, of changes near 1, is not determined. */
const undeterminedMove = 1e-6;

/** What the absorbed levels add to new rows, and the rows whose levels the training rows do not tie together. */
export function effectsOnNewRows(
  absorption: Absorption,
  absorbed: FixedEffects,
  { twins, columns, offset, unseen }: AppliedDesign,
): ReturnType<OwnEffects> {
  const freedom = absorbed.freedom();
  const effects = new Float64Array(offset.length);
  const moves = multiplyInto(new Float64Array(offset.length), columns, freedom.coefficients);
  absorption.absorbed.factors.forEach((factor, at) => {
    const own = absorbed.byLevel()[at];
    const free = freedom.byLevel[at];
    const applied = factor.variables.map(({ atom }) => twins.get(atom.key) as Applied);
    // A level that training lacked gets the average, which only a held-out score uses.
    const average = mean(gather(own, Uint32Array.from(factor.codes)));
    const strangers = new Set(applied.flatMap((each) => [...each.unseen]));
    const codes = applied.map(({ variable }) => (variable as Factor).codes);
    for (let row = 0; row < effects.length; row++) {
      const level = strangers.has(row) ? undefined : factor.levelOf(codes.map((each) => each[row]));
      if (level === undefined && !unseen.has(row)) unseen.set(row, `this ${factor.label}`);
      effects[row] += level === undefined ? average : own[level];
      moves[row] += level === undefined ? Infinity : free[level];
    }
  });
  return { effects, undetermined: indicesWhere(moves.length, (row) => Math.abs(moves[row]) > undeterminedMove) };
}
