import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { isRefusal } from '../../base/refusal';
import type { Fit } from '../../inference/fit';
import { assembleGram } from '../../linalg/assemble';
import { type BlockMatrix, vectorColumn } from '../../linalg/block-matrix';
import { Cholesky } from '../../linalg/cholesky';
import { denseGram, gramColumn, gramEntry } from '../../linalg/gram';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { addScaled, addSparse, dot, largest, mean, norm, product, sum, unit } from '../../linalg/vector';
import type { Posed } from '../estimator';
import { glm } from '../glm/glm';
import type { Response } from '../regression/response';
import { cleanFactors, factorsAt, type PooledGroup, startingEntries } from './groups';
import { minimizeSmooth, type Minimum } from './minimize';
import { byEffect, effectsByRow, Products } from './products';
import { System } from './system';

// The deviance of a mixed model at some variances, with everything else at its best for them.

export interface Profiled {
  deviance: number;
  /** Of the working columns. */
  weights: Float64Array;
  /** Their covariance, were the variances known, by rows. */
  covariance: Float64Array;
  dispersion: number;
  /** Each level's effects, as they are fitted. */
  effects: () => Float64Array;
  system: System;
  products: Products;
}

export interface MixedPosed extends Posed {
  response: Response;
  groups: PooledGroup[];
  /** The independent working columns, and their places in the rank decision. */
  matrix: BlockMatrix;
  free: number[];
}

export interface MixedSolved extends MixedPosed {
  minimum: Minimum<Profiled>;
  /** Under REML: the deviance by maximum likelihood. */
  unrestricted?: () => number;
  /** Under separation: the fit without the groups, which tells what grows without end. */
  separated?: Fit;
}

type Criterion = (entries: Float64Array) => Profiled;

/** With `held` weights it gives their `slope`, minus half the gradient. */
type LaplaceCriterion = (entries: Float64Array, held?: Float64Array) => Profiled & { slope: Float64Array };

/** Minimises REML's criterion and, when it is asked for, that of maximum likelihood. Neither needs a look at the rows. */
export function byRestrictedLikelihood(posed: MixedPosed): MixedSolved {
  const { design, groups, matrix, response, checkpoint } = posed;
  const { y, weights, precisions, observations } = response;
  const { columns } = matrix;
  const width = columns.length;
  // What least squares leaves is small, so that no digits cancel later.
  const plain = new Cholesky(assembleGram(matrix, response.products, checkpoint), checkpoint).solve(
    transposeMultiply(columns, product(y, weights)),
  );
  const left = multiplyInto(y.slice(), columns, plain, -1);
  const products = new Products(groups, [...columns, vectorColumn(left)], weights, checkpoint);
  const ofWeights = precisions ? sum(product(precisions.map(Math.log), design.roles.frequency?.values)) : 0;
  let latest: System | undefined;
  const criterion =
    (isRestricted: boolean): Criterion =>
    (entries) => {
      const system = new System(products, factorsAt(groups, entries), checkpoint, latest);
      latest = system;
      const among = denseGram(width, (a, b) => gramEntry(system.left, a, b));
      const fixed = new Cholesky(among, checkpoint);
      const cross = gramColumn(system.left, width).subarray(0, width);
      const change = fixed.solve(cross);
      const squares = gramEntry(system.left, width, width) - dot(change, cross);
      const count = observations - (isRestricted ? width : 0);
      const determinants = system.logDeterminant + (isRestricted ? fixed.logDeterminant : 0);
      return {
        deviance: determinants + count * (1 + Math.log((2 * Math.PI * squares) / count)) - ofWeights,
        weights: addScaled(plain.slice(), change),
        covariance: fixed.schurInverse().map((entry) => (entry * squares) / count),
        dispersion: squares / count,
        effects: once(() =>
          system.solve(byEffect(products, product(multiplyInto(left.slice(), columns, change, -1), weights))),
        ),
        system,
        products,
      };
    };
  // Λ is relative to the SD of a row of weight 1.
  const scale = precisions ? mean(precisions) ** -0.5 : 1;
  const start = startingEntries(groups, left).map((entry) => entry * scale);
  const minimum = minimizeSmooth(criterion(true), start, scale, checkpoint);
  const unrestricted = once(() => minimizeSmooth(criterion(false), minimum.at, scale, checkpoint).result.deviance);
  return { ...posed, minimum, unrestricted };
}

/** A diagonal entry of Λ under this share of its row says that a correlation is ±1. */
const onEdge = 1e-3;

export function byLaplace(posed: MixedPosed): MixedSolved {
  const { design, groups, response, checkpoint } = posed;
  // Estimates that run off without the groups run off with them too.
  const plain = glm.fit(posed);
  const separated = !isRefusal(plain) && plain.unfinished?.isUnbounded ? plain : undefined;
  const criterion = laplaceCriterion(posed);
  // Large counts can show a small SD.
  const scale = Math.min(1, mean(product(response.y, response.weights)) ** -0.5);
  const found = minimizeSmooth(criterion, startingEntries(groups), scale, checkpoint);
  // On the edge of the variances the criterion has no curvature to go by, so glmer takes them as known.
  const factors = cleanFactors(groups, found.at, found.result.products.weights);
  const isOnEdge = factors.some((rows) => rows.some((row, at) => Math.abs(row[at]) <= onEdge * norm(row)));
  const isCurved = found.converged && design.model.errors && !isOnEdge && !separated;
  const minimum = isCurved ? withTrueCurvature(found, criterion, checkpoint) : { ...found, covariance: [] };
  return { ...posed, separated, minimum };
}

