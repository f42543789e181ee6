import { Arena } from '../../linalg/dense/arena';
import { powersOfTen } from '../grammar/plain-numbers';
import type { CellList } from './rows';

// Every runtime has it, but the types of the language alone do not.
declare const TextEncoder: new () => { encodeInto(text: string, into: Uint8Array): { read: number } };

/** The cells of some rows as bytes, which the kernels read 16 at a time. It is void once the next arena is opened. */
export interface CellBytes {
  /** Writes what `parseShort` gives for each cell of the column, and returns how many are numbers. */
  readShortNumbers(column: number, markCode: number, numbers: Float64Array): number;
  /** The cells' keys in a `Dictionary`, until the next call. */
  keysOf(column: number): Int32Array;
}

/** For the rows that begin at `rowStarts`, if the cells lie in one text of ASCII as they are. */
export function cellBytes({ cells, joined }: CellList, rowStarts: Int32Array): CellBytes | undefined {
  // A NUL would pack as no character at all.
  if (joined === undefined || joined.includes('\0')) return undefined;
  const count = rowStarts.length;
  const arena = new Arena(joined.length / 8 + cells.length + 3 * count);
  const [text, bounds] = [arena.bytes(joined.length), arena.codes(cells.length + 1)];
  if (new TextEncoder().encodeInto(joined, text).read < joined.length) return undefined;
  layOut(bounds, cells, text.byteOffset);
  // Cells have been added for a short row.
  if (bounds[cells.length] !== text.byteOffset + joined.length + 1) return undefined;
  const [starts, powers] = [arena.codes(count), arena.numbers(powersOfTen.length)];
  const [values, keys] = [arena.numbers(count), arena.codes(2 * count)];
  starts.set(rowStarts);
  powers.set(powersOfTen);
  const { readShortNumbers, packKeys } = arena.kernels;
  return {
    readShortNumbers(column, markCode, numbers) {
      const own = bounds.byteOffset + 4 * column;
      const found = readShortNumbers(values.byteOffset, own, starts.byteOffset, count, markCode, powers.byteOffset);
      numbers.set(values);
      return found;
    },
    keysOf(column) {
      packKeys(keys.byteOffset, bounds.byteOffset + 4 * column, starts.byteOffset, count);
      return keys;
    },
  };
}

/** Notes where each cell begins, with one byte between each two, and where a further one would. */
function layOut(bounds: Int32Array, cells: string[], first: number): void {
  let address = (bounds[0] = first);
  for (let at = 0; at < cells.length; at++) bounds[at + 1] = address += cells[at].length + 1;
}
