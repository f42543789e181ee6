import { createWriteStream, fstatSync } from 'node:fs';
import type { Writable } from 'node:stream';
import type { Checkpoint } from '../core/base/checkpoint';
import { printable, unicodeEscape } from '../core/base/wording';
import { watchHeap } from '../engine/memory';

/** To a file, Node's own stream takes a short write for a whole one, as when the disk fills. */
export const output: Writable = fstatSync(1).isFile()
  ? createWriteStream('', { fd: 1, autoClose: false })
  : process.stdout;

export function printLines(stream: Writable, lines: string[]): void {
  clearProgress();
  if (lines.length > 0) stream.write(`${lines.map(printable).join('\n')}\n`);
}

/** Field by field, since one Greek letter would double the bytes of a whole text. A terminal gets it indented. */
export function* jsonPieces(value: object, isForFile = false): Generator<string> {
  if (process.stdout.isTTY && !isForFile) {
    yield `${escapeControls(JSON.stringify(value, null, 2))}\n`;
    return;
  }
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  for (const [at, [key, field]] of fields.entries()) {
    yield `${at > 0 ? ',' : '{'}${JSON.stringify(key)}:`;
    yield escapeControls(JSON.stringify(field));
  }
  yield '}\n';
}

/** JSON escapes the first 32 control characters itself. */
function escapeControls(json: string): string {
  const isPlain = Buffer.byteLength(json) === json.length && !json.includes('\u007f');
  return isPlain ? json : json.replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, unicodeEscape);
}

/** Writes data, such as CSV, as it is to a file or pipe, and with control characters escaped to a terminal. */
export async function printData(pieces: Iterable<string>): Promise<void> {
  clearProgress();
  for (const piece of pieces) {
    const text = process.stdout.isTTY ? piece.split('\n').map(printable).join('\n') : piece;
    // The reader of a pipe, such as `head`, may leave once it has seen enough.
    const error = await new Promise((resolve) => output.write(text, resolve));
    if (error) return;
  }
}

let shownAt = 0;

/** Shows the stage on a terminal once work has taken half a second. Ctrl+C needs no help from it. */
export const showProgress: Checkpoint = (stage, fraction) => {
  watchHeap();
  if (!process.stderr.isTTY || performance.now() < Math.max(500, shownAt + 100)) return;
  shownAt = performance.now();
  process.stderr.write(`\r\x1b[K${stage}…${fraction === undefined ? '' : ` ${Math.round(100 * fraction)}%`}`);
};

function clearProgress(): void {
  if (shownAt > 0) process.stderr.write('\r\x1b[K');
  shownAt = 0;
}
