import { listOf } from '../base/wording';
import type { Design } from '../design/design';
import { findGaps } from '../design/gaps';
import { gather } from '../linalg/codes';
import { countBelow } from '../linalg/vector';
import type { LeftOutRows } from '../report/findings';
import { unreadRows, whyUnread } from '../table/table';

/** The rows that a model does not use, in the order of the file, each with its reasons. */
export function leftOutRows(
  { store: { table }, rowSet, unrestricted }: Design,
  start: number,
  count: number,
): LeftOutRows {
  const gaps = findGaps(table, rowSet, unrestricted);
  const rows = rowSet.leftOut(table.rowCount);
  const unread = unreadRows(table).flatMap(({ lines }) => lines);
  const lines = new Uint32Array(rows.length + unread.length);
  lines.set(gather(table.lines, rows));
  lines.set(unread, rows.length);
  const reasonFor = (line: number): string => {
    const row = countBelow(table.lines, line);
    if (table.lines[row] !== line) return whyUnread(table, line);
    return listOf(
      gaps.filter((gap) => gap.rows[countBelow(gap.rows, row)] === row).map(({ reason }) => reason),
      3,
    );
  };
  const shown = lines.sort().subarray(start, start + count);
  return {
    total: lines.length,
    start,
    rows: Array.from(shown, (line) => ({ line: line + 1, reason: reasonFor(line) })),
  };
}
