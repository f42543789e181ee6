/** Lines that belong together. A false value stands for a line that this script does not need. */
export type Paragraph = (string | false | undefined)[];

const lineWidth = 100;
/** Control, format and private characters, and every space but the plain one. */
const invisible = /(?! )[\p{C}\p{Z}]/gu;
const shortEscapes: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export function pythonString(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replace(invisible, escapeOf)}"`;
}

/** Only ASCII, because R reads a script in the locale's encoding but an escape as Unicode in every locale. */
export function rString(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replace(/[^ -~]/gu, escapeOf)}"`;
}

export function comment(text: string): string {
  return `# ${text.replace(invisible, escapeOf)}`;
}

export function pythonList(items: (string | number)[]): string {
  return enclose(
    '[',
    items.map((item) => (typeof item === 'string' ? pythonString(item) : String(item))),
    ']',
    '    ',
  );
}

export function rVector(items: (string | number)[]): string {
  const literals = items.map((item) => (typeof item === 'string' ? rString(item) : String(item)));
  if (literals.length === 0) return 'character()';
  return literals.length === 1 ? literals[0] : enclose('c(', literals, ')', '  ');
}

/** A short list stays on its line; a long one fills indented lines. */
function enclose(open: string, items: string[], close: string, indent: string): string {
  if (items.join(', ').length <= 0.6 * lineWidth) return open + items.join(', ') + close;
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + item.length + 3 <= lineWidth) lines[lines.length - 1] += `, ${item}`;
    else lines.push(indent + item);
  }
  return `${open}\n${lines.join(',\n')}\n${close}`;
}

/** The arguments of a call, without those that are not needed. */
export function argumentsOf(...items: Paragraph): string {
  return items.filter(Boolean).join(', ');
}

/** Joins paragraphs with a blank line, or with two around those that start as `setApart` says. */
export function paragraphs(all: Paragraph[], setApart?: RegExp): string {
  const texts = all.map((lines) => lines.filter(Boolean).join('\n')).filter(Boolean);
  const isApart = (text = ''): boolean => !!setApart?.test(text);
  return texts.map((text, at) => (isApart(text) || isApart(texts[at + 1]) ? `${text}\n\n` : `${text}\n`)).join('\n');
}

function escapeOf(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const hex = code.toString(16);
  return shortEscapes[character] ?? (code > 0xffff ? `\\U${hex.padStart(8, '0')}` : `\\u${hex.padStart(4, '0')}`);
}

/** A regular expression, raw where that is possible, since its backslashes are then easier to read. */
export function pythonPattern(pattern: string): string {
  return pattern.includes('\\') && /^[ !#-~]*(?<!\\)$/.test(pattern) ? `r"${pattern}"` : pythonString(pattern);
}
