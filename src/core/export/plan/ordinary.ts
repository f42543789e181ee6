import { cleanCell } from '../../table/split/rows';
import type { Table } from '../../table/table';

/**
 * Whether every CSV reader finds the table's rows in this text, and the table's own texts in these columns: a header on
 * the first line, the same number of cells in each row, quotes only around whole cells, and nothing to trim.
 */
export function isOrdinary(text: string, { layout, rowCount }: Table, positions: number[]): boolean {
  const { delimiter, names } = layout;
  if (!/^[,;|\t]$/.test(delimiter) || !layout.hasHeader || layout.dataLine !== 1) return false;
  if (layout.renamed.length > 0 || text.includes('\0')) return false;
  const cell = new RegExp(
    `(?:"([^"]*(?:""[^"]*)*)"|([^"\\r\\n${delimiter}]*))(?:([${delimiter}])|(?:\\r?\\n)+|$)`,
    'y',
  );
  const used = new Set(positions);
  let row = -1;
  for (; cell.lastIndex < text.length; row++) {
    let isEmpty = true;
    for (let position = 0; position < names.length; position++) {
      const found = cell.exec(text);
      if (!found || (found[3] === undefined) !== (position === names.length - 1)) return false;
      const written = found[1]?.replaceAll('""', '"') ?? found[2];
      isEmpty &&= written.trim() === '';
      if (!used.has(position)) continue;
      if (row < 0 ? written !== names[position] : !isVerbatim(written)) return false;
    }
    if (isEmpty) return false;
  }
  return row === rowCount;
}

function isVerbatim(cell: string): boolean {
  return /^[!-~]*$/.test(cell) || (cleanCell(cell) === cell && !cell.includes('\r'));
}
