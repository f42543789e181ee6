import { isRefusal, type Refusal, type Span } from '../base/refusal';
import { catchFault, failSyntax } from './fault';
import { parseExpression } from './parse';
import { matchNames, type Scope } from './scope';
import { print, readsColumn, walk, type Expression } from './syntax';
import { quoteName } from './tokens';

/** A column or a function of columns, before it meets the data. */
export interface Atom {
  /** Formula text that is equal for atoms that mean the same. */
  key: string;
  /** How design columns spell it. */
  label: string;
  expression: Expression;
  /** The columns of the file that it reads. */
  sources: string[];
  /** Its expression fills the gaps of those columns, which its key does not show. */
  isFilled?: true;
  /** No term of the formula names it: it marks the gaps that were filled. */
  marksFill?: true;
}

export function columnAtom(name: string, { start, end } = { start: 0, end: 0 }): Atom {
  return { key: quoteName(name), label: name, expression: { kind: 'column', name, start, end }, sources: [name] };
}

export function toAtom(expression: Expression): Atom {
  const sources = new Set<string>();
  for (const node of walk(expression)) {
    if (node.kind === 'column') sources.add(node.name);
    const isRange = node.kind === 'chain' && !readsColumn(node);
    const isTermSyntax = node.kind === 'dot' || (node.kind === 'chain' && node.rest[0].operator === ':' && !isRange);
    if (isTermSyntax) failSyntax('Inside a function, : and . have no meaning. For a product, write *.', node);
  }
  // As in fixest, i(f) has the columns of f.
  const isBare = expression.kind === 'call' && expression.name === 'i' && expression.inputs.length === 1;
  const label = print(isBare ? expression.inputs[0] : expression, (name) => name);
  return { key: keyOf(expression), label, expression, sources: [...sources] };
}

/** The atom that a text such as `C(x)` stands for. */
export function parseAtom(text: string, scope: Scope): Atom | Refusal {
  const expression = parseExpression(text);
  if (isRefusal(expression)) return expression;
  return catchFault(() => {
    matchNames(expression, text, scope);
    return toAtom(expression);
  });
}

export function keyOf(expression: Expression): string {
  return print(expression, quoteName, true);
}

export function distinctAtoms(atoms: Atom[]): Atom[] {
  return [...new Map(atoms.map((atom) => [atom.key, atom])).values()];
}

export function spanOf({ expression: { start, end } }: Atom): Span {
  return { start, end };
}

/** Equal for atoms that have the same values. */
export function identityOf({ key, isFilled }: Atom): string {
  return isFilled ? `filled ${key}` : key;
}
