import { largest, range } from '../linalg/vector';
import type { Regression, Solution } from '../solve/solution';

export interface Separation {
  /** The rows that the model predicts with certainty, as rows of the row set. */
  rows: number[];
  /** The columns whose coefficients grow without end. */
  culprits: number[];
  /** 1 for each coefficient that the remaining rows do not determine. */
  unbounded: Uint8Array;
}

/**
 * A direction that moves every row towards its own outcome or not at all proves that the likelihood has no maximum.
 * Newton's last step is such a direction if any is.
 */
export function findSeparation(
  { design, rank, response }: Regression,
  { escape, information, rows: rowValues }: Solution,
): Separation | undefined {
  if (!escape || !information) return undefined;
  const { scores } = rowValues();
  const [low, high] = response.likelihood.family.range;
  const gains = escape.predictor.map((move, row) => {
    const y = response.y[row];
    if (y !== low && y !== high) return -Math.abs(move);
    // A row that is already certain weighs nothing in the step, which may then move it either way.
    if (Math.abs(scores[row]) < 1e-14) return Math.abs(move);
    return y === low ? -move : move;
  });
  if (gains.some((gain) => gain < -1e-3) || !gains.some((gain) => gain > 0.1)) return undefined;
  const rows = range(gains.length).filter((row) => gains[row] > 1e-3);
  const reach = Float64Array.from(design.columns, ({ block: { values }, piece }, column) =>
    piece.term < 0
      ? 0
      : Math.abs(escape.coefficients[column]) * (values ? largest(values.map((value) => value - values[0])) : 1),
  );
  const culprits = range(reach.length).filter((column) => reach[column] > 0.02 * largest(reach));
  // The separated rows now weigh nothing, so a coefficient that rests on them has an enormous variance.
  const typicalWeight = largest(response.weights ?? [1]);
  const unbounded = Uint8Array.from(rank.coefficientRows(), (row) =>
    Number(
      row.indices.some((column) => !information.cholesky.kept[column]) ||
        typicalWeight * information.cholesky.inverseForm(row) > 1e4 * rank.cholesky.inverseForm(row),
    ),
  );
  if (rows.length === gains.length) unbounded.fill(1);
  for (const column of culprits) unbounded[column] = 1;
  return { rows, culprits, unbounded };
}
