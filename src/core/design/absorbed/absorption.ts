import type { Checkpoint } from '../../base/checkpoint';
import { memoize, once } from '../../base/memoize';
import { Absorber } from '../../linalg/absorb/absorber';
import type { CountedGrouping, Grouping } from '../../linalg/absorb/grouping';
import { arrangePanel, type Panel } from '../../linalg/absorb/panel';
import { type PanelRank, rankOfPanel } from '../../linalg/absorb/panel-rank';
import { type Block, type BlockColumn, vectorColumn } from '../../linalg/block-matrix';
import { countCodes } from '../../linalg/codes';
import { columnValues } from '../../linalg/multiply';
import { centreOf, mean, minus, norm } from '../../linalg/vector';
import { labelOf } from '../columns/columns';
import type { Factor } from '../variable';

/** A term after the bar, on the rows used. */
export interface AbsorbedFactor extends CountedGrouping {
  label: string;
  variables: Factor[];
  /** Its level where its variables have these, unless no row used has them together. */
  levelOf(levels: number[]): number | undefined;
}

/** What the absorbed factors do to a set of rows, whatever its weights. */
export interface Absorbed {
  /** The largest first. */
  factors: AbsorbedFactor[];
  panel: () => Panel;
  rank: (checkpoint: Checkpoint) => PanelRank;
}

export function absorbedOn(terms: Factor[][]): Absorbed {
  const factors = terms.map(crossFactors).sort((a, b) => b.size - a.size);
  const panel = once(() => arrangePanel(factors));
  let rank: PanelRank | undefined;
  return { factors, panel, rank: (checkpoint) => (rank ??= rankOfPanel(panel(), checkpoint)) };
}

export function crossFactors(variables: Factor[]): AbsorbedFactor {
  const [first, ...others] = variables;
  const lookups = others.map(() => new Map<number, number>());
  let grouping: Grouping = { codes: first.codes, size: first.levels.length };
  others.forEach(({ codes, levels }, at) => {
    const [seen, before] = [lookups[at], grouping.codes];
    const crossed = Uint32Array.from(codes, (code, row) =>
      memoize(seen, before[row] * levels.length + code, () => seen.size),
    );
    grouping = { codes: crossed, size: seen.size };
  });
  return {
    ...grouping,
    counts: others.length > 0 ? countCodes(grouping.codes, grouping.size) : first.counts,
    label: labelOf(variables),
    variables,
    levelOf: ([level, ...rest]) =>
      rest.reduce<number | undefined>(
        (found, code, at) => lookups[at].get(Number(found) * others[at].levels.length + code),
        level,
      ),
  };
}

/** Absorbed factors under some weights. Every column is replaced by what they leave of it, which it keeps. */
export class Absorption {
  readonly absorber = once(() => new Absorber(this.absorbed.panel(), this.weights));
  private readonly within = new Map<Block, Map<string, WithinColumn>>();

  constructor(
    readonly absorbed: Absorbed,
    readonly weights: Float64Array | undefined,
  ) {}

  /** What is left of some values, in a new array. */
  residualOf(values: Float64Array, checkpoint: Checkpoint): Float64Array {
    const residual = minus(values, values[0]);
    this.absorber().absorb(residual, checkpoint);
    return residual;
  }

  columnOf({ block, cells }: BlockColumn, checkpoint: Checkpoint): WithinColumn {
    const known = memoize(this.within, block, () => new Map<string, WithinColumn>());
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

export interface WithinColumn {
  column: BlockColumn;
  /** Before anything was absorbed: its length about its mean, and about zero. */
  length: number;
  wholeLength: number;
}
