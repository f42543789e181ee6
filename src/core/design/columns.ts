import type { BlockColumn } from '../linalg/block-matrix';
import { range, unit } from '../linalg/vector';
import { limits } from '../model/limits';
import type { Coding } from '../model/model';
import { refuse, type Refusal } from '../model/notice';
import { formatCount, listOf, plural } from '../model/wording';
import type { Frame } from './frame';
import { pieceWidth, type Piece } from './pieces';
import { isFactor, type Factor, type Variable } from './variable';

export interface DesignColumn extends BlockColumn {
  name: string;
  piece: Piece;
  /** Its level of each of the piece's factors. */
  levels: number[];
}

/** Columns on a frame's rows: all that a rank decision needs. */
export interface Columns {
  frame: Frame;
  columns: DesignColumn[];
  eliminateAbove: number;
  /** A column that must be judged in its place, and not eliminated first with the rest of its factor. */
  judged?: number;
}

/** Refuses a design that is too wide, before anything is allocated for it. */
export function checkWidth(pieces: Piece[], coding: Coding): Refusal | undefined {
  const widths = pieces.map(pieceWidth);
  const total = widths.reduce((sum, width) => sum + width, 0);
  const isDiagonal = ({ numbers, factors, full }: Piece): boolean =>
    numbers.length === 0 && (coding !== 'sum' || full.length === factors.length);
  const run = Math.max(0, ...widths.filter((_, index) => isDiagonal(pieces[index])));
  const dense = total - run;
  if (run <= limits.levels && dense <= limits.denseColumns && run * dense <= limits.crossCells) return undefined;
  const widest = range(pieces.length)
    .sort((a, b) => widths[b] - widths[a])
    .slice(0, 2)
    .filter((index) => widths[index] > 1);
  const blamed = widest.map((index) => `${labelOf(pieces[index].variables)} has ${plural(widths[index], 'column')}`);
  return refuse(
    'too-wide',
    `The design would have ${plural(total, 'column')}${blamed.length ? `: ${listOf(blamed)}` : ''}. The limit is one factor of up to ${formatCount(limits.levels)} levels, not under sum coding, beside ${formatCount(limits.denseColumns)} other columns, with the product of the two at most ${formatCount(limits.crossCells)}. Remove a term, or pool rare levels.`,
  );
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
  frame: Frame,
  pieces: Piece[],
  coding: Coding,
  droppedLevel: (factor: Factor) => number,
): DesignColumn[] {
  const columns = pieces.flatMap((piece) => {
    const block = frame.block(piece.factors, piece.numbers);
    let made: DesignColumn[] = [{ name: '', piece, block, cells: unit(0), levels: [] }];
    let stride = 1;
    for (const factor of piece.factors) {
      const dropped = piece.full.includes(factor) ? -1 : droppedLevel(factor);
      const kept = range(factor.levels.length).filter((level) => level !== dropped);
      made = kept.flatMap((level) =>
        made.map(({ cells, levels }) => {
          const crossed = { indices: cells.indices.map((cell) => cell + stride * level), values: cells.values };
          if (coding === 'sum' && dropped >= 0) {
            crossed.indices.push(...cells.indices.map((cell) => cell + stride * dropped));
            crossed.values = [...cells.values, ...cells.values.map((weight) => -weight)];
          }
          return { name: '', piece, block, cells: crossed, levels: [...levels, level] };
        }),
      );
      stride *= factor.levels.length;
    }
    return made;
  });
  nameColumns(columns, coding);
  return columns;
}

function nameColumns(columns: DesignColumn[], coding: Coding): void {
  const spell = ({ piece, levels }: DesignColumn, spelling: (variable: Variable) => string): string =>
    piece.variables
      .map((variable) => {
        if (!isFactor(variable)) return spelling(variable);
        const prefix = piece.full.includes(variable) ? '' : coding === 'sum' ? 'S.' : 'T.';
        return `${spelling(variable)}[${prefix}${variable.levels[levels[piece.factors.indexOf(variable)]]}]`;
      })
      .join(':') || 'Intercept';
  const uses = new Map([['Intercept', 1]]);
  for (const column of columns) {
    column.name = spell(column, ({ atom }) => atom.label);
    if (column.piece.term >= 0) uses.set(column.name, (uses.get(column.name) ?? 0) + 1);
  }
  const taken = new Set<string>();
  for (const column of columns.filter(({ name }) => uses.get(name) !== 1)) {
    // A source name that would collide keeps its backticks. Levels can still collide, and then get primes.
    column.name = spell(column, ({ atom }) => (atom.key === 'Intercept' ? '`Intercept`' : atom.key));
    while (taken.has(column.name)) column.name += '′';
    taken.add(column.name);
  }
}
