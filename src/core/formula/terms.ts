import { limits } from '../base/limits';
import { isRefusal, type Refusal } from '../base/refusal';
import { formatCount } from '../base/wording';
import { type Atom, columnAtom, distinctAtoms, keyOf, toAtom } from './atom';
import { catchFault, fail, failSyntax } from './fault';
import { parseFormula } from './parse';
import { matchNames, type Scope } from './scope';
import {
  type ChainExpression,
  childrenOf,
  type Expression,
  grouped,
  isComparator,
  type Operator,
  print,
  ungrouped,
} from './syntax';
import { quoteName } from './tokens';

/** A product of atoms. */
export type Term = Atom[];

export interface Terms {
  target: Atom;
  intercept: boolean;
  /** By degree, then as written. */
  terms: Term[];
  offsets: Atom[];
  /** The terms after the bar: categories whose levels are fitted but not reported. */
  absorbed?: Term[];
  /** The terms in brackets with a bar: categories whose levels are pooled. */
  random?: RandomTerm[];
}

/** What varies from level to level of a group, with any correlations. */
export interface RandomTerm {
  group: Term;
  intercept: boolean;
  slopes: Term[];
}

/** Parses a formula, matches its names with the file's, and multiplies it out into terms. */
export function expandFormula(text: string, scope: Scope): Terms | Refusal {
  const formula = parseFormula(text);
  if (isRefusal(formula)) return formula;
  return catchFault(() => {
    for (const side of [formula.target, formula.terms]) matchNames(side, text, scope);
    const target = toAtom(formula.target);
    if (target.sources.length === 0 || isOffset(target))
      failSyntax('The target must be made from a column.', formula.target);
    const [all, after] = splitAtBar(formula.terms);
    const [before, random] = splitOffRandom(all, text);
    const absorbed = after && absorbedTerms(after);
    const groups = [...(absorbed ?? []), ...(random?.map(({ group }) => group) ?? [])];
    const taken = [target, ...groups.flat()].flatMap(({ sources }) => sources);
    const dot = scope.dot.filter((name) => !taken.includes(name));
    checkTopLevel(before);
    const { terms, intercept = true } = expand(before, dot);
    const found = [...terms.values()];
    const mixed = found.find((term) => term.length > 1 && term.some(isOffset))?.find(isOffset);
    if (mixed) failSyntax('An offset cannot be part of an interaction. Add it with +.', mixed.expression);
    const ordinary = found.filter(([atom]) => !isOffset(atom)).sort((a, b) => a.length - b.length);
    const offsets = found.map(([atom]) => atom).filter(isOffset);
    // Absorbed levels span the intercept, so the other terms are coded as beside one.
    const hasIntercept = intercept || !!absorbed;
    const barred = { ...(absorbed && { absorbed }), ...(random && { random }) };
    return { target, intercept: hasIntercept, terms: ordinary, offsets, ...barred };
  });
}

/** The terms before a bar, and those after it. Before a condition, the bar means or. */
export function splitAtBar(terms: Expression): [Expression, Expression?] {
  if (terms.kind !== 'chain' || terms.rest[0].operator !== '|' || isCondition(ungrouped(terms.rest[0].operand)))
    return [terms];
  if (terms.rest.length > 1) failSyntax('A formula has one bar. Join absorbed factors with +.', terms.rest[1].operand);
  return [terms.first, terms.rest[0].operand];
}

function splitOffRandom(terms: Expression, text: string): [Expression, RandomTerm[]?] {
  const isSum = terms.kind === 'chain' && '+-'.includes(terms.rest[0].operator);
  const links = [{ operator: '+' as Operator, operand: isSum ? terms.first : terms }, ...(isSum ? terms.rest : [])];
  const barOf = ({ operator, operand }: (typeof links)[number]): ChainExpression | undefined => {
    const inner = operator === '+' && operand.kind === 'group' ? operand.inner : undefined;
    return inner?.kind === 'chain' && inner.rest.length === 1 && inner.rest[0].operator === '|' && !isCondition(inner)
      ? inner
      : undefined;
  };
  const random = links.flatMap((link) => barOf(link) ?? []).flatMap((bar) => randomTerms(bar, text));
  if (random.length === 0) return [terms];
  const { start, end } = terms;
  const one: Expression = { kind: 'number', text: '1', start, end };
  const rest = links.filter((link) => !barOf(link));
  const distinct = [...new Map(random.map((term) => [printRandom(term), term])).values()];
  return [rest.length ? { kind: 'chain', first: one, rest, start, end } : one, distinct];
}

