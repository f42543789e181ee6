import type { Checkpoint } from '../../base/checkpoint';
import { limits } from '../../base/limits';
import { type Refusal, refuse } from '../../base/refusal';
import type { RefusalCode } from '../../base/refusal-codes';
import { formatCount, linesOf, plural } from '../../base/wording';
import { codesKind, gather, indicesWhere, recodeInto, withRoom } from '../../linalg/codes';
import { concatenate } from '../../linalg/vector';
import { mostZeroPadded, type RawColumn } from './column-builder';
import type { Dictionary } from './dictionary';
import type { Layout } from './layout';
import { exceedsSize, linesShown, plainPlaces, type RowPlaces, type TablePart } from './part-reader';
import { refuseSplit, type WrittenRow } from './rows';

/** A whole file as columns, before their types are known. */
export interface RawTable extends RowPlaces {
  layout: Layout;
  columns: RawColumn[];
}

/** Joins the parts of a file, in order. The result does not depend on where the file was split. */
export function mergeParts(layout: Layout, all: TablePart[], checkpoint: Checkpoint): RawTable | Refusal {
  const parts = all.slice(0, all.findIndex(({ secondTable }) => secondTable !== undefined) + 1 || all.length);
  const width = layout.names.length;
  const rowCount = parts.reduce((sum, part) => sum + part.lines.length, 0);
  if (exceedsSize(rowCount, width)) return refuseTooManyRows(width);
  const room = { needed: rowCount, capacity: rowCount };
  const { lines, ragged, padded } = plainPlaces(withRoom<Uint32Array>(Uint32Array, parts[0].lines, room));
  let firstLine = 0;
  let row = 0;
  let secondTable: number | undefined;
  for (const part of parts) {
    if (part.fault) return refuseSplit({ ...part.fault, line: firstLine + part.fault.line });
    if (part !== parts[0]) shiftInto(lines.subarray(row), part.lines, firstLine);
    row += part.lines.length;
    const inFile = (own: number[]): number[] => own.map((line) => firstLine + line);
    ragged.lines = ragged.lines.concat(inFile(part.ragged.lines));
    ragged.innerLines = ragged.innerLines.concat(inFile(part.ragged.innerLines));
    padded.count += part.padded.count;
    padded.lines = [...padded.lines, ...inFile(part.padded.lines)].slice(0, linesShown);
    secondTable = part.secondTable && firstLine + part.secondTable;
    firstLine += part.lineCount;
  }
  if (rowCount === 0) return refuseNoRows(layout, ragged.lines);
  const lengths = parts.map((part) => part.lines.length);
  const columns = layout.names.map((_, index) => {
    checkpoint('Reading', 1);
    const pieces = parts.map((part) => part.columns[index]);
    return mergeColumns(pieces, parts[0].dictionaries[index], lengths, rowCount);
  });
  // What stands between the two tables is the second one's title.
  if (secondTable) ragged.lines = ragged.lines.filter((line) => line < lines[rowCount - 1]);
  return { layout, columns, lines, ragged, padded, secondTable };
}

function refuseNoRows({ names, headerLine }: Layout, ragged: number[]): Refusal {
  const line = headerLine + 1;
  if (ragged.length === 0)
    return refuse('no-rows', `The file has a header on line ${line} but no rows. Add rows under it.`, { line });
  const shown = ragged.slice(0, linesShown).map((own) => own + 1);
  const message = `No rows have the ${plural(names.length, 'cell')} of the header (${linesOf(shown, ragged.length)}). Check the delimiter and the header's line.`;
  return refuse('no-rows', message, { line: shown[0], settings: ['delimiter', 'skip'] });
}

function shiftInto(target: Uint32Array, lines: Uint32Array, firstLine: number): void {
  for (let row = 0; row < lines.length; row++) target[row] = firstLine + lines[row];
}

