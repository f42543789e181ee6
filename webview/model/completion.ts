import { plural } from '../../src/core/base/wording';
import type { Signature } from '../../src/core/formula/scope';
import { quoteName, quoteText, tokenize } from '../../src/core/formula/tokens';
import type { ColumnReport } from '../../src/core/report/report';

export interface Completion {
  text: string;
  /** A line on what it is. */
  detail?: string;
}

export interface Completions {
  /** The part of the text that a choice replaces. */
  start: number;
  end: number;
  choices: Completion[];
}

export interface Vocabulary {
  columns: ColumnReport[];
  functions: Signature[];
}

const mostChoices = 8;

/** What the name or the level that is being typed before the caret could become. */
export function complete(text: string, caret: number, vocabulary: Vocabulary, isAskedFor: boolean): Completions {
  return completeLevel(text, caret, vocabulary.columns) ?? completeName(text, caret, vocabulary, isAskedFor);
}

function completeName(
  text: string,
  caret: number,
  { columns, functions }: Vocabulary,
  isAskedFor: boolean,
): Completions {
  const names = columns.map(({ name }) => name);
  const before = text.slice(0, caret);
  const isQuoted = before.split('`').length % 2 === 0;
  const written =
    (isQuoted ? /`[^`]*$/.exec(before)?.[0] : spacedStart(before, names)) ??
    /[\p{L}\p{N}_.]*$/u.exec(before)?.[0] ??
    '';
  const rest = (isQuoted ? /^[^`+~]*`/ : /^[\p{L}\p{N}_.]*/u).exec(text.slice(caret))?.[0] ?? '';
  const typed = written.replace('`', '').toLowerCase();
  const own = matching(columns, typed).map(({ name }) => ({ text: quoteName(name) }));
  const calls = functions
    .filter(({ name }) => !isQuoted && (isAskedFor || typed.length > 1) && name.toLowerCase().startsWith(typed))
    .map(({ name, summary }) => ({ text: `${name}(`, detail: summary }));
  const isWhole = own.some((choice) => choice.text === written + rest) || ['and', 'or', 'not', 'in'].includes(typed);
  const isWanted = isAskedFor || (!isWhole && (isQuoted || /^[\p{L}_]/u.test(typed)));
  // Asked for, the list scrolls, and has every function.
  const choices = isAskedFor ? [...own.slice(0, 50), ...calls] : [...own, ...calls].slice(0, mostChoices);
  return { start: caret - written.length, end: caret + rest.length, choices: isWanted ? choices : [] };
}

/** After `city ==`, or in the list after `city %in%`: that column's levels. */
function completeLevel(text: string, caret: number, columns: ColumnReport[]): Completions | undefined {
  const tokens = tokenize(text.slice(0, caret)).slice(0, -1);
  const opening = tokens.findIndex(({ kind, text: sign }) => kind === 'unknown' && `'"`.includes(sign));
  const last = tokens.at(-1);
  const from = opening >= 0 ? opening : tokens.length - Number(last?.kind === 'name' && last.end === caret);
  const earlier = tokens.slice(0, from);
  const at = earlier.findLastIndex(({ kind, text: sign }) => kind !== 'text' && !['c', '(', '[', ','].includes(sign));
  const operator = earlier[at]?.text;
  const isOpen = ['==', '!='].includes(operator)
    ? at === from - 1
    : ['%in%', 'in'].includes(operator) && '([,'.includes(earlier[from - 1].text);
  const name = earlier[at - (earlier[at - 1]?.text === 'not' ? 2 : 1)]?.text;
  const levels = isOpen ? columns.find((column) => column.name === name)?.levels : undefined;
  if (!levels) return opening < 0 ? undefined : { start: caret, end: caret, choices: [] };
  const start = tokens.at(from)?.start ?? caret;
  const typed = text.slice(start + Number(opening >= 0), caret).toLowerCase();
  const rest = opening < 0 ? '' : (new RegExp(`^[^'"&|,)]*${text[start]}`).exec(text.slice(caret))?.[0] ?? '');
  const choices = matching(levels, typed)
    .slice(0, mostChoices)
    .map(({ name: level, count }) => ({ text: quoteText(level), detail: plural(count, 'row') }));
  return { start, end: caret + rest.length, choices };
}

/** Those that start with the text, then those that have it further on. */
function matching<Item extends { name: string }>(items: Item[], typed: string): Item[] {
  const place = ({ name }: Item): number => name.toLowerCase().indexOf(typed);
  return [...items.filter((item) => place(item) === 0), ...items.filter((item) => place(item) > 0)];
}

/** The longest end of the text that starts a name and has a space in it, as when `Body Mass` is typed without backticks. */
function spacedStart(before: string, names: string[]): string | undefined {
  const spaced = names.filter((name) => name.includes(' ')).map((name) => name.toLowerCase());
  const recent = before.slice(-100);
  return [...recent.matchAll(/(?<![\p{L}\p{N}_.`])[\p{L}\p{N}_]/gu)]
    .map(({ index }) => recent.slice(index))
    .find((end) => end.includes(' ') && spaced.some((name) => name.startsWith(end.toLowerCase())));
}
