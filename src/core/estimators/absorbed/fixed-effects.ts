import { once } from '../../base/memoize';
import { gather, indicesWhere } from '../../linalg/codes';
import { multiplyInto } from '../../linalg/multiply';
import { addScaled, addSparse, largest, mean } from '../../linalg/vector';
import { newLevels, type NewRows } from '../new-rows';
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

export function fixedEffects(whole: Regression, within: Solved, absorption: Absorption): FixedEffects {
  const { design, rank, response, checkpoint } = whole;
  const { rowCount } = design.rowSet;
  const { rows, coefficients: estimates } = within.solution;
  const byRow = once(() => {
    const isPlain = isLeastSquares(response.likelihood);
    const predictor = isPlain ? fittedValues(within.response, rows()) : rows().predictor.slice();
    if (response.offset) addScaled(predictor, response.offset, -1);
    return multiplyInto(predictor, design.columns, estimates, -1);
  });
  const arbitrary = (index: number): number => 1 + ((Math.sin(index + 1) * 43_758.5453) % 1) / 2;
  const lengthOf = (column: number): number => absorption.columnOf(design.columns[column], checkpoint).length;
  return {
    byRow,
    byLevel: once(() => absorption.absorber().absorb(byRow().slice(), checkpoint)),
    freedom: once(() => {
      const coefficients = new Float64Array(design.columns.length);
      rank.nullVectors.forEach((vector, at) => {
        const size = largest(vector.indices.map((column, entry) => vector.values[entry] * lengthOf(column)));
        addSparse(coefficients, vector, arbitrary(at) * (size > 0 ? Math.sqrt(rowCount) / size : 1));
      });
      const { factors } = absorption;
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

/** Adds the absorbed levels to new rows' predictors. Gives the rows whose levels the training rows do not tie together. */
export function addFixedEffects(rows: NewRows, absorption: Absorption, absorbed: FixedEffects): Uint32Array {
  const { twins, columns, unseen, predictor } = rows;
  const freedom = absorbed.freedom();
  const moves = multiplyInto(new Float64Array(predictor.length), columns, freedom.coefficients);
  absorption.factors.forEach((factor, at) => {
    const own = absorbed.byLevel()[at];
    const free = freedom.byLevel[at];
    const levelAt = newLevels(factor, twins);
    // A level that training lacked gets the average, which only a held-out score uses.
    const average = mean(gather(own, Uint32Array.from(factor.codes)));
    for (let row = 0; row < predictor.length; row++) {
      const level = levelAt(row);
      if (level === undefined && !unseen.has(row)) unseen.set(row, `this ${factor.label}`);
      predictor[row] += level === undefined ? average : own[level];
      moves[row] += level === undefined ? Infinity : free[level];
    }
  });
  return indicesWhere(moves.length, (row) => Math.abs(moves[row]) > undeterminedMove);
}