/** The first piece stays where it is, with its codes and their dictionary, and the others are added to it. */
function mergeColumns(pieces: RawColumn[], dictionary: Dictionary, lengths: number[], rowCount: number): RawColumn {
  const [first, ...others] = pieces;
  if (others.length === 0) return first;
  const { texts, counts } = first;
  const mappings = others.map((piece) =>
    new Uint32Array(piece.texts.length).map((_, own) => {
      const code = own === 0 ? 0 : dictionary.codeOf(piece.texts[own]);
      counts[code] = (counts[code] ?? 0) + piece.counts[own];
      return code;
    }),
  );
  const room = { needed: rowCount, capacity: rowCount };
  const numbers = first.mark ? withRoom(Float64Array, first.numbers, room) : undefined;
  const codes = texts.length > 1 ? withRoom(codesKind(texts.length), first.codes, room) : undefined;
  let start = lengths[0];
  others.forEach((piece, index) => {
    if (piece.numbers) numbers?.set(piece.numbers, start);
    if (piece.codes && codes) recodeInto(codes.subarray(start), piece.codes, mappings[index]);
    start += lengths[index + 1];
  });
  const fingerprints = pieces.flatMap((piece) => piece.fingerprints ?? []);
  return {
    mark: first.mark,
    numbers,
    codes,
    texts,
    counts,
    provesMark: pieces.some((piece) => piece.provesMark),
    ambiguous: pieces.find((piece) => piece.ambiguous)?.ambiguous,
    zeroPadded: mergeCounts(pieces.map((piece) => piece.zeroPadded)),
    fingerprints: fingerprints.length ? concatenate(fingerprints) : undefined,
  };
}

function mergeCounts(pieces: RawColumn['zeroPadded'][]): RawColumn['zeroPadded'] {
  const merged = new Map<string, number>();
  for (const piece of pieces) {
    if (!piece) return undefined;
    for (const [text, count] of piece) merged.set(text, (merged.get(text) ?? 0) + count);
  }
  return merged.size > mostZeroPadded ? undefined : merged;
}

/** The same without some rows, which are in order. */
export function withoutRows(raw: RawTable, rows: number[]): RawTable {
  const isGone = new Set(rows);
  const kept = indicesWhere(raw.lines.length, (row) => !isGone.has(row));
  const columns = raw.columns.map((column): RawColumn => {
    const { numbers, codes, texts } = column;
    const counts = [...column.counts];
    for (const row of rows) counts[codes?.[row] ?? 0]--;
    return {
      ...column,
      counts,
      // A text that no row has any more becomes the empty one, which is no level.
      texts: texts.map((text, code) => (counts[code] > 0 ? text : '')),
      numbers: numbers && gather(numbers, kept),
      codes: codes && gather(codes, kept),
    };
  });
  return { ...raw, columns, lines: gather(raw.lines, kept) };
}

export function refuseTooManyRows(width = 1): Refusal {
  const limit = `${formatCount(limits.rows)} rows or ${formatCount(limits.cells)} cells`;
  return refusePastLimit('too-many-rows', limit, width);
}

/** Every refusal of a file for its size names the same way on. */
export function refusePastLimit(code: RefusalCode, limit: string, width = 1): Refusal {
  const rows = 10 ** Math.floor(Math.log10(Math.min(1e6, limits.cells / 10 / width)));
  const message = `The file is past the limit of ${limit}. Fit its first rows, then export the model: to PySpark, which fits it on all rows, or to SQL, which scores them.`;
  return refuse(code, message, {
    fixes: [{ title: `Read the first ${formatCount(rows)} rows`, patch: { read: { rows } } }],
  });
}

/** The cells of its rows, in batches. */
export function* rawRows(raw: RawTable): Generator<WrittenRow[]> {
  for (let start = 0; start < raw.lines.length; start += 1000)
    yield Array.from(raw.lines.subarray(start, start + 1000), (_, at) => rawRow(raw, start + at));
}

export function rawRow({ columns, lines }: RawTable, row: number): WrittenRow {
  const cells = columns.map(({ codes, texts, numbers }) => (codes?.[row] ? texts[codes[row]] : String(numbers?.[row])));
  return { line: lines[row], cells };
}
