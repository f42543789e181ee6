import type { Columns } from '../../design/columns/columns';
import { shiftColumns } from '../../design/columns/shift';
import { noRun } from '../../linalg/block-matrix';
import { unit } from '../../linalg/vector';
import type { Coordinates } from '../../solve/coordinates';
import { firstLayer, inEveryLayer } from '../multinomial/layers';

/** Every design column, dependent or not, with numbers centred where that is possible. */
export function centredCoordinates(design: Columns, centre: number): Coordinates {
  if (design.columns[0].layer) return { ...inEveryLayer(design, shiftColumns(firstLayer(design))), centre: 0 };
  const { matrix, recipes, constant } = shiftColumns(design);
  return { matrix, recipes, constant, centre: constant ? centre : 0 };
}

/** The design columns themselves, as lasso needs. A free intercept absorbs the centring of plain numbers. */
export function plainCoordinates(design: Columns, centre: number, hasFreeIntercept: boolean): Coordinates {
  const { rowSet, columns } = design;
  if (columns[0].layer) {
    // Only the differences among free intercepts count, so the last is held at zero.
    const held = hasFreeIntercept ? columns.findLastIndex(({ piece }) => piece.term < 0) : -1;
    const kept = Uint8Array.from(columns, (_, column) => Number(column !== held));
    return { ...inEveryLayer(design, plainCoordinates(firstLayer(design), 0, hasFreeIntercept)), kept, centre: 0 };
  }
  const centred = columns.map(({ block, cells }) => ({
    block: hasFreeIntercept && !block.codes ? rowSet.shift(block).shifted : block,
    cells,
  }));
  const recipes = centred.map(({ block: { shift } }, column) =>
    shift === 0 ? unit(column) : { indices: [column, 0], values: [1, -shift] },
  );
  const matrix = { rowCount: rowSet.rowCount, columns: centred, run: noRun };
  return hasFreeIntercept ? { matrix, recipes, constant: unit(0), centre } : { matrix, recipes, centre: 0 };
}
