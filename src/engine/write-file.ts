import { fstatSync, statSync, type BigIntStats } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import type { Checkpoint } from '../core/base/checkpoint';
import { type Refusal, refuse } from '../core/base/refusal';
import { standardInput } from './streams';

/**
 * Writes a result to a file that is none of the `inputs`. A file is replaced in one step, through any link and with
 * its mode, so that a failure or a signal leaves what was there. A pipe or a device is written to as it is.
 */
export async function writePieces(
  path: string,
  pieces: Iterable<string>,
  inputs: string[],
  checkpoint: Checkpoint,
): Promise<true | Refusal> {
  function* checked(): Generator<string> {
    for (const piece of pieces) {
      checkpoint('Writing');
      yield piece;
    }
  }
  try {
    const existing = statsOf(path);
    if (
      existing?.isFile() &&
      inputs.map(statsOf).some((input) => input?.ino === existing.ino && input.dev === existing.dev)
    )
      return refuse('usage', `${path} is an input, which Fullrank never writes to. Choose another name.`);
    if (existing && !existing.isFile()) await writeFile(path, checked());
    // The library takes its content whole. It awaits this hook, which can fill the file piece by piece instead.
    else await writeFileAtomic(path, '', { tmpfileCreated: (temporary): unknown => writeFile(temporary, checked()) });
    return true;
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    return refuse('unwritable-file', `${path} cannot be written: ${message.replace(/, \w+ '.*/, '')}.`);
  }
}

function statsOf(path: string): BigIntStats | undefined {
  return path === standardInput
    ? fstatSync(0, { bigint: true })
    : statSync(path, { bigint: true, throwIfNoEntry: false });
}
