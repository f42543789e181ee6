import { loadKernels, type Kernels } from '#kernels';
import { once } from '../../base/memoize';
import type { Codes } from '../codes';

const pageBytes = 2 ** 16;
/** A larger job gets a memory of its own. None grows: that detaches a buffer, and V8 then discards all optimised array code. */
const mostSharedBytes = 2 ** 24;
const shared = once(() => loadKernels(mostSharedBytes / pageBytes));

/** Arrays in the kernels' memory, for one job. They are void once the next arena is opened. */
export class Arena {
  readonly kernels: Kernels;
  /** Otherwise its memory is its own, and its arrays last. */
  readonly isShared: boolean;
  private used = 64;

  /** `size` is the entries of all its arrays together. There is room beside them to align 30,000 arrays. */
  constructor(size: number, { lasts = false } = {}) {
    const bytes = 8 * size + 8 * pageBytes;
    this.isShared = !lasts && bytes <= mostSharedBytes;
    this.kernels = this.isShared ? shared() : loadKernels(Math.ceil(bytes / pageBytes));
  }

  /** With whatever an earlier job left in it. */
  numbers(length: number): Float64Array {
    return new Float64Array(this.kernels.memory.buffer, this.take(8 * length), length);
  }

  codes(length: number): Int32Array {
    return new Int32Array(this.kernels.memory.buffer, this.take(4 * length), length);
  }

  private take(bytes: number): number {
    return (this.used += roundUp(bytes, 16)) - roundUp(bytes, 16);
  }
}

/** Where some of an arena's arrays start, as the kernels take them. */
export function addressesOf(...arrays: ArrayBufferView[]): number[] {
  return arrays.map(({ byteOffset }) => byteOffset);
}

export function roundUp(count: number, multiple: number): number {
  return multiple * Math.ceil(count / multiple);
}

/** The length of a chunk in the kernels' memory. A power of two would put all its columns on the same lines of the cache. */
export function chunkLengthFor(rowCount: number): number {
  return roundUp(Math.min(1000, rowCount), 2);
}

/** Copies a chunk of rows, and fills up the last chunk with a value that adds nothing. */
export function loadChunk(
  into: Float64Array | Int32Array,
  source: Float64Array | Codes,
  start: number,
  filler: number,
): void {
  into.set(source.subarray(start, start + into.length));
  if (start + into.length > source.length) into.fill(filler, source.length - start);
}
