import type { BlockColumn } from '../../linalg/block-matrix';
import { moveSparse, type Sparse, unit } from '../../linalg/vector';
import type { Coding } from '../../model/model';
import { Absorption } from '../absorbed/absorption';
import { RowSet } from '../rows/row-set';
import { type Factor, isFactor, type Variable } from '../variable';
import type { Piece } from './pieces';
import { isSumCoded } from './references';

export interface DesignColumn extends BlockColumn {
  name: string;
  piece: Piece;
  /** Its level of each of the piece's factors. */
  levels: number[];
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
  absorption?: Absorption;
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
      const dropped = piece.full.includes(factor) ? -1 : droppedLevel(factor);
      const crossed: DesignColumn[] = [];
      for (let level = 0; level < factor.levels.length; level++) {
        for (const { cells, levels } of level === dropped ? [] : made) {
          const own = moveCells(cells, stride * level);
          crossed.push({
            name: '',
            piece,
            block,
            cells: isSumCoded(factor, coding) && dropped >= 0 ? subtract(own, moveCells(cells, stride * dropped)) : own,
            levels: levels.length ? [...levels, level] : [level],
          });
        }
      }
      made = crossed;
      stride *= factor.levels.length;
    }
    for (const column of made) columns.push(column);
  }
  nameColumns(columns, coding);
  return columns;
}

function moveCells({ indices, values }: Sparse, distance: number): Sparse {
  return indices.length === 1 ? unit(indices[0] + distance) : moveSparse({ indices, values }, distance);
}

function subtract(a: Sparse, b: Sparse): Sparse {
  return { indices: [...a.indices, ...b.indices], values: [...a.values, ...b.values.map((weight) => -weight)] };
}

function nameColumns(columns: DesignColumn[], coding: Coding): void {
  const spell = ({ piece, levels }: DesignColumn, spelling: (variable: Variable) => string): string => {
    let name = '';
    for (const variable of piece.variables) {
      name += name ? `:${spelling(variable)}` : spelling(variable);
      if (!isFactor(variable)) continue;
      const opening = piece.full.includes(variable) ? '[' : isSumCoded(variable, coding) ? '[S.' : '[T.';
      name += `${opening}${variable.levels[levels[piece.factors.indexOf(variable)]]}]`;
    }
    return name || 'Intercept';
  };
  const label = ({ atom }: Variable): string => atom.label;
  const [seen, repeated] = [new Set(['Intercept']), new Set<string>()];
  for (const column of columns) {
    column.name = spell(column, label);
    const before = seen.size;
    if (column.piece.term >= 0 && seen.add(column.name).size === before) repeated.add(column.name);
  }
  const taken = new Set<string>();
  for (const column of repeated.size ? columns.filter(({ name }) => repeated.has(name)) : []) {
    // A source name that would collide keeps its backticks. Levels can still collide, and then get primes.
    column.name = spell(column, ({ atom }) => (atom.key === 'Intercept' ? '`Intercept`' : atom.key));
    while (taken.has(column.name)) column.name += '′';
    taken.add(column.name);
  }
}
