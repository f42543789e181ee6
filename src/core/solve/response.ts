import { findName } from '../base/names';
import { isRefusal, refuse, type Refusal } from '../base/notice';
import { formatNumber, listOf, plural } from '../base/wording';
import type { Design } from '../design/design';
import { isFactor, type Variable } from '../design/variable';
import { families, type Family } from '../family/family';
import type { Block } from '../linalg/block-matrix';
import { gather } from '../linalg/codes';
import { CrossProducts } from '../linalg/cross-products';
import { addScaled, extentOf, mean, sum } from '../linalg/vector';
import type { FamilyName } from '../model/model';
import { linesOfRows } from '../table/table';

/** The target as numbers, with all that weighs or offsets a row. */
export interface Response {
  family: Family;
  /** For least squares, with the offset already subtracted. */
  y: Float64Array;
  /** `y` as a block, shifted by its mean and not, so that its cross products are cached with the design's. */
  blocks: { plain: Block; centred: Block };
  offset?: Float64Array;
  /** Precision times frequency. */
  weights?: Float64Array;
  products: CrossProducts;
}

export interface Target extends Response {
  /** The number of observations: rows, or the sum of their frequencies. */
  observations: number;
  /** For `binomial`, the classes that count as 0 and as 1. */
  classes?: [string, string];
}

export function prepareTarget(design: Design): Target | Refusal {
  const { rowSet, roles, model } = design;
  const { target, offsets, weights, frequency } = roles;
  const name = model.family && model.family !== 'auto' ? model.family : suitedFamily(target);
  const read = name === 'binomial' ? readClasses(design) : readNumbers(design, name);
  if (isRefusal(read)) return read;
  const offset = offsets.length
    ? offsets.reduce((total, { values }) => addScaled(total, values), new Float64Array(rowSet.rowCount) as Float64Array)
    : undefined;
  const y = offset && name === 'gaussian' ? addScaled(read.y.slice(), offset, -1) : read.y;
  const plain =
    !isFactor(target) && y === target.values ? rowSet.block([], [target]) : { size: 1, values: y, shift: 0 };
  const products = rowSet.weightedBy([weights, frequency].filter((weight) => weight !== undefined));
  const blocks = { plain, centred: rowSet.shift(plain).shifted };
  const observations = frequency ? sum(frequency.values) : rowSet.rowCount;
  return { ...read, family: families[name], y, blocks, offset, weights: products.weights, products, observations };
}

/** Has the rank decision's pass over the rows take in the target, whose cross products least squares needs next. */
export function anticipateTarget({ rowSet, roles: { target, offsets, weights, frequency } }: Design): void {
  if (isFactor(target) || offsets.length > 0 || weights || frequency) return;
  rowSet.products.includeInNextPass(rowSet.shift(rowSet.block([], [target])).shifted);
}

export function selectResponse(response: Response, rows: Uint32Array): Response {
  const y = gather(response.y, rows);
  const weights = response.weights && gather(response.weights, rows);
  const { plain, centred } = response.blocks;
  const blocks = { plain: { ...plain, values: y }, centred: { ...centred, values: y } };
  const offset = response.offset && gather(response.offset, rows);
  return { family: response.family, y, blocks, offset, weights, products: new CrossProducts(rows.length, weights) };
}

export function totalWeight({ weights, y }: Response): number {
  return weights ? sum(weights) : y.length;
}

/** A constant predictor that fits about as well as any. */
export function centreOf({ family, y, blocks, offset, weights }: Response): number {
  if (family.name === 'gaussian') return blocks.centred.shift;
  const exposure = offset && family.name === 'poisson' ? mean(offset.map(Math.exp), weights) : 1;
  const centre = family.link(mean(y, weights) / exposure);
  return Number.isFinite(centre) ? centre : 0;
}

export function suitedFamily(target: Variable): FamilyName {
  if (isFactor(target)) return target.levels.length === 2 ? 'binomial' : 'gaussian';
  return target.values.every((value) => value === 0 || value === 1) ? 'binomial' : 'gaussian';
}

const leastSquaresFix = { title: 'Use least squares', patch: { family: 'gaussian' } } as const;

function readClasses({ roles: { target }, model, rowSet }: Design): Pick<Target, 'y' | 'classes'> | Refusal {
  const { label } = target.atom;
  const distinct = isFactor(target) ? [] : distinctValues(target.values);
  const levels = isFactor(target) ? target.levels : distinct.map(String);
  if (levels.length !== 2) {
    const seen =
      levels.length === 1
        ? `is ${levels[0]} in every row used`
        : `has ${plural(levels.length, 'value')} (${listOf(levels, 4)})`;
    const fixes = isFactor(target) ? [] : [leastSquaresFix];
    return refuse(
      'unsuitable-target',
      `Logistic regression needs a target with two classes, but ${label} ${seen}. Choose another target or family.`,
      { fixes },
    );
  }
  const positive = model.positive === undefined ? 1 : findName(levels, model.positive);
  if (positive < 0) {
    const fixes = [{ title: `Count ${levels[1]} as 1`, patch: { positive: null } }];
    return refuse('unknown-level', `${label} has no class ${model.positive}. Its classes are ${listOf(levels)}.`, {
      fixes,
    });
  }
  const y = new Float64Array(rowSet.rowCount);
  const [cells, wanted] = isFactor(target) ? [target.codes, positive] : [target.values, distinct[positive]];
  for (let row = 0; row < y.length; row++) y[row] = cells[row] === wanted ? 1 : 0;
  return { y, classes: [levels[1 - positive], levels[positive]] };
}

/** In order. Two are expected, and those are found without a set. */
function distinctValues(values: Float64Array): number[] {
  const { low, high } = extentOf(values);
  let others = 0;
  for (let row = 0; row < values.length; row++) others += +(values[row] !== low) & +(values[row] !== high);
  return [...new Set(others > 0 ? values : [low, high])].sort((a, b) => a - b);
}

function readNumbers(design: Design, family: FamilyName): Pick<Target, 'y'> | Refusal {
  const { target } = design.roles;
  const { label } = target.atom;
  if (isFactor(target)) {
    // Least squares on two classes is the linear probability model.
    if (family === 'gaussian' && target.levels.length === 2) return readClasses(design);
    const needs =
      family === 'poisson'
        ? 'Poisson regression needs counts'
        : 'A target must be a number, or a category with two levels';
    return refuse(
      'unsuitable-target',
      `${needs}, but ${label} is a category with ${plural(target.levels.length, 'level')} (${listOf(target.levels, 4)}). Choose another target, or set its type to number.`,
    );
  }
  const y = target.values;
  if (family !== 'poisson') return { y };
  const row = y.findIndex((value) => value < 0 || !Number.isInteger(value));
  if (row < 0)
    return y.some((count) => count > 0)
      ? { y }
      : refuse(
          'unsuitable-target',
          `Poisson regression needs some counts above 0, but ${label} is 0 in every row used. Choose another target.`,
        );
  const [line] = linesOfRows(design.store.table, [design.rowSet.tableRow(row)]);
  const message = `Poisson regression needs whole counts from 0 up, but ${label} is ${formatNumber(y[row], 8)} on line ${line}. For a rate, model the count and add offset(log(exposure)).`;
  return refuse('unsuitable-target', message, { line, fixes: [leastSquaresFix] });
}
