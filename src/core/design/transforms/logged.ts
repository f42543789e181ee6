import { type Atom, toAtom } from '../../formula/atom';
import { numberOf } from '../../formula/literal';
import { childrenOf, type Expression, ungrouped } from '../../formula/syntax';
import type { Logged } from '../../report/effects';
import { transformOf } from './transforms';
import { asIs } from './wrappers';

/** Whether an atom is a logarithm, and of what. `log(y + 1)` is one of y, with a shift. */
export function loggedBy({ expression }: Atom): Logged | undefined {
  const call = bare(expression);
  if (call.kind !== 'call') return undefined;
  const own = transformOf(call).logarithm?.((name) => call.options.find((option) => option.name === name)?.value);
  if (!own) return undefined;
  const inner = bare(call.inputs[0]);
  const sides =
    inner.kind === 'chain' && inner.rest.length === 1 && inner.rest[0].operator === '+' ? childrenOf(inner) : [];
  const added = sides.find(({ kind }) => kind === 'number');
  const rest = sides.find(({ kind }) => kind !== 'number');
  return added && rest
    ? { base: own.base, shift: own.shift + numberOf(added), label: toAtom(rest).label }
    : { ...own, label: toAtom(inner).label };
}

function bare(expression: Expression): Expression {
  const inner = ungrouped(expression);
  return inner.kind === 'call' && inner.name === asIs.name ? bare(inner.inputs[0]) : inner;
}
