import type { Checkpoint } from '../../base/checkpoint';
import { limits } from '../../base/limits';
import { refuse, type Refusal } from '../../base/refusal';
import { formatCount, linesOf, plural } from '../../base/wording';
import { allocateUnshared, codesKind, recodeInto, withRoom } from '../../linalg/codes';
import type { RawColumn } from './column-builder';
import { Dictionary } from './dictionary';
import type { Layout } from './layout';
import { exceedsSize, linesShown, type LineTally, type Part } from './part-reader';
import { refuseSplit } from './rows';

/** A whole file as columns, before their types are known. */
export interface RawTable {
  layout: Layout;
  columns: RawColumn[];
  /** The line on which each row starts, counted from 0. */
  lines: Uint32Array;
  ragged: LineTally;
}

/** Joins the parts of a file, in order. The result does not depend on where the file was split. */
export function mergeParts(layout: Layout, parts: Part[], checkpoint: Checkpoint): RawTable | Refusal {
  const width = layout.names.length;
  const rowCount = parts.reduce((sum, part) => sum + part.lines.length, 0);
  if (exceedsSize(rowCount, width)) {
    return refuse(
      'too-many-rows',
      `The file is past the limit of ${formatCount(limits.rows)} rows or ${formatCount(limits.cells)} cells. Take a sample of its rows, or keep fewer columns.`,
    );
  }
  const room = { needed: rowCount, capacity: rowCount };
  const lines = withRoom<Uint32Array>(Uint32Array, parts[0].lines, room, allocateUnshared);
  const ragged: LineTally = { lines: [], breaks: 0 };
  let [firstLine, row] = [0, 0];
  for (const part of parts) {
    if (part.fault) return refuseSplit({ ...part.fault, line: firstLine + part.fault.line });
    if (part !== parts[0]) shiftInto(lines.subarray(row), part.lines, firstLine);
    row += part.lines.length;
    ragged.breaks += part.ragged.breaks;
    ragged.lines = ragged.lines.concat(part.ragged.lines.map((line) => firstLine + line));
    firstLine += part.lineCount;
  }
  if (rowCount === 0 && ragged.lines.length > 0) {
    const shown = ragged.lines.slice(0, linesShown).map((line) => line + 1);
    return refuse(
      'no-rows',
      `No rows have the ${plural(width, 'cell')} of the header (${linesOf(shown, ragged.lines.length)}). Check the delimiter and the header's line.`,
      { line: shown[0], settings: ['delimiter', 'skip'] },
    );
  }
  if (rowCount === 0)
    return refuse('no-rows', `The file has a header on line ${layout.headerLine + 1} but no rows. Add rows under it.`, {
      line: layout.headerLine + 1,
    });
  const lengths = parts.map((part) => part.lines.length);
  const columns = layout.names.map((_, index) => {
    checkpoint('Reading', 1);
    const pieces = parts.map((part) => part.columns[index]);
    return mergeColumns(pieces, lengths, rowCount);
  });
  return { layout, columns, lines, ragged };
}

function shiftInto(target: Uint32Array, lines: Uint32Array, firstLine: number): void {
  for (let row = 0; row < lines.length; row++) target[row] = firstLine + lines[row];
}

/** The first piece stays where it is, with its codes, and the others are added to it. */
function mergeColumns(pieces: RawColumn[], lengths: number[], rowCount: number): RawColumn {
  const [first, ...others] = pieces;
  if (others.length === 0) return first;
  const dictionary = new Dictionary();
  const { texts } = dictionary;
  const counts = [0];
  const mappings = pieces.map((piece) =>
    new Uint32Array(piece.texts.length).map((_, own) => {
      const code = own === 0 ? 0 : dictionary.codeOf(piece.texts[own]);
      counts[code] = (counts[code] ?? 0) + piece.counts[own];
      return code;
    }),
  );
  const room = { needed: rowCount, capacity: rowCount };
  const numbers = first.mark ? withRoom(Float64Array, first.numbers, room, allocateUnshared) : undefined;
  const codes = texts.length > 1 ? withRoom(codesKind(texts.length), first.codes, room, allocateUnshared) : undefined;
  let start = lengths[0];
  others.forEach((piece, index) => {
    if (piece.numbers) numbers?.set(piece.numbers, start);
    if (piece.codes && codes) recodeInto(codes.subarray(start), piece.codes, mappings[index + 1]);
    start += lengths[index + 1];
  });
  return {
    mark: first.mark,
    numbers,
    codes,
    texts,
    counts,
    provesMark: pieces.some((piece) => piece.provesMark),
    ambiguous: pieces.find((piece) => piece.ambiguous)?.ambiguous,
  };
}
