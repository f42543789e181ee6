import * as vscode from 'vscode';
import type { Outline } from '../../core/report/outline';

/** Where each column's name is in the document. A column with no cell in the header gets an empty range. */
export function headerCells(
  document: vscode.TextDocument | undefined,
  { headerLine, delimiter, columns, hasRowNames }: Outline,
): vscode.Range[] {
  const start = new vscode.Position(headerLine - 1, 0);
  const ranges = columns.map(() => new vscode.Range(start, start));
  if (!document) return ranges;
  // Quoted names may hold line breaks, so the header can run on for some lines.
  const text = document.getText(new vscode.Range(start, start.translate(Math.min(columns.length, 200) + 1)));
  const separator = `\\u{${delimiter.codePointAt(0)?.toString(16)}}`;
  const cell = new RegExp(`( *)((?:"(?:[^"]|"")*")?[^${separator}\\r\\n]*)${separator}?`, 'uy');
  const base = document.offsetAt(start);
  for (let column = hasRowNames ? 1 : 0; column < columns.length; column++) {
    const match = cell.exec(text);
    if (!match) break;
    const from = base + match.index + match[1].length;
    ranges[column] = new vscode.Range(document.positionAt(from), document.positionAt(from + match[2].trimEnd().length));
  }
  return ranges;
}
