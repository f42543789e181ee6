import type { BlockColumn } from '../../linalg/block-matrix';
import { joinSparse, moveSparse, range, unit, type Sparse } from '../../linalg/vector';
import type { Coding } from '../../model/model';
import type { RowSet } from '../rows/row-set';
import { isFactor, sourcesOf, type Factor, type Variable } from '../variable';
import { pieceWidth, type Piece } from './pieces';
import type { Projection } from './projection';
import { isSumCoded } from './references';

export interface DesignColumn extends BlockColumn {
  name: string;
  piece: Piece;
  /** Its level of each of the piece's factors. */
  levels: readonly number[];
  /** The class of the target whose predictor it is part of. */
  class?: string;
}

/** Columns on a row set's rows: all that a rank decision needs. */
export interface Columns {
  rowSet: RowSet;
  columns: DesignColumn[];
  eliminateAbove: number;
  /** A column that must be judged in its place, and not eliminated first with the rest of its factor. */
  judged?: number;
  /** The columns then count only for what these factors leave of them. */
  projection?: Projection;
}

export function labelOf(variables: Variable[]): string {
  return variables.map(({ atom }) => atom.label).join(':') || 'Intercept';
}

/** The names of the levels that meet in a cell of these factors' block. */
export function levelsOfCell(factors: Factor[], cell: number): string[] {
  let rest = cell;
  return factors.map(({ levels }) => {
    const level = levels[rest % levels.length];
    rest = Math.floor(rest / levels.length);
    return level;
  });
}

/** `droppedLevel` gives the level that a reduced factor leaves out. */
export function createColumns(
  rowSet: RowSet,
  pieces: Piece[],
  coding: Coding,
  droppedLevel: (factor: Factor) => number,
): DesignColumn[] {
  const columns: DesignColumn[] = [];
  for (const piece of pieces) {
    const block = rowSet.block(piece.factors, piece.numbers);
    let made: DesignColumn[] = [{ name: '', piece, block, cells: unit(0), levels: [] }];
    let stride = 1;
    for (const factor of piece.factors) {
      const dropped = piece.full.includes(factor) ? undefined : droppedLevel(factor);
      made = crossWithLevels(made, factor, stride, dropped, isSumCoded(factor, coding));
      stride *= factor.levels.length;
    }
    made.forEach((column) => {
      column.name = nameOf(column, coding);
      columns.push(column);
    });
  }
  renameRepeated(mayCollide(columns, pieces), coding);
  return columns;
}

/** Each column on each level but the dropped one, whose cells a sum-coded column subtracts. */
function crossWithLevels(
  columns: DesignColumn[],
  factor: Factor,
  stride: number,
  dropped: number | undefined,
  isSummed: boolean,
): DesignColumn[] {
  const kept = range(factor.levels.length).filter((level) => level !== dropped);
  return range(columns.length * kept.length).map((at) => {
    const { piece, block, cells, levels } = columns[at % columns.length];
    const level = kept[Math.floor(at / columns.length)];
    const own = moveCells(cells, stride * level);
    return {
      name: '',
      piece,
      block,
      cells: isSummed && dropped !== undefined ? joinSparse(own, moveCells(cells, stride * dropped), -1) : own,
      // A unit's list of one index is made once, and so spares an array for each level.
      levels: levels.length ? [...levels, level] : unit(level).indices,
    };
  });
}

function moveCells({ indices, values }: Sparse, distance: number): Sparse {
  return indices.length === 1 ? unit(indices[0] + distance) : moveSparse({ indices, values }, distance);
}

/** A column's name as it would be if every factor kept all its levels. */
export function nameWithAllLevels(column: DesignColumn): string {
  const name = nameOf({ ...column, piece: { ...column.piece, full: column.piece.factors } }, 'one-hot');
  return column.class === undefined ? name : `${column.class}: ${name}`;
}

const plainly = ({ atom }: Variable): string => atom.label;

function nameOf({ piece, levels }: DesignColumn, coding: Coding, spelling = plainly): string {
  let name = '';
  for (const variable of piece.variables) {
    name += name ? `:${spelling(variable)}` : spelling(variable);
    if (!isFactor(variable)) continue;
    const opening = piece.full.includes(variable) ? '[' : isSumCoded(variable, coding) ? '[S.' : '[T.';
    name += `${opening}${variable.levels[levels[piece.factors.indexOf(variable)]]}]`;
  }
  return name || 'Intercept';
}

/** A source name that would collide keeps its backticks. Levels can still collide, and then get primes. */
function renameRepeated(columns: DesignColumn[], coding: Coding): void {
  const seen = new Set(['Intercept']);
  const repeated = new Set<string>();
  columns.forEach(({ name, piece }) => {
    const before = seen.size;
    if (piece.term >= 0 && seen.add(name).size === before) repeated.add(name);
  });
  const quoted = ({ atom }: Variable): string => (atom.key === 'Intercept' ? '`Intercept`' : atom.key);
  const taken = new Set<string>();
  for (const column of repeated.size ? columns.filter(({ name }) => repeated.has(name)) : []) {
    column.name = nameOf(column, coding, quoted);
    while (taken.has(column.name)) column.name += '′';
    taken.add(column.name);
  }
}

/** The levels of a file's column differ, so the names of the widest count only if another name starts as they do. */
function mayCollide(columns: DesignColumn[], pieces: Piece[]): DesignColumn[] {
  const isPlain = ({ variables: [only, other] }: Piece): boolean =>
    !!only && !other && isFactor(only) && only.atom.expression.kind === 'column' && !only.hasGapLevel;
  const [widest] = pieces.filter(isPlain).sort((a, b) => pieceWidth(b) - pieceWidth(a));
  const others = columns.filter(({ piece }) => piece !== widest);
  return widest && others.some(({ name }) => name.startsWith(`${labelOf(widest.variables)}[`)) ? columns : others;
}

/** The places of the columns that are no intercept. */
export function slopeColumns(columns: DesignColumn[]): number[] {
  return range(columns.length).filter((column) => columns[column].piece.term >= 0);
}

/** The columns of the file that some design columns are made from. */
export function sourcesOfColumns(columns: DesignColumn[], indices: number[]): string[] {
  return sourcesOf(indices.flatMap((index) => columns[index].piece.variables));
}
