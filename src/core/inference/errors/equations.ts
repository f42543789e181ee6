import type { Checkpoint } from '../../base/checkpoint';
import type { Design } from '../../design/design';
import { rowReader } from '../../linalg/block-matrix';
import type { Cholesky } from '../../linalg/cholesky';
import type { Codes, Grouping } from '../../linalg/codes';
import type { Basis } from '../../rank/rank';

/** A fit's estimating equations at their solution: all that any kind of error is computed from. */
export interface Equations {
  design: Design;
  /** The working columns. They may have all rows several times over, one copy after the other. */
  basis: Basis;
  /** The Fisher information in those columns, before any dispersion, and the weight of each row in it. */
  information: Cholesky;
  informationWeights?: Float64Array;
  /** What each row of the working columns is multiplied by in the gradient of the log-likelihood. */
  scores: () => Float64Array;
  /** The n and K of the corrections for small samples. K may depend on the clusters. */
  observations: number;
  parameterCount: (clusters: Grouping[]) => number;
  /** The rows that count in n, K and the number of clusters, if some do not. */
  countedRows?: Uint32Array;
  /** Its sandwiches have no correction for small samples, as R's survival has none. */
  isUncorrected?: true;
  /** Absent where it is 1, and the tests are then z and χ². */
  dispersion?: () => number;
  /** The directions in which a sandwich over these blocks means nothing. */
  confined: (blocks: Blocks) => ConfinedDirection[];
}

/** The rows that a sandwich lets move together: those whose keys, such as a cluster or a time, are within `reach`. */
export interface Blocks {
  keys: Codes;
  reach: number;
}

/** Working weights that move only rows of levels which lie in one block, and the length of that move. */
export interface ConfinedDirection {
  working: Float64Array;
  length: number;
}

/** The diagonal of the hat matrix. Under frequencies, that of one of the rows that a row stands for. */
export function leverages(
  { design, basis, information, informationWeights }: Equations,
  checkpoint: Checkpoint,
): Float64Array {
  const read = rowReader(basis.matrix.columns);
  const frequencies = design.roles.frequency?.values;
  return new Float64Array(design.rowSet.rowCount).map((_, row) => {
    if (row % 1024 === 0) checkpoint('Computing leverage', row / design.rowSet.rowCount);
    return ((informationWeights?.[row] ?? 1) / (frequencies?.[row] ?? 1)) * information.inverseForm(read(row));
  });
}

export function residualDf({ observations, parameterCount }: Equations): number {
  return observations - parameterCount([]);
}

/** How many times the working columns have each row. */
export function copyCount({ design, basis }: Equations): number {
  return basis.matrix.rowCount / design.rowSet.rowCount;
}