/** As in lme4, `a/b` is `b:a` and `a`, and a double bar makes a term of each part. */
function randomTerms({ first, rest: [{ operand }] }: ChainExpression, text: string): RandomTerm[] {
  const { terms, intercept = true } = expand(first, []);
  const slopes = [...terms.values()];
  const isNested = operand.kind === 'chain' && operand.rest[0].operator === '/';
  const groups = [...expand(operand, []).terms.values()].map((group) => (isNested ? group.toReversed() : group));
  if (groups.length === 0 || (slopes.length === 0 && !intercept))
    failSyntax('Write what varies, a bar, and a category, as in (1 | group).', operand);
  const apart = slopes.map((slope) => ({ intercept: false, slopes: [slope] }));
  if (intercept) apart.unshift({ intercept, slopes: [] });
  const parts = text.slice(first.end, operand.start).includes('||') ? apart : [{ intercept, slopes }];
  return (isNested ? groups.toReversed() : groups).flatMap((group) => parts.map((part) => ({ ...part, group })));
}

export function printTerm(term: Term): string {
  return term.map(({ expression }) => print(expression, quoteName)).join(':');
}

export function printRandom({ group, intercept, slopes }: RandomTerm): string {
  const parts = [...(intercept ? (slopes.length ? [] : ['1']) : ['0']), ...slopes.map(printTerm)];
  return `(${parts.join(' + ')} | ${printTerm(group)})`;
}

/** Factors are crossed with a colon or, as in fixest, with ^. */
function absorbedTerms(expression: Expression): Term[] {
  const partsOf = (each: Expression, operators: Operator[]): Expression[] =>
    each.kind === 'chain' && each.rest.every(({ operator }) => operators.includes(operator))
      ? childrenOf(each).flatMap((child) => partsOf(child, operators))
      : [each];
  const terms = partsOf(expression, ['+']).map((term) =>
    partsOf(term, [':', '**']).map((part) => {
      const atom = ['column', 'call'].includes(part.kind) || isCondition(ungrouped(part)) ? toAtom(part) : undefined;
      return atom && !isOffset(atom)
        ? atom
        : failSyntax('After the bar come categories, as in | worker + firm or | region:year.', part);
    }),
  );
  return [...setOf(terms).terms.values()];
}

export function termKey(term: Term): string {
  const keys = term.map(({ key }) => key);
  return keys.length === 1 ? keys[0] : keys.sort().join(':');
}

export function distinctTerms(terms: Term[]): Term[] {
  return [...new Map(terms.map((term) => [termKey(term), term])).values()];
}

/** Tests for a term that reads this column and no other. */
export function isAlone(name: string): (term: Term) => boolean {
  return (term) => term.length === 1 && term[0].sources.join() === name;
}

function isOffset({ expression }: Atom): boolean {
  return expression.kind === 'call' && expression.name === 'offset';
}

interface TermSet {
  terms: Map<string, Term>;
  /** True after `+ 1`, false after `+ 0` or `- 1`. */
  intercept?: boolean;
}

function setOf(terms: Term[]): TermSet {
  return { terms: new Map(terms.map((term) => [termKey(term), term])) };
}

/** Whether its outermost operator makes it true or false. `b %in% a` is nesting, and a bare `|` may be a bar. */
function isCondition(expression: Expression): boolean {
  if (expression.kind === 'sign') return expression.operator === '!';
  if (expression.kind !== 'chain') return false;
  const [{ operator, operand }] = expression.rest;
  if (operator === '|') return childrenOf(expression).some((child) => isCondition(ungrouped(child)));
  return operator === '&' || isComparator(operator) || (operator === '%in%' && operand.kind === 'list');
}

/** R reads `y ~ a + x > 5` as the one term `(a + x) > 5`, which is hardly ever meant. */
function checkTopLevel(terms: Expression): void {
  const isSum = (each: Expression): boolean =>
    each.kind === 'chain' && ('+-*'.includes(each.rest[0].operator) || childrenOf(each).some(isSum));
  if (isCondition(terms) && (terms.kind === 'sign' ? isSum(terms.inner) : isSum(terms)))
    failSyntax('A condition among other terms needs brackets, as in a + (x > 5) or a + I(x > 5).', terms);
}

