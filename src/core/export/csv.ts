import Papa from 'papaparse';

export type Cell = string | number | null;

/** What a spreadsheet would run. A sign before digits alone is a number. */
const runnable = /^(?![-+][\d.,]+(?:[eE][-+]?\d+)?$)[=+\-@\t\r]/;

/** Rows as CSV, with a final line break. Text that a spreadsheet would run gets a leading apostrophe; numbers do not. */
export function toCsv(rows: Cell[][]): string {
  return rows.length ? `${Papa.unparse(rows, { newline: '\n', escapeFormulae: runnable })}\n` : '';
}

/** Names for columns that are added to others, with a suffix where one is taken. */
export function namesBeside(taken: string[], names: string[]): string[] {
  return names.map((name) => {
    let free = name;
    for (let suffix = 1; taken.includes(free); suffix++) free = `${name}_${suffix}`;
    return free;
  });
}
