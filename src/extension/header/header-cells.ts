import * as vscode from 'vscode';
import type { Outline } from '../../core/report/outline';

/** Where each column's name is. A column with no cell in the header gets an empty range at its start. */
export function headerCells({ headerLine, columns }: Outline): vscode.Range[] {
  return columns.map(({ place = [headerLine - 1, 0, headerLine - 1, 0] }) => new vscode.Range(...place));
}
