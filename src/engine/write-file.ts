import { fstatSync, lstatSync, statSync, type BigIntStats } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Checkpoint } from '../core/base/checkpoint';
import { type Refusal, refuse } from '../core/base/refusal';
import { partsIn } from './formats/stored-format';
import { standardInput } from './streams';

/**
 * Writes a result to a file that is none of the `inputs`. A file is replaced in one step, through any link and with
 * its mode, so that a failure or a signal leaves what was there. A pipe, a device or standard output is written to as it is.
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
    const isExisting = (other: BigIntStats | undefined): boolean =>
      other?.ino === existing?.ino && other?.dev === existing?.dev;
    if (existing?.isFile() && inputs.flatMap(filesOf).map(statsOf).some(isExisting))
      return refuse('usage', `${path} is an input, which Fullrank never writes to. Choose another name.`);
    const isKept = existing
      ? !existing.isFile() || isExisting(fstatSync(1, { bigint: true }))
      : lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    if (isKept) await writeFile(path, checked(), { flag: 'a' });
    // The library takes its content whole. It awaits this hook, which can fill the file piece by piece instead.
    else await writeFileAtomic(path, '', { tmpfileCreated: (temporary): unknown => writeFile(temporary, checked()) });
    return true;
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    return refuse('unwritable-file', `${path} cannot be written: ${message.replace(/, \w+ '.*/, '')}.`);
  }
}

function filesOf(input: string): string[] {
  return statsOf(input)?.isDirectory() ? partsIn(input).map((name) => join(input, name)) : [input];
}

function statsOf(path: string): BigIntStats | undefined {
  return path === standardInput
    ? fstatSync(0, { bigint: true })
    : statSync(path, { bigint: true, throwIfNoEntry: false });
}
