import { allocateCodes, recodeInto } from '../linalg/codes';
import { limits } from '../model/limits';
import { refuse, type Refusal } from '../model/notice';
import { formatCount, linesOf, plural } from '../model/wording';
import type { RawColumn } from './column-builder';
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
export function mergeParts(layout: Layout, parts: Part[]): RawTable | Refusal {
  const width = layout.names.length;
  const rowCount = parts.reduce((sum, part) => sum + part.lines.length, 0);
  if (exceedsSize(rowCount, width)) {
    return refuse(
      'too-many-rows',
      `The file is past the limit of ${formatCount(limits.rows)} rows or ${formatCount(limits.cells)} cells. Take a sample of its rows, or keep fewer columns.`,
    );
  }
  const lines = new Uint32Array(rowCount);
  const ragged: LineTally = { count: 0, lines: [], breaks: 0 };
  let [firstLine, row] = [0, 0];
  for (const part of parts) {
    if (part.fault) return refuseSplit({ ...part.fault, line: firstLine + part.fault.line });
    for (let index = 0; index < part.lines.length; index++) lines[row++] = firstLine + part.lines[index];
    ragged.count += part.ragged.count;
    ragged.breaks += part.ragged.breaks;
    ragged.lines = [...ragged.lines, ...part.ragged.lines.map((line) => firstLine + line)].slice(0, linesShown);
    firstLine += part.lineCount;
  }
  if (rowCount === 0 && ragged.count > 0) {
    const shown = ragged.lines.map((line) => line + 1);
    return refuse(
      'no-rows',
      `No rows have the ${plural(width, 'cell')} of the header (${linesOf(shown, ragged.count)}). Check the delimiter (--delimiter) and the header's line (--skip).`,
      { line: shown[0] },
    );
  }
  if (rowCount === 0)
    return refuse('no-rows', `The file has a header on line ${layout.headerLine + 1} but no rows. Add rows under it.`, {
      line: layout.headerLine + 1,
    });
  const lengths = parts.map((part) => part.lines.length);
  const columns = layout.names.map((_, index) =>
    mergeColumns(
      parts.map((part) => part.columns[index]),
      lengths,
      rowCount,
    ),
  );
  return { layout, columns, lines, ragged };
}

function mergeColumns(pieces: RawColumn[], lengths: number[], rowCount: number): RawColumn {
  if (pieces.length === 1) return pieces[0];
  const merged: RawColumn = {
    mark: pieces[0].mark,
    texts: [''],
    counts: [0],
    provesMark: pieces.some((piece) => piece.provesMark),
    ambiguous: pieces.find((piece) => piece.ambiguous)?.ambiguous,
  };
  const dictionary = new Map<string, number>();
  const mappings = pieces.map(({ texts, counts }) =>
    Uint32Array.from(texts, (text, index) => {
      let code = index === 0 ? 0 : dictionary.get(text);
      if (code === undefined) dictionary.set(text, (code = merged.texts.push(text) - 1));
      merged.counts[code] = (merged.counts[code] ?? 0) + counts[index];
      return code;
    }),
  );
  if (merged.mark) merged.numbers = new Float64Array(rowCount);
  if (merged.texts.length > 1) merged.codes = allocateCodes(rowCount, merged.texts.length);
  let start = 0;
  pieces.forEach(({ numbers, codes }, index) => {
    if (numbers) merged.numbers?.set(numbers, start);
    if (codes && merged.codes) recodeInto(merged.codes.subarray(start), codes, mappings[index]);
    start += lengths[index];
  });
  return merged;
}
