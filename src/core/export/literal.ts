import type { Language, Literal } from '../design/transforms/spelling';

/** Lines that belong together. A false value stands for lines that this script does not need. */
export type Paragraph = string | false | undefined | Paragraph[];

const lineWidth = 100;
/** Control, format and private characters, and every space but the plain one. */
const invisible = /(?! )[\p{C}\p{Z}]/gu;
const shortEscapes: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const words: Record<Language, Record<string, string>> = {
  r: { true: 'TRUE', false: 'FALSE', Infinity: 'Inf', NaN: 'NA_real_' },
  python: { true: 'True', false: 'False', Infinity: 'np.inf', NaN: 'np.nan' },
};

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
  const literals = items.map((item) => literalIn('python', item));
  return enclose('[', literals, ']', 4);
}

export function literalIn(language: Language, item: Literal): string {
  if (typeof item === 'string') return language === 'r' ? rString(item) : pythonString(item);
  return String(item).replace(/true|false|Infinity|NaN/, (word) => words[language][word]);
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

export function indent(code: Paragraph, spaces: number): string {
  return needed(code)
    .join('\n')
    .replace(/^(?=.)/gm, ' '.repeat(spaces));
}

function needed(lines: Paragraph): string[] {
  if (!lines) return [];
  return Array.isArray(lines) ? lines.flatMap(needed) : [lines];
}

/** Items that are joined by an operator, in lines that end with it. */
export function fillLines(items: string[], operator: string): string[] {
  const lines = filled(items, ` ${operator} `, lineWidth - 10);
  return lines.map((line, at) => (at < lines.length - 1 ? `${line} ${operator}` : line));
}

function filled(items: string[], separator: string, room: number): string[] {
  const lines = items.slice(0, 1);
  for (const item of items.slice(1))
    if (lines[lines.length - 1].length + item.length <= room) lines[lines.length - 1] += separator + item;
    else lines.push(item);
  return lines;
}

/** A call on one line if it fits, and otherwise with a line for each argument. */
export function callOf(start: string, items: Paragraph, spaces: number): string {
  const line = `${start}(${argumentsOf(items)})`;
  if (line.length <= lineWidth && !line.includes('\n')) return line;
  return `${start}(\n${indent(needed(items).join(',\n'), spaces)}\n)`;
}

export function rVector(items: Literal[]): string {
  const literals = items.map((item) => literalIn('r', item));
  if (literals.length === 0) return 'character()';
  return literals.length === 1 ? literals[0] : enclose('c(', literals, ')', 2);
}

/** Positions that are counted from 0, as R counts them. An index of 0 selects nothing. */
export function rPositions(positions: number[]): string {
  return positions.length > 0 ? rVector(positions.map((position) => position + 1)) : '0';
}

/** A short list stays on its line; a long one fills indented lines. */
function enclose(open: string, items: string[], close: string, spaces: number): string {
  if (items.join(', ').length <= 0.6 * lineWidth) return open + items.join(', ') + close;
  return `${open}\n${indent(filled(items, ', ', lineWidth - 3 - spaces).join(',\n'), spaces)}\n${close}`;
}

/** The arguments of a call, without those that are not needed. */
export function argumentsOf(...items: Paragraph[]): string {
  return needed(items).join(', ');
}

/** Joins paragraphs with a blank line, or with two around those that start as `setApart` says. */
export function paragraphs(all: Paragraph[], setApart?: RegExp): string {
  const texts = all.map((lines) => needed(lines).join('\n')).filter(Boolean);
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

export const pythonStrings = /"(?:[^"\\\n]|\\.)*"/g;

/** What Python code calls, without the texts that may look like calls. */
export function withoutStrings(code: Paragraph[]): string {
  return paragraphs(code).replace(pythonStrings, '');
}
