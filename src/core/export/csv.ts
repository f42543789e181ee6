import Papa from 'papaparse';

export type Cell = string | number | null;

/** What a spreadsheet would run. A sign before digits alone is a number. */
const runnable = /^(?![-+][\d.,]+(?:[eE][-+]?\d+)?$)[=+\-@\t\r]/;

/** Rows as CSV, with a final line break. Text that a spreadsheet would run gets a leading apostrophe; numbers do not. */
export function toCsv(rows: Cell[][]): string {
  if (rows.length === 0) return '';
  // Numbers need no quotes, and JSON spells them in half the time that looking for some takes.
  if (rows.every((cells) => cells.length > 1 && cells.every(isBare)))
    return `${JSON.stringify(rows)
      .slice(2, -2)
      .replaceAll('],[', '\n')
      .replace(/null|""/g, '')}\n`;
  return `${Papa.unparse(rows, { newline: '\n', escapeFormulae: runnable })}\n`;
}

function isBare(cell: Cell): boolean {
  return cell === null || cell === '' || Number.isFinite(cell);
}

/** Names, then those of the columns that are added to them, with a suffix where one is taken. */
export function namesBeside(taken: string[], added: string[]): string[] {
  const freed = added.map((name) => {
    let free = name;
    for (let suffix = 1; taken.includes(free); suffix++) free = `${name}_${suffix}`;
    return free;
  });
  return [...taken, ...freed];
}
