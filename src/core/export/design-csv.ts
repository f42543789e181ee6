import { designWindow } from '../analysis/design-report';
import { type Design, shownDesignColumns } from '../design/design';
import { isFactor } from '../design/variable';
import type { DesignExtras } from '../report/design';
import { type Cell, namesBeside, toCsv } from './csv';

/** The design matrix as CSV, in pieces, so that it never has to be held whole. */
export function* designCsv(design: Design, { withLine, withTarget }: DesignExtras = {}): Generator<string> {
  const { target } = design.roles;
  const columnCount = shownDesignColumns(design).length;
  const rowCount = Math.ceil(20_000 / columnCount);
  const names = shownDesignColumns(design).map(({ name }) => name);
  const extras = [withLine ? ['line'] : [], withTarget ? [target.atom.label] : []].flat();
  yield toCsv([namesBeside(names, extras)]);
  for (let row = 0; row < design.rowSet.rowCount; row += rowCount) {
    const { values, lines } = designWindow(design, { row, rowCount, column: 0, columnCount });
    const rows: Cell[][] = values;
    rows.forEach((cells, at) => {
      if (withLine) cells.push(lines[at]);
      if (withTarget) cells.push(isFactor(target) ? target.levels[target.codes[row + at]] : target.values[row + at]);
    });
    yield toCsv(rows);
  }
}
