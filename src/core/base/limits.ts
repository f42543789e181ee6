/** Past any of these the answer is a refusal. docs/files.md states them for users. */
export const limits = {
  bytes: 4 * 2 ** 30,
  rows: 16_000_000,
  columns: 20_000,
  cells: 500_000_000,
  cellLength: 1_000_000,
  rowLength: 16_000_000,
  levels: 200_000,
  /** Design columns outside the largest factor; they are factorised as a dense matrix. */
  denseColumns: 4_000,
  /** Levels of the largest factor times all other design columns. */
  crossCells: 40_000_000,
  /** Rows times design columns, beside absorbed factors. */
  withinCells: 200_000_000,
  formulaLength: 200_000,
  formulaNesting: 100,
  terms: 4_000,
  /** A term of k factors splits into 2^k pieces. */
  termDegree: 10,
  automaticScanColumns: 2_000,
  /** Sums of squares of larger values would overflow, and those of values under its inverse vanish. */
  magnitude: 1e70,
} as const;