function expand(expression: Expression, dot: string[]): TermSet {
  if (isCondition(expression)) return expand(grouped(expression), dot);
  switch (expression.kind) {
    case 'number':
      if (expression.text === '0' || expression.text === '1')
        return { ...setOf([]), intercept: expression.text === '1' };
      return failSyntax(
        `${expression.text} is not a term. Put arithmetic in I(), and a name that is a number in backticks.`,
        expression,
      );
    case 'text':
    case 'constant':
    case 'list':
      return failSyntax(
        `${keyOf(expression)} is not a column. Put a name with spaces or symbols in backticks.`,
        expression,
      );
    case 'dot':
      return checkSize(setOf(dot.map((name) => [columnAtom(name, expression)])), expression);
    case 'group':
      return isCondition(expression.inner) ? setOf([[toAtom(expression)]]) : expand(expression.inner, dot);
    case 'sign':
      return combine(setOf([]), expression.operator as '+' | '-', expression.inner, dot);
    case 'chain':
      return expression.rest.reduce(
        (left, { operator, operand }) => checkSize(combine(left, operator, operand, dot), expression),
        expand(expression.first, dot),
      );
    default:
      return setOf([[toAtom(expression)]]);
  }
}

/** Applies an operator, reusing `left`. */
function combine(left: TermSet, operator: Operator, operand: Expression, dot: string[]): TermSet {
  if (operator === '|') failSyntax('A term such as (1 | group) stands by itself. Add it with +.', operand);
  if (operator === '%%' || operator === '%/%') failSyntax(`Put arithmetic in I(), as in I(a ${operator} 2).`, operand);
  if (operator === '**') return power(left, operand);
  const right = expand(operand, dot);
  if (operator === '-') {
    for (const key of right.terms.keys()) left.terms.delete(key);
    return { terms: left.terms, intercept: right.intercept === undefined ? left.intercept : !right.intercept };
  }
  if (operator === '+') return { terms: addAll(left, right).terms, intercept: right.intercept ?? left.intercept };
  if (left.intercept !== undefined || right.intercept !== undefined) {
    failSyntax('0 and 1 cannot be part of an interaction. Add them with + at the end.', operand);
  }
  if (operator === '/') return addAll(left, interact(crossed(left), right, operand));
  if (operator === '%in%') return interact(crossed(right), left, operand);
  const products = interact(left, right, operand);
  return operator === ':' ? products : addAll(addAll(left, right), products);
}

/** The one term of all atoms in a set: what others are nested in. */
function crossed({ terms }: TermSet): TermSet {
  return setOf([distinctAtoms([...terms.values()].flat())]);
}

function addAll(set: TermSet, more: TermSet): TermSet {
  for (const [key, term] of more.terms) if (!set.terms.has(key)) set.terms.set(key, term);
  return set;
}

function power(base: TermSet, exponent: Expression): TermSet {
  if (exponent.kind !== 'number' || !/^[1-9]\d*$/.test(exponent.text)) {
    failSyntax(
      'After ** comes a whole number, as in (a + b) ** 2. For a power of a column, write I(x ** 0.5).',
      exponent,
    );
  }
  const [first] = base.terms.values();
  if (base.terms.size === 1 && first.length === 1 && exponent.text !== '1') {
    // R and patsy read x ** 2 as x, which silently fits another model than was meant.
    failSyntax(
      `Outside I(), ** crosses terms and would leave ${first[0].label} as it is. For a power, write I(${first[0].key} ** ${exponent.text}).`,
      exponent,
    );
  }
  const result = { ...base, terms: new Map(base.terms) };
  for (let degree = 1, size = 0; degree < Number(exponent.text) && result.terms.size > size; degree++) {
    size = result.terms.size;
    checkSize(addAll(result, interact(result, base, exponent)), exponent);
  }
  return result;
}

const tooManyParts = `An interaction may have at most ${limits.termDegree} parts. Cross fewer columns.`;

function interact(left: TermSet, right: TermSet, place: Expression): TermSet {
  const products = setOf([]);
  for (const a of left.terms.values()) {
    for (const b of right.terms.values()) {
      const term = [...a, ...b.filter(({ key }) => !a.some((atom) => atom.key === key))];
      if (term.length > limits.termDegree) fail('too-many-terms', tooManyParts, place);
      checkSize(addAll(products, setOf([term])), place);
    }
  }
  return products;
}

function checkSize(set: TermSet, place: Expression): TermSet {
  if (set.terms.size <= limits.terms) return set;
  const message = `The formula expands to more than the limit of ${formatCount(limits.terms)} terms. Use fewer columns or a lower power.`;
  fail('too-many-terms', message, place);
}
