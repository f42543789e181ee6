import type { Checkpoint } from '../../base/checkpoint';
import { memoize, memoizeRecent, once } from '../../base/memoize';
import { type CrossedFactor, crossFactors } from '../../design/columns/crossed';
import type { ProjectedColumn, Projection } from '../../design/columns/projection';
import { absorbedTermsOf } from '../../design/model-frame';
import type { Resolved } from '../../design/resolve';
import { identify, type RowSet } from '../../design/rows/row-set';
import type { Factor } from '../../design/variable';
import { type Block, type BlockColumn, vectorColumn } from '../../linalg/block-matrix';
import { columnValues } from '../../linalg/multiply';
import { centreOf, mean, minus, norm } from '../../linalg/vector';
import { type AbsorbedRank, absorbedRank } from './demean/absorbed-rank';
import { Absorber, absorbingTolerance } from './demean/absorber';
import { buildMoverGraph, type MoverGraph } from './demean/mover-graph';

/** What the absorbed factors do to a set of rows, whatever its weights. */
export interface Absorbed {
  /** The largest first. */
  factors: CrossedFactor[];
  movers: () => MoverGraph;
  rank: (checkpoint: Checkpoint) => AbsorbedRank;
}

export function absorbedOn(terms: Factor[][]): Absorbed {
  const factors = terms.map(crossFactors).sort((a, b) => b.size - a.size);
  const movers = once(() => buildMoverGraph(factors));
  let rank: AbsorbedRank | undefined;
  return { factors, movers, rank: (checkpoint) => (rank ??= absorbedRank(movers(), checkpoint)) };
}

/** Absorbed factors under some weights. Every column is replaced by what they leave of it, which it keeps. */
export class Absorption implements Projection {
  readonly tolerance = absorbingTolerance;
  readonly absorber = once(() => new Absorber(this.absorbed.movers(), this.weights));
  private readonly within = new Map<Block, Map<string, ProjectedColumn>>();

  constructor(
    readonly absorbed: Absorbed,
    readonly weights: Float64Array | undefined,
  ) {}

  get factors(): CrossedFactor[] {
    return this.absorbed.factors;
  }

  residualOf(values: Float64Array, checkpoint: Checkpoint): Float64Array {
    const residual = minus(values, values[0]);
    this.absorber().absorb(residual, checkpoint);
    return residual;
  }

  columnOf({ block, cells }: BlockColumn, checkpoint: Checkpoint): ProjectedColumn {
    const known = memoize(this.within, block, () => new Map<string, ProjectedColumn>());
    return memoize(known, JSON.stringify(cells), () => {
      const { length } = this.absorbed.factors[0].codes;
      const whole = (!block.codes && block.values) || columnValues({ block, cells }, length);
      const centre = whole === block.values && block.extent ? centreOf(whole, block.extent) : mean(whole);
      const values = minus(whole, centre);
      const spread = norm(values);
      const sizes = { length: spread, wholeLength: Math.hypot(spread, centre * Math.sqrt(length)) };
      this.absorber().absorb(values, checkpoint);
      return { ...sizes, column: vectorColumn(values) };
    });
  }
}

const absorptions = new WeakMap<RowSet, Map<string, Absorption>>();

/** The factors after a model's bar, under its weights. Successive models on the same rows share them. */
export function absorptionOf({ model, frame: { rowSet, roles } }: Resolved): Absorption {
  const terms = absorbedTermsOf(model, roles);
  const weights = [roles.weights, roles.frequency].filter((weight) => weight !== undefined);
  const key = JSON.stringify([terms.map((term) => term.map(identify)), weights.map(identify)]);
  const known = memoize(absorptions, rowSet, () => new Map<string, Absorption>());
  return memoizeRecent(known, 2, key, () => new Absorption(absorbedOn(terms), rowSet.weightedBy(weights).weights));
}