const mostSteps = 100;
const settledMove = 1e-9;

/**
 * Laplace's approximation. The effects are at their mode, and the weights where the determinant's pull on them is
 * balanced too. With s the scores, b = ΛΛᵀZᵀs at the mode, so `pull`, which stands for Zᵀs, gives |u|² as its product with b.
 */
function laplaceCriterion({ groups, matrix, response, checkpoint }: MixedPosed): LaplaceCriterion {
  const { y, weights, offset, likelihood } = response;
  const { columns } = matrix;
  // The link is canonical.
  const informationAt = (predictor: number): number => likelihood.link.slope(predictor);
  let latest = {
    fixed: new Float64Array(columns.length) as Float64Array,
    pooled: new Float64Array(y.length) as Float64Array,
  };
  return (entries, held) => {
    const factors = factorsAt(groups, entries);
    let { pooled } = latest;
    let fixed = held ?? latest.fixed;
    let slope: Float64Array = new Float64Array();
    let effects: Float64Array = new Float64Array();
    let pull: Float64Array = new Float64Array();
    for (let step = 0, moved = Infinity; ; step++) {
      const predictor = multiplyInto(offset ? addScaled(pooled.slice(), offset) : pooled.slice(), columns, fixed);
      const scores = new Float64Array(y.length);
      const conditional = likelihood.measure(y, predictor, weights, scores);
      const curvature = product(predictor.map(informationAt), weights);
      const products = new Products(groups, columns, curvature, checkpoint);
      const system = new System(products, factors, checkpoint);
      const cholesky = new Cholesky(system.left, checkpoint);
      if (moved < settledMove || step === mostSteps || !Number.isFinite(conditional)) {
        const isSettled = moved < settledMove;
        if (isSettled) latest = { fixed, pooled };
        const deviance = isSettled ? conditional + dot(pull, effects) + system.logDeterminant : NaN;
        const covariance = cholesky.schurInverse();
        return { deviance, slope, weights: fixed, covariance, dispersion: 1, effects: () => effects, system, products };
      }
      const leverages = leveragesOf(system, products);
      const tilts = predictor.map((own, row) => (leverages[row] * likelihood.link.bend(own)) / 2);
      const target = addScaled(product(scores, weights), product(curvature, pooled));
      const tilted = addScaled(target.slice(), product(tilts, weights), -1);
      const explained = product(effectsByRow(products, system.solve(byEffect(products, tilted))), curvature);
      slope = transposeMultiply(columns, addScaled(tilted, explained, -1));
      const change = held ? slope.map(() => 0) : cholesky.solve(slope);
      const shift = multiplyInto(new Float64Array(y.length), columns, change);
      const rest = addScaled(target, product(curvature, shift), -1);
      effects = system.solve(byEffect(products, rest));
      const next = effectsByRow(products, effects);
      pull = byEffect(products, addScaled(rest, product(curvature, next), -1));
      const moves = addScaled(next.slice(), pooled, -1);
      // A row that is predicted without error moves on for ever, and no longer counts.
      const counts = predictor.map((own) => Math.min(1, Math.sqrt(informationAt(own))));
      moved = Math.max(largest(product(moves, counts)), largest(product(shift, counts)));
      // Far from the mode a whole step overshoots.
      const length = Math.min(1, 1.5 / largest(addScaled(shift, moves)));
      fixed = addScaled(fixed.slice(), change, length);
      pooled = addScaled(pooled.slice(), moves, length);
    }
  };
}

/** The determinant bends the criterion too, which the equations do not show. So the weights' curvature is taken from small steps. */
function withTrueCurvature(
  minimum: Minimum<Profiled>,
  criterion: LaplaceCriterion,
  checkpoint: Checkpoint,
): Minimum<Profiled> {
  const { at, result } = minimum;
  const { weights, system } = result;
  const columns = Array.from(weights, (_, column) => {
    const step = 1e-3 / Math.sqrt(gramEntry(system.left, column, column));
    return criterion(at, addSparse(weights.slice(), unit(column), step)).slope.map((slope) => -slope / step);
  });
  const symmetric = denseGram(weights.length, (a, b) => (columns[a][b] + columns[b][a]) / 2);
  const curvature = new Cholesky(symmetric, checkpoint);
  const converged = curvature.rank === weights.length;
  return { ...minimum, converged, result: { ...result, covariance: curvature.schurInverse() } };
}

/** The conditional variance of each row's effects together. */
function leveragesOf(system: System, { groups: [first, ...others], starts }: Products): Float64Array {
  const valuesAt = ({ values }: PooledGroup, row: number): number[] => values.map((own) => own[row]);
  return new Float64Array(first.codes.length).map((_, row) => {
    const indices = others.flatMap(({ codes, values }, at) =>
      values.map((__, column) => starts[at + 1] - starts[1] + codes[row] * values.length + column),
    );
    const values = others.flatMap((group) => valuesAt(group, row));
    return system.varianceOf(first.codes[row], valuesAt(first, row), { indices, values });
  });
}
