import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { isRefusal, type Refusal } from '../../base/refusal';
import { applySpecs, twinColumns, twinIn } from '../../design/apply';
import type { DesignColumn } from '../../design/columns/columns';
import type { Design } from '../../design/design';
import { usedRows } from '../../design/rows/made-up-rows';
import { layerCount, type BlockColumn } from '../../linalg/block-matrix';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { scatter } from '../../linalg/shuffle';
import {
  addScaled,
  concatenate,
  joinSparse,
  noEntries,
  range,
  repeat,
  sum,
  toSparse,
  type Sparse,
} from '../../linalg/vector';
import { decideRank, type Rank } from '../../rank/rank';
import { relationCheck } from '../estimable';
import type { Fit } from '../fit';
import {
  holdsAny,
  linearMeans,
  offsetUnder,
  ownSlopes,
  readersOf,
  slopeColumnsOf,
  withCells,
  type Averaged,
  type Scenarios,
} from './changed-terms';
import type { Estimand } from './estimand';

/** A fit, asked what it predicts on average if some columns were otherwise. */
export class Counterfactuals implements Averaged {
  /** The design's columns, then those that it omits only because they depend on others, with a coefficient of 0. */
  readonly columns: DesignColumn[];
  readonly coefficients: Float64Array;
  /** Each row's share of an average. */
  readonly shares: Float64Array;
  readonly breaksRelation: (combination: Sparse) => boolean;
  private readonly hasRelations: boolean;
  private readonly averageRow = once(() => transposeMultiply(this.columns, this.shares));

  constructor(
    readonly design: Design,
    rank: Rank,
    readonly fit: Fit,
    readonly checkpoint: Checkpoint,
  ) {
    const { rowSet, roles } = design;
    const behind = relationsBehind(design, rank, fit, checkpoint);
    const byName = once(() => new Map(fit.columns.map(({ name }, column) => [name, fit.estimates[column]])));
    this.columns = behind.columns;
    this.coefficients =
      this.columns === fit.columns
        ? fit.estimates
        : Float64Array.from(this.columns, ({ name }) => byName().get(name) ?? 0);
    const counts = roles.frequency?.values ?? new Float64Array(rowSet.rowCount).fill(1);
    const total = sum(counts);
    this.shares = counts.map((count) => count / total);
    this.breaksRelation = relationCheck(behind.rank);
    this.hasRelations = behind.rank.dependent.length > 0;
  }

  /** Whether a scenario costs no pass over the rows. */
  isQuick(names: string[]): boolean {
    const { isLinear, ownEffects } = this.fit.averaging;
    return (
      isLinear &&
      !ownEffects &&
      readersOf(this.design, names).every(({ atom }) => atom.sources.every((name) => names.includes(name)))
    );
  }

  /** The average prediction under each scenario, for each class if there are several. */
  means(scenarios: Scenarios): Estimand[][] | Refusal {
    const names = scenarios.columns.map(({ name }) => name);
    if (!this.isQuick(names)) return this.onRows(scenarios);
    const means = linearMeans(this, scenarios, this.averageRow());
    return isRefusal(means) ? means : means.map((each) => [each]);
  }

  /** The average derivative by a column under each scenario. Empty if the column enters only through steps. */
  slopes(name: string, scenarios: Scenarios, averaging = this.fit.averaging): Estimand[][] | Refusal {
    return this.onRows(scenarios, name, averaging);
  }

