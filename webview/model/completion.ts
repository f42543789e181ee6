import { quoteName } from '../../src/core/formula/tokens';

export interface Completions {
  /** The part of the formula that a choice replaces. */
  start: number;
  end: number;
  choices: string[];
}

/** The columns and functions that the name being typed before the caret could become. */
export function complete(
  formula: string,
  caret: number,
  names: string[],
  functionNames: string[],
  isAskedFor: boolean,
): Completions {
  const before = formula.slice(0, caret);
  const isQuoted = before.split('`').length % 2 === 0;
  const written =
    (isQuoted ? /`[^`]*$/.exec(before)?.[0] : spacedStart(before, names)) ??
    /[\p{L}\p{N}_.]*$/u.exec(before)?.[0] ??
    '';
  const rest = (isQuoted ? /^[^`+~]*`/ : /^[\p{L}\p{N}_.]*/u).exec(formula.slice(caret))?.[0] ?? '';
  const typed = written.replace('`', '').toLowerCase();
  const rank = (name: string): number => name.toLowerCase().indexOf(typed);
  const columns = names
    .filter((name) => rank(name) === 0)
    .concat(names.filter((name) => rank(name) > 0))
    .map(quoteName);
  const functions =
    isQuoted || typed.length < 2 ? [] : functionNames.filter((name) => rank(name) === 0).map((name) => `${name}(`);
  const isWanted = isAskedFor || isQuoted || /^[\p{L}_]/u.test(typed);
  const choices =
    isWanted && !(columns.includes(written + rest) && !isAskedFor) ? [...columns, ...functions].slice(0, 8) : [];
  return { start: caret - written.length, end: caret + rest.length, choices };
}

/** The longest end of the text that starts a name and has a space in it, as when `Body Mass` is typed without backticks. */
function spacedStart(before: string, names: string[]): string | undefined {
  const spaced = names.filter((name) => name.includes(' ')).map((name) => name.toLowerCase());
  const recent = before.slice(-100);
  return [...recent.matchAll(/(?<![\p{L}\p{N}_.`])[\p{L}\p{N}_]/gu)]
    .map(({ index }) => recent.slice(index))
    .find((end) => end.includes(' ') && spaced.some((name) => name.startsWith(end.toLowerCase())));
}
