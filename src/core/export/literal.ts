import type { Language, Literal } from '../design/transforms/spelling';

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

export function pythonList(items: Literal[]): string {
  return enclose('[', items.map(pythonLiteral), ']', '    ');
}

function pythonLiteral(item: Literal): string {
  if (typeof item === 'boolean') return item ? 'True' : 'False';
  return typeof item === 'string'
    ? pythonString(item)
    : String(item).replace('Infinity', 'np.inf').replace('NaN', 'np.nan');
}

function rLiteral(item: Literal): string {
  if (typeof item === 'boolean') return item ? 'TRUE' : 'FALSE';
  return typeof item === 'string' ? rString(item) : String(item).replace('Infinity', 'Inf').replace('NaN', 'NA_real_');
}

export function literalIn(language: Language, item: Literal): string {
  return language === 'r' ? rLiteral(item) : pythonLiteral(item);
}

export function listIn(language: Language, items: Literal[]): string {
  return language === 'r' ? rVector(items) : pythonList(items);
}

const rKeywords = /^(if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_[a-z]+_)$/;

/** A column's name in an R formula. Backticks take no Unicode escapes, so what is invisible is given as its bytes. */
export function rName(name: string): string {
  if (/^[A-Za-z][\w.]*$/.test(name) && !rKeywords.test(name)) return name;
  const bytes = (character: string): string => encodeURIComponent(character).replaceAll('%', '\\x');
  return `\`${name.replace(/[`\\]/g, '\\$&').replace(invisible, bytes)}\``;
}

export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  return isTaken(wanted) ? freeName(`${wanted}_`, isTaken) : wanted;
}

export function indent(code: string, spaces: number): string {
  return code.replace(/^(?=.)/gm, ' '.repeat(spaces));
}

/** Items that are joined by an operator, in lines that end with it. */
export function fillLines(items: string[], operator: string): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + item.length + 10 <= lineWidth)
      lines[lines.length - 1] += ` ${operator} ${item}`;
    else lines.push(item);
  }
  return lines.map((line, at) => (at < lines.length - 1 ? `${line} ${operator}` : line));
}

/** A call on one line if it fits, and otherwise with a line for each argument. */
export function callOf(start: string, items: Paragraph, spaces: number): string {
  const line = `${start}(${argumentsOf(...items)})`;
  if (line.length <= lineWidth && !line.includes('\n')) return line;
  return `${start}(\n${indent(items.filter(Boolean).join(',\n'), spaces)}\n)`;
}

export function rVector(items: Literal[]): string {
  const literals = items.map(rLiteral);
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