  /** Keeps each row's predictor, and changes only the terms that hold one of the columns. */
  private onRows(
    { columns: set, cells }: Scenarios,
    slopeOf?: string,
    averaging = this.fit.averaging,
  ): Estimand[][] | Refusal {
    const { design, columns, coefficients, shares } = this;

    const { isLinear, ownEffects } = averaging;
    const names = set.map(({ name }) => name);
    const specs = readersOf(design, names);
    const moving = slopeOf === undefined ? [] : readersOf(design, [slopeOf]);
    const sources = [...specs, ...moving].flatMap(({ atom }) => atom.sources);
    const rows = usedRows(design, sources);
    const isChanged = columns.map(({ piece }) => holdsAny(piece, specs));
    const forEachClass = (values: Float64Array): Float64Array => repeat(values, layerCount(columns));

    const [fixed, varying] = [false, true].map((wanted) =>
      coefficients.map((value, at) => (isChanged[at] === wanted ? value : 0)),
    );
    const steady = once(() => multiplyInto(forEachClass(new Float64Array(shares.length)), columns, fixed));
    const changing = columns.filter((_, at) => isChanged[at]);
    const results: Estimand[][] = [];
    for (const [index, own] of cells.entries()) {
      this.checkpoint('Averaging', index / cells.length);
      const table = withCells(rows, set, () => own);
      const twins = applySpecs(specs, table);
      if (isRefusal(twins)) return twins;
      const changed = twinColumns(changing, twins).values();
      const now = columns.map((column, at) => (isChanged[at] ? (changed.next().value as BlockColumn) : column));
      const moves = slopeOf === undefined ? undefined : slopeColumnsOf(this, twins, moving, table, slopeOf);
      if (slopeOf !== undefined && !moves) return [];
      const twinOf = twinIn(twins);
      if (moves && ownEffects) addScaled(moves.offset, ownSlopes(design, ownEffects, twinOf, table, slopeOf ?? ''));
      const base = (): Float64Array => {
        const offset = offsetUnder(design, twins, shares.length);
        return forEachClass(ownEffects ? addScaled(offset, ownEffects(twinOf)) : offset);
      };
      const slopes = moves && multiplyInto(forEachClass(moves.offset), moves.columns, coefficients);
      // A slope under the identity link needs no predictor.
      const predictor = isLinear && slopes ? slopes : multiplyInto(addScaled(base(), steady()), now, varying);
      const isBroken = [...twins.values()].some(({ missing, unseen }) => missing.length + unseen.length > 0);
      const movesOwnEffects = !!ownEffects && !(isLinear && moves);
      const isDetermined =
        isLinear && !ownEffects
          ? undefined
          : (!!(isLinear && moves) || this.determines(now, movesOwnEffects)) &&
            (!moves || this.determines(moves.columns, false));
      results.push(
        averaging.averages(predictor, shares, slopes).map(({ value, byPredictor, bySlope, byOthers }) => {
          const gradient = isLinear && moves ? new Float64Array(columns.length) : transposeMultiply(now, byPredictor);
          if (moves && bySlope) addScaled(gradient, transposeMultiply(moves.columns, bySlope));
          const byRow = byOthers ?? (movesOwnEffects ? byPredictor : undefined);
          return { value: isBroken ? NaN : value, shared: noEntries, own: toSparse(gradient), isDetermined, byRow };
        }),
      );
    }
    return results;
  }

  /** If a mixture of all rows with arbitrary weights keeps the relations of the rows used, each row does. */
  private determines(columns: BlockColumn[], isAgainstOwn: boolean): boolean {
    if (!this.hasRelations) return true;
    const mixture = this.shares.map((_, row) => 1 + scatter(row * row));
    const count = layerCount(columns);
    // Among classes only differences count, so the layers' weights sum to zero.
    const layers = range(count).map((index) =>
      mixture.map((weight) => weight * (count > 1 && index === 0 ? 1 - count : 1)),
    );
    const mixed = (some: BlockColumn[]): Sparse => toSparse(transposeMultiply(some, concatenate(layers)));
    // Under absorbed factors a relation holds only up to each row's own levels, so it is the change that must keep it.
    return !this.breaksRelation(isAgainstOwn ? joinSparse(mixed(columns), mixed(this.columns), -1) : mixed(columns));
  }
}

/** To omit an empty cell's column mends the rank, but tells nothing of that cell. So what is determined is judged with it. */
function relationsBehind(design: Design, rank: Rank, fit: Fit, checkpoint: Checkpoint): Pick<Fit, 'columns' | 'rank'> {
  if (design.omitted.length === 0) return fit;
  const whole = { ...design, columns: [...design.columns, ...design.omitted] };
  const wholeRank = decideRank(whole, checkpoint);
  return (wholeRank.rank === rank.rank && fit.averaging.columnsFor(whole, wholeRank)) || fit;
}
