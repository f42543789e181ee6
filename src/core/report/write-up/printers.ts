import { printable } from '../../base/wording';
import type { Part, WriteUp } from './document';

// The three ways to print a write-up. In each, text from the file stays text.

export function toTerminal(writeUp: WriteUp): string[] {
  const print = (part: Part): string[] => {
    if ('rows' in part) return alignColumns(part.rows, part.textColumns);
    if ('items' in part)
      return part.items.flatMap(({ text, details }) => [text, ...details.map((line) => `  ${line}`)]);
    if ('lines' in part) return part.lines;
    if ('code' in part) return [part.code];
    return ['heading' in part ? part.heading : part.title];
  };
  const leadsOn = (part: Part): boolean => 'heading' in part || 'code' in part;
  return writeUp.flatMap((part, at) => (at === 0 || leadsOn(writeUp[at - 1]) ? print(part) : ['', ...print(part)]));
}

/** Aligns cells in columns: the first `textColumns` to the left, the others to the right. */
function alignColumns(rows: string[][], textColumns = 1): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, column) => cells.reduce((most, row) => Math.max(most, row[column].length), 0));
  const pad = (cell: string, at: number): string => cell[at < textColumns ? 'padEnd' : 'padStart'](widths[at]);
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}

export function toMarkdown(writeUp: WriteUp): string {
  const print = (part: Part): string => {
    if ('heading' in part) return `### ${inMarkdown(part.heading)}`;
    if ('lines' in part) return part.lines.map(asLine).join('\n\n');
    if ('items' in part)
      return part.items.map(({ text, details }) => `- ${[text, ...details].map(asLine).join('\n  ')}`).join('\n');
    if ('svg' in part) return asLine(part.title);
    if ('code' in part) {
      const fence = '`'.repeat(Math.max(3, ...(part.code.match(/`+/g) ?? []).map(({ length }) => length + 1)));
      return `${fence}\n${printable(part.code)}\n${fence}`;
    }
    const [headings, ...rows] = part.rows.map((cells) => cells.map(inMarkdown));
    const sides = headings.map((_, column) => (column < (part.textColumns ?? 1) ? ':---' : '---:'));
    return [headings, sides, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  };
  return `${writeUp.map(print).join('\n\n')}\n`;
}

/** What could start emphasis, code, a link, a tag, an entity, mathematics or a new cell. */
const markup =
  /[\\`|$]|[*~](?=\S)|(?<=\S)[*~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|\](?=[([:])|\[(?=[\^[])|<(?=[\p{L}/!?])|&(?=#?\w+;)|:(?=\/\/)|(?<=www)\./giu;

function inMarkdown(text: string): string {
  return printable(text).replace(markup, '\\$&');
}

function asLine(text: string): string {
  return inMarkdown(text.trim()).replace(/^[#>+=-]|^\*|(?<=^\d+)[.)](?= )/, '\\$&');
}

const style = `body { max-width: 60em; margin: 2em auto; padding: 0 1em; font: 15px/1.5 system-ui, sans-serif; color: #222 }
table { border-collapse: collapse; margin: 1em 0 } th, td { padding: 2px 10px; border-bottom: 1px solid #ddd; text-align: right }
.text { text-align: left; white-space: pre-wrap } pre { padding: 8px; background: #f4f4f4; white-space: pre-wrap } img { max-width: 100% }`;

/** One file that needs no other, and can run nothing. */
export function toHtml(writeUp: WriteUp, title: string): string {
  const tag = (name: string, text: string, attributes = ''): string =>
    `<${name}${attributes}>${inHtml(text)}</${name}>`;
  const print = (part: Part): string => {
    if ('heading' in part) return tag('h2', part.heading);
    if ('lines' in part) return part.lines.map((line) => tag('p', line)).join('\n');
    if ('code' in part) return tag('pre', part.code);
    if ('items' in part)
      return `<ul>${part.items.map(({ text, details }) => `<li>${[text, ...details].map(inHtml).join('<br>')}</li>`).join('\n')}</ul>`;
    if ('svg' in part)
      return `<img alt="${inHtml(part.title)}" src="data:image/svg+xml,${encodeURIComponent(part.svg.replace(/\p{Cs}/gu, '\ufffd'))}">`;
    const kindOf = (column: number): string => (column < (part.textColumns ?? 1) ? ' class="text"' : '');
    const rows = part.rows.map((cells, row) => cells.map((cell, at) => tag(row ? 'td' : 'th', cell, kindOf(at))));
    return `<table>${rows.map((cells) => `<tr>${cells.join('')}</tr>`).join('\n')}</table>`;
  };
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
${tag('title', title)}
<style>${style}</style>
${tag('h1', title)}
${writeUp.map(print).join('\n')}
</html>
`;
}

function inHtml(text: string): string {
  return printable(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
