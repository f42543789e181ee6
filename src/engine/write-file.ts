import { closeSync, openSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { Checkpoint } from '../core/base/checkpoint';
import { refuse, type Refusal } from '../core/base/refusal';

/** Writes beside the file and renames, so that a failure or a cancellation leaves what was there. */
export function writePieces(path: string, pieces: Iterable<string>, checkpoint: Checkpoint): true | Refusal {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    const descriptor = openSync(temporary, 'w');
    try {
      for (const piece of pieces) {
        checkpoint('Writing');
        writeFileSync(descriptor, piece);
      }
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, path);
    return true;
  } catch (error) {
    rmSync(temporary, { force: true });
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    return refuse('unwritable-file', `${path} cannot be written: ${message}`);
  }
}

/** Under any names, links included. */
export function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return !!first && first.ino === second?.ino && first.dev === second.dev;
}
