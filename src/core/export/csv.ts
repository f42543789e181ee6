import Papa from 'papaparse';

export type Cell = string | number | null;

/** Rows as CSV, with a final line break. Text that a spreadsheet would run gets a leading apostrophe; numbers do not. */
export function toCsv(rows: Cell[][]): string {
  return rows.length ? `${Papa.unparse(rows, { newline: '\n', escapeFormulae: /^[=+\-@\t\r]/ })}\n` : '';
}
