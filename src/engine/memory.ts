import { getHeapStatistics } from 'node:v8';
import { refuse, type Refusal } from '../core/base/refusal';

/** The part of the heap's limit that is for new objects, and so cannot hold data. */
const youngBytes = 48 * 2 ** 20;
const heapFull = 'The heap is nearly full.';

let checkedAt = 0;

/** For checkpoints. V8 ends the whole process when the heap is full, so work stops while there is still room. */
export function watchHeap(): void {
  const now = performance.now();
  if (now - checkedAt < 2) return;
  checkedAt = now;
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used > 0.8 * Math.max(limit - youngBytes, youngBytes)) throw new RangeError(heapFull);
}

/** The refusal for an error that means that memory has run out, here or in a helping thread. */
export function refuseMemory(error: unknown): Refusal | undefined {
  const { message = '', code } = error as NodeJS.ErrnoException;
  if (/WebAssembly\.Memory|Wasm memory/i.test(message))
    return refuse(
      'out-of-memory',
      'The system refused the 10 GB of address space that WebAssembly reserves and never fills, as under ulimit -v. Raise that limit, or set NODE_OPTIONS=--disable-wasm-trap-handler.',
    );
  const isFull =
    code === 'ERR_WORKER_OUT_OF_MEMORY' ||
    message === heapFull ||
    (error instanceof RangeError && /alloc|Invalid (typed array|array|string) length|maximum size/i.test(message));
  if (!isFull) return undefined;
  return refuse('out-of-memory', 'Fullrank has run out of memory. Use fewer rows, columns or levels.', {
    isTransient: true,
  });
}
