import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { type BlockColumn, type BlockMatrix, rowReader, vectorColumn } from '../../linalg/block-matrix';
import { addProducts, mirror, rowsOf } from '../../linalg/dense/products';
import type { Gram } from '../../linalg/gram';
import { columnValues, transposeMultiply } from '../../linalg/multiply';
import { addScaled, addSparse, dot, extentOf, minus, product, range } from '../../linalg/vector';
import { weightedGram } from '../../solve/coordinates';
import type { Motion, Point } from '../../solve/loss';
import { motionAlong } from '../likelihood/maximum';
import type { RiskSets } from './risk-sets';

// Cox's partial likelihood, with Efron's rule for ties: of d events at one time, the l-th finds l/d of each gone.

/** So many times' outer products are added at once. */
const batchLength = 1000;

/** The partial likelihood at some working weights. */
export class CoxPoint implements Point {
  readonly deviance: number;
  /** Each row's weight times its hazard, relative to the exponential of `level`. */
  readonly risks: Float64Array;
  readonly level: number;
  /** At each time, sums over its events of their mean weight times 1/s and f/s, and times 1/s², f/s² and f²/s², where f = l/d and s is the risk left. */
  readonly hazards: Float64Array[];
  readonly squares: Float64Array[];
  readonly score = once(() => this.scoreUnder());
  readonly curvature = once(() => this.curvatureUnder());

  constructor(
    private readonly sets: RiskSets,
    private readonly matrix: BlockMatrix,
    predictor: Float64Array,
    private readonly checkpoint: Checkpoint,
  ) {
    checkpoint('Fitting');
    const { counts, totals, spells } = sets;
    const { low, high } = extentOf(predictor);
    this.level = (low + high) / 2;
    const centred = minus(predictor, this.level);
    this.risks = product(centred.map(Math.exp), spells.weights);
    const { atRisk, ending } = sets.sumsOf(this.risks);
    const sums = range(5).map(() => new Float64Array(counts.length));
    let loss = -dot(centred, spells.events, spells.weights);
    for (let time = 0; time < counts.length; time++) {
      const count = Math.ceil(counts[time]);
      const weight = totals[time] / count;
      for (let gone = 0; gone < count; gone++) {
        const share = gone / count;
        const left = atRisk[time] - share * ending[time];
        loss += weight * Math.log(left);
        sums[0][time] += weight / left;
        sums[1][time] += (weight * share) / left;
        sums[2][time] += weight / left ** 2;
        sums[3][time] += (weight * share) / left ** 2;
        sums[4][time] += weight * (share / left) ** 2;
      }
    }
    this.deviance = Number.isFinite(loss) ? 2 * loss : NaN;
    this.hazards = sums.slice(0, 2);
    this.squares = sums.slice(2);
  }

  motion = (step: Float64Array): Motion => motionAlong(this.matrix, step);

  /** The events that each row is expected to have, where each time counts by its `emphasis`. */
  private expected(emphasis?: Float64Array): Float64Array {
    const { first, last, spells } = this.sets;
    const [hazard, spared] = this.hazards.map((each) => product(each, emphasis));
    const sums = this.sets.running(hazard);
    return this.risks.map((risk, row) => {
      if (last[row] === sums.length) return 0;
      const atRisk = sums[last[row]] - sums[first[row]] + hazard[first[row]];
      return risk * Math.max(0, atRisk - spells.events[row] * spared[last[row]]);
    });
  }

  /** Each row's events less those expected. */
  residuals(emphasis?: Float64Array): Float64Array {
    const { last, spells } = this.sets;
    const observed = product(spells.events, spells.weights).map(
      (weight, row) => weight && weight * (emphasis?.[last[row]] ?? 1),
    );
    return addScaled(observed, this.expected(emphasis), -1);
  }

  scoreUnder(emphasis?: Float64Array): Float64Array {
    return transposeMultiply(this.matrix.columns, this.residuals(emphasis));
  }

  /** A weighted Gram matrix, less two outer products for each time. */
  curvatureUnder(emphasis?: Float64Array): Gram {
    const gram = weightedGram({ matrix: this.matrix }, this.expected(emphasis), this.checkpoint);
    const { width, dense } = gram;
    const batch = new Float64Array(width * batchLength);
    let depth = 0;
    const flush = (): void => {
      const rows = rowsOf(batch, batchLength, width);
      addProducts({ values: dense, width }, rows, rows, depth, { scale: -1, isLower: true });
      depth = 0;
    };
    const push = (p: number, atRisk: Float64Array, q: number, ending: Float64Array): void => {
      for (let column = 0; column < width; column++)
        batch[column * batchLength + depth] = p * atRisk[column] + q * ending[column];
      if (++depth === batchLength) flush();
    };
    const [a, b, c] = this.squares.map((each) => product(each, emphasis));
    this.eachTime((time, atRisk, ending) => {
      if (!(a[time] > 0)) return;
      push(Math.sqrt(a[time]), atRisk, -b[time] / Math.sqrt(a[time]), ending);
      const rest = c[time] - b[time] ** 2 / a[time];
      if (rest > 0) push(0, atRisk, Math.sqrt(rest), ending);
    });
    if (depth > 0) flush();
    mirror(dense, width);
    return gram;
  }

  /** Visits each time with the columns summed by risk: over the rows at risk, and over those with the event. */
  eachTime(visit: (time: number, atRisk: Float64Array, ending: Float64Array) => void): void {
    const { risks, sets, matrix } = this;
    const read = rowReader(matrix.columns);
    const [atRisk, ending] = [0, 1].map(() => new Float64Array(matrix.columns.length));
    sets.sweep({
      reset: () => atRisk.fill(0),
      enter(row) {
        const entries = read(row);
        addSparse(atRisk, entries, risks[row]);
        if (sets.spells.events[row]) addSparse(ending, entries, risks[row]);
      },
      at(time) {
        visit(time, atRisk, ending);
        ending.fill(0);
      },
      leave: (row) => addSparse(atRisk, read(row), -risks[row]),
    });
  }

  /** Each row's part of the gradient, for sandwiches (Lin and Wei 1989). */
  rowScores(): BlockColumn[] {
    const { risks, sets, matrix, hazards, squares } = this;
    const { first, last, totals, spells } = sets;
    const residuals = this.residuals();
    return matrix.columns.map((column) => {
      this.checkpoint('Standard errors');
      const values = columnValues(column, matrix.rowCount);
      const { atRisk, ending } = sets.sumsOf(product(values, risks));
      const mix = (p: Float64Array, q: Float64Array): Float64Array =>
        addScaled(product(p, atRisk), product(q, ending), -1);
      const means = mix(hazards[0], hazards[1]);
      const pulls = mix(squares[0], squares[1]);
      const spared = mix(squares[1], squares[2]);
      const sums = sets.running(pulls);
      return vectorColumn(
        values.map((value, row) => {
          const time = last[row];
          if (time === sums.length) return 0;
          const own =
            spells.events[row] &&
            ((spells.weights?.[row] ?? 1) * means[time]) / totals[time] + risks[row] * spared[time];
          return value * residuals[row] - own + risks[row] * (sums[time] - sums[first[row]] + pulls[first[row]]);
        }),
      );
    });
  }
}
