import * as vscode from 'vscode';
import type { DataFiles } from '../files/data-files';
import { inert } from '../inert';
import { headerCells } from './header-cells';

export function headerHover(files: DataFiles): vscode.HoverProvider {
  return {
    provideHover(document, position) {
      const outline = files.find(document.uri)?.outline;
      if (!outline) return undefined;
      const cells = headerCells(outline);
      const column = cells.findIndex((cell) => !cell.isEmpty && cell.contains(position));
      if (column < 0) return undefined;
      const { name, facts } = outline.columns[column];
      // Nothing in a code block takes effect, and no line can close it, since each starts with a label.
      const text = [`Column: ${name}`, ...facts].map(inert).join('\n');
      return new vscode.Hover(new vscode.MarkdownString().appendCodeblock(text, 'plaintext'), cells[column]);
    },
  };
}
