import { designWindow } from '../analysis/design-report';
import type { Design } from '../design/design';
import { toCsv } from './csv';

/** The design matrix as CSV, in pieces, so that it never has to be held whole. */
export function* designCsv(design: Design): Generator<string> {
  const columnCount = design.columns.length;
  const rowCount = Math.ceil(20_000 / columnCount);
  yield toCsv([design.columns.map(({ name }) => name)]);
  for (let row = 0; row < design.rowSet.rowCount; row += rowCount) {
    yield toCsv(designWindow(design, { row, rowCount, column: 0, columnCount }).values);
  }
}
