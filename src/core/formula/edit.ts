import { isRefusal } from '../base/refusal';
import { type Atom, columnAtom } from './atom';
import { parseFormula } from './parse';
import type { Scope } from './scope';
import { walk } from './syntax';
import {
  distinctTerms,
  expandFormula,
  isAlone,
  printRandom,
  printTerm,
  type RandomTerm,
  splitAtBar,
  type Term,
  termKey,
  type Terms,
} from './terms';
import { quoteName, tokenize } from './tokens';

/** A formula that lists its terms one by one. */
export function printFormula({ target, terms, offsets, intercept, absorbed, random = [] }: Terms): string {
  const parts = [...[...terms, ...offsets.map((offset) => [offset])].map(printTerm), ...random.map(printRandom)];
  const right = parts.length ? parts.join(' + ') + (intercept ? '' : ' - 1') : intercept ? '1' : '0';
  return `${printTerm([target])} ~ ${right}${printAbsorbed(absorbed)}`;
}

function printAbsorbed(absorbed: Term[] = []): string {
  return absorbed.length ? ` | ${absorbed.map(printTerm).join(' + ')}` : '';
}

/** Changes a formula's terms. A formula with `.` keeps it, since spelling out eighty columns would bury what the user wrote. */
export function editFormula(text: string, scope: Scope, edit: (terms: Terms) => Terms): string {
  const before = expandFormula(text, scope);
  const syntax = parseFormula(text);
  if (isRefusal(before) || isRefusal(syntax)) return text;
  const after = edit(before);
  if (![...walk(syntax.terms)].some(({ kind }) => kind === 'dot')) return printFormula(after);
  const partsOf = ({ terms, offsets }: Terms): Map<string, Term> =>
    new Map([...terms, ...offsets.map((offset) => [offset])].map((term) => [termKey(term), term]));
  const wanted = partsOf(after);
  const bar = printAbsorbed(after.absorbed);
  const pooledIn = ({ random = [] }: Terms): string => random.map((term) => ` + ${printRandom(term)}`).join('');
  const mended = (start: string): string[] => {
    const has = expandFormula(start + bar, scope);
    if (isRefusal(has) || has.target.key !== after.target.key) return [];
    if ((after.intercept && !has.intercept) || pooledIn(has) !== pooledIn(after)) return [];
    const present = partsOf(has);
    const changes = (sign: string, from: Map<string, Term>, other: Map<string, Term>): string =>
      [...from].map(([key, term]) => (other.has(key) ? '' : ` ${sign} ${printTerm(term)}`)).join('');
    const intercept = has.intercept && !after.intercept ? ' - 1' : '';
    return [start + changes('-', present, wanted) + changes('+', wanted, present) + intercept + bar];
  };
  const written = text.slice(0, splitAtBar(syntax.terms)[0].end);
  const bare = `${printTerm([after.target])} ~ .${pooledIn(after)}`;
  const asWritten = mended(written);
  const [shortest] = [...asWritten, ...(bare === written ? [] : mended(bare))].sort((a, b) => a.length - b.length);
  const had = partsOf(before);
  const isRemoval = asWritten.length > 0 && [...wanted.keys()].every((key) => had.has(key));
  if (isRemoval) return shortest;
  const listed = printFormula(after);
  return shortest && shortest.length < listed.length ? shortest : listed;
}

export function withoutTerms(terms: Terms, isRemoved: (term: Term) => boolean): Terms {
  return { ...terms, terms: terms.terms.filter((term) => !isRemoved(term)) };
}

/** Moves terms behind the bar. */
export function withAbsorbed(terms: Terms, moved: Term[]): Terms {
  const keys = new Set(moved.map(termKey));
  const absorbed = [...(terms.absorbed ?? []).filter((term) => !keys.has(termKey(term))), ...moved];
  return { ...withoutTerms(terms, (term) => keys.has(termKey(term))), intercept: true, absorbed };
}

/** The left side of a formula, which may be half typed, without its spaces. */
export function targetText(formula: string): string {
  const tokens = tokenize(formula);
  const tilde = tokens.findIndex(({ kind, text }) => kind === 'symbol' && text === '~');
  return tokens.slice(0, tilde).reduce((left, { text }) => left + text, '');
}

/** Puts other columns in the place of some, in the formula and in what its `.` stands for. */
export function replaceColumns(text: string, scope: Scope, replacements: Map<string, string[]>): string {
  const before = expandFormula(text, scope);
  if (isRefusal(before)) return text;
  const replace = (names: string[]): string[] => [...new Set(names.flatMap((name) => replacements.get(name) ?? name))];
  const choices = (atom: Atom): Atom[] =>
    (atom.expression.kind === 'column' && replacements.get(atom.label)?.map((name) => columnAtom(name))) || [atom];
  const cross = (made: Term[], atom: Atom): Term[] =>
    made.flatMap((start) => choices(atom).map((last) => [...start, last]));
  const isTouched = (term: Term): boolean => term.some(({ label }) => replacements.has(label));
  const expanded = before.terms.flatMap((term) => (isTouched(term) ? term.reduce(cross, [[]]) : [term]));
  const wanted = { ...before, terms: distinctTerms(expanded) };
  if (!tokenize(text).some((token) => token.text === '.')) return printFormula(wanted);
  const after = { ...scope, names: [...new Set([...scope.names, ...replace(scope.names)])], dot: replace(scope.dot) };
  return editFormula(`${printTerm([before.target])} ~ .`, after, () => wanted);
}

/** Pools the levels of a column, which then has no term of its own. */
export function withPooled(terms: Terms, name: string): Terms {
  const { random = [] } = terms;
  const isPooled = random.some(({ group, intercept }) => intercept && termKey(group) === quoteName(name));
  const rest = withoutTerms(terms, isAlone(name));
  return isPooled ? rest : { ...rest, random: [...random, { group: [columnAtom(name)], intercept: true, slopes: [] }] };
}

export function withRandom(terms: Terms, random: RandomTerm[]): Terms {
  const left = random.filter(({ intercept, slopes }) => intercept || slopes.length > 0);
  return { ...terms, random: left.length ? left : undefined };
}
