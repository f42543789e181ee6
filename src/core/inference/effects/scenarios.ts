import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { isRefusal, type Refusal } from '../../base/refusal';
import { applySpecs, twinColumns } from '../../design/apply';
import type { DesignColumn } from '../../design/columns/columns';
import { filled, usedRows, withColumn } from '../../design/rows/made-up-rows';
import { identityLink } from '../../family/links';
import { type BlockColumn, layerCount } from '../../linalg/block-matrix';
import { multiplyInto, transposeMultiply } from '../../linalg/multiply';
import { addScaled, concatenate, noEntries, range, repeat, type Sparse, sum, toSparse } from '../../linalg/vector';
import { decideRank } from '../../rank/rank';
import { inLayers, type Regression, singleLayer } from '../../solve/regression';
import type { Solution } from '../../solve/solution';
import type { Column } from '../../table/column';
import { relationCheck } from '../estimable';
import { averageMeans } from './averages';
import { holdsAny, linearMeans, offsetUnder, readersOf, slopeColumnsOf } from './changed-terms';
import { type Estimand, joinSparse } from './estimand';

/** Some columns of the file, and for each scenario the cell that each of them has in all rows: a number or a level's code. */
export interface Scenarios {
  columns: Column[];
  cells: number[][];
}

/** A fit, asked what it predicts on average if some columns were otherwise. */
export class Counterfactuals {
  /** The design's columns, then those that it omits only because they depend on others, with a coefficient of 0. */
  readonly columns: DesignColumn[];
  readonly coefficients: Float64Array;
  /** Each row's share of an average. */
  readonly shares: Float64Array;
  readonly breaksRelation: (combination: Sparse) => boolean;
  private readonly hasRelations: boolean;
  private readonly averageRow = once(() => transposeMultiply(this.columns, this.shares));

  constructor(
    readonly regression: Regression,
    private readonly solution: Solution,
    readonly checkpoint: Checkpoint,
  ) {
    const { design, rank } = relationsBehind(regression, checkpoint);
    const { rowSet, roles } = design;
    this.columns = design.columns;
    const byName = new Map(regression.design.columns.map(({ name }, column) => [name, solution.coefficients[column]]));
    this.coefficients =
      design === regression.design
        ? solution.coefficients
        : Float64Array.from(design.columns, ({ name }) => byName.get(name) ?? 0);
    const counts = roles.frequency?.values ?? new Float64Array(rowSet.rowCount).fill(1);
    const total = sum(counts);
    this.shares = counts.map((count) => count / total);
    this.breaksRelation = relationCheck(rank);
    this.hasRelations = rank.dependent.length > 0;
  }

  /** Whether a scenario costs no pass over the rows. */
  isQuick(names: string[]): boolean {
    const { design, response } = this.regression;
    return (
      response.likelihood.link === identityLink &&
      !design.absorption &&
      readersOf(design, names).every(({ atom }) => atom.sources.every((name) => names.includes(name)))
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
  slopes(name: string, scenarios: Scenarios): Estimand[][] | Refusal {
    return this.onRows(scenarios, name);
  }

  /** Keeps each row's predictor, and changes only the terms that hold one of the columns. */
  private onRows({ columns: set, cells }: Scenarios, slopeOf?: string): Estimand[][] | Refusal {
    const { design, response } = this.regression;
    const { columns, coefficients, shares } = this;
    const specs = readersOf(
      design,
      set.map(({ name }) => name),
    );
    const moving = slopeOf === undefined ? [] : readersOf(design, [slopeOf]);
    const rows = usedRows(
      design,
      [...specs, ...moving].flatMap(({ atom }) => atom.sources),
    );
    const isChanged = columns.map(({ piece }) => holdsAny(piece, specs));
    const forEachClass = (values: Float64Array): Float64Array => repeat(values, layerCount(columns));
    const isLinear = response.likelihood.link === identityLink;
    const steady = once(() =>
      multiplyInto(
        forEachClass(this.solution.absorbed?.byRow() ?? new Float64Array(shares.length)),
        columns,
        coefficients.map((value, at) => (isChanged[at] ? 0 : value)),
      ),
    );
    const results: Estimand[][] = [];
    for (const [index, own] of cells.entries()) {
      this.checkpoint('Averaging', index / cells.length);
      const table = set.reduce(
        (made, column, at) =>
          withColumn(
            made,
            filled(column, rows.rowCount, () => own[at]),
          ),
        rows,
      );
      const twins = applySpecs(specs, table);
      if (isRefusal(twins)) return twins;
      const changed = twinColumns(
        columns.filter((_, at) => isChanged[at]),
        twins,
      ).values();
      const now = columns.map((column, at) => (isChanged[at] ? (changed.next().value as BlockColumn) : column));
      const moves = slopeOf === undefined ? undefined : slopeColumnsOf(this, twins, moving, table, slopeOf);
      if (slopeOf !== undefined && !moves) return [];
      const slopes = moves && multiplyInto(forEachClass(moves.offset), moves.columns, coefficients);
      // A slope under the identity link needs no predictor.
      const predictor =
        isLinear && slopes
          ? slopes
          : multiplyInto(
              addScaled(forEachClass(offsetUnder(design, twins, shares.length)), steady()),
              now,
              coefficients.map((value, at) => (isChanged[at] ? value : 0)),
            );
      const isBroken = [...twins.values()].some(({ missing, unseen }) => missing.length + unseen.length > 0);
      const isAbsorbed = !!design.absorption && !(isLinear && moves);
      const isDetermined =
        isLinear && !design.absorption
          ? undefined
          : (!!(isLinear && moves) || this.determines(now, isAbsorbed)) &&
            (!moves || this.determines(moves.columns, false));
      results.push(
        averageMeans(response, predictor, shares, slopes).map(({ value, byPredictor, bySlope }) => {
          const gradient = isLinear && moves ? new Float64Array(columns.length) : transposeMultiply(now, byPredictor);
          if (moves && bySlope) addScaled(gradient, transposeMultiply(moves.columns, bySlope));
          return {
            value: isBroken ? NaN : value,
            shared: noEntries,
            own: toSparse(gradient),
            isDetermined,
            byRow: isAbsorbed ? byPredictor : undefined,
          };
        }),
      );
    }
    return results;
  }

  /** If a mixture of all rows with arbitrary weights keeps the relations of the rows used, each row does. */
  private determines(columns: BlockColumn[], isAgainstOwn: boolean): boolean {
    if (!this.hasRelations) return true;
    const mixture = this.shares.map((_, row) => 1 + ((row * row * 0.618033988749895) % 1));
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
function relationsBehind(regression: Regression, checkpoint: Checkpoint): Pick<Regression, 'design' | 'rank'> {
  const { design, rank } = singleLayer(regression);
  if (design.omitted.length === 0) return regression;
  const whole = { ...design, columns: [...design.columns, ...design.omitted] };
  const wholeRank = decideRank(whole, checkpoint);
  const layered =
    wholeRank.rank === rank.rank && inLayers({ ...regression, design: whole, rank: wholeRank }, checkpoint);
  return layered && !isRefusal(layered) ? layered : regression;
}
