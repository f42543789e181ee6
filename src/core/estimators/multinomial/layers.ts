import { limits } from '../../base/limits';
import { refuse, type Refusal } from '../../base/refusal';
import { formatCount, plural } from '../../base/wording';
import type { Columns } from '../../design/columns/columns';
import type { Shifted } from '../../design/columns/shift';
import type { Design } from '../../design/design';
import { byLayer, layerCount } from '../../linalg/block-matrix';
import { moveSparse, range } from '../../linalg/vector';

// A model with a predictor for each class has the design's columns once for each, in a layer of its own.

/** The design with its columns once for each class but the reference. */
export function layerDesign(design: Design, classes: string[]): Design | Refusal {
  const fitted = range(classes.length).filter((index) => index !== design.model.referenceClass);
  const width = fitted.length * design.columns.length;
  if (width > limits.denseColumns) {
    const message = `${plural(classes.length, 'class', 'classes')} of ${design.roles.target.atom.label} and ${plural(design.columns.length, 'column')} make ${plural(width, 'coefficient')}, over the limit of ${formatCount(limits.denseColumns)}. Remove a term, pool rare levels, or fit one class against the rest.`;
    return refuse('too-wide', message);
  }
  const columns = fitted.flatMap((index) => {
    const layer = { index, count: classes.length };
    return design.columns.map((column) => ({
      ...column,
      layer,
      class: classes[index],
      name: `${classes[index]}: ${column.name}`,
    }));
  });
  // No block is diagonal once the layers meet.
  return { ...design, columns, eliminateAbove: Infinity };
}

/** One layer's columns, by themselves. Every layer has the same. */
export function firstLayer(design: Columns): Columns {
  return { ...design, columns: byLayer(design.columns)[0].columns };
}

/** Working columns that were made for one layer, in all of them. */
export function inEveryLayer({ columns }: Columns, one: Shifted): Shifted {
  const groups = byLayer(columns);
  return {
    matrix: {
      rowCount: one.matrix.rowCount * layerCount(columns),
      columns: groups.flatMap(({ layer }) => one.matrix.columns.map(({ block, cells }) => ({ block, cells, layer }))),
      run: one.matrix.run,
    },
    recipes: groups.flatMap(({ start }) => one.recipes.map((recipe) => moveSparse(recipe, start))),
  };
}
