import { isRefusal } from '../base/refusal';
import { parseExpression } from '../formula/parse';
import { childrenOf, type Expression, ungrouped } from '../formula/syntax';
import { quoteName, quoteText } from '../formula/tokens';
import type { Model } from '../model/model';
import type { Patch } from '../model/patch';
import type { ColumnReport } from '../report/report';

// The part of the condition on rows that keeps or leaves out levels of one column.

export interface KeptLevels {
  /** Whether these levels are the only ones kept. Otherwise they are the ones left out, and gaps stay. */
  isOnly: boolean;
  named: string[];
  /** The other parts of the condition, as written. */
  rest: string[];
}

export function keptLevels({ where = '' }: Model, column: string): KeptLevels {
  const whole = parseExpression(where);
  if (isRefusal(whole)) return { isOnly: false, named: [], rest: where.trim() ? [where.trim()] : [] };
  const parts = whole.kind === 'chain' && whole.rest[0].operator === '&' ? childrenOf(whole) : [whole];
  const at = parts.findIndex((part) => levelTest(part, column));
  const rest = parts
    .filter((_, index) => index !== at)
    .map((part) => {
      const text = where.slice(part.start, part.end);
      return part.kind === 'chain' && part.rest[0].operator === '|' ? `(${text})` : text;
    });
  return { isOnly: false, named: [], ...(at >= 0 && levelTest(parts[at], column)), rest };
}

function levelTest(part: Expression, column: string): Omit<KeptLevels, 'rest'> | undefined {
  const test = ungrouped(part);
  if (test.kind === 'sign') {
    const inner = test.operator === '!' ? levelTest(test.inner, column) : undefined;
    return inner && { ...inner, isOnly: !inner.isOnly };
  }
  if (test.kind !== 'chain' || test.rest.length > 1 || test.first.kind !== 'column' || test.first.name !== column)
    return undefined;
  const [{ operator, operand }] = test.rest;
  const items = operand.kind === 'list' ? operand.items : [operand];
  const named = items.flatMap((item) => (item.kind === 'text' ? item.text : []));
  return ['==', '!=', '%in%'].includes(operator) && named.length === items.length
    ? { isOnly: operator !== '!=', named }
    : undefined;
}

export function isKept({ isOnly, named }: KeptLevels, level: string): boolean {
  return named.includes(level) === isOnly;
}

/** `!=` would lose the rows with a gap too, and %in% does not. */
export function keptPatch({ name, missing }: ColumnReport, { isOnly, named, rest }: KeptLevels): Patch {
  const among = `${quoteName(name)} %in% c(${named.map(quoteText).join(', ')})`;
  const single =
    named.length === 1 &&
    (isOnly || missing === 0) &&
    `${quoteName(name)} ${isOnly ? '==' : '!='} ${quoteText(named[0])}`;
  const own = named.length ? [single || (isOnly ? among : `!(${among})`)] : [];
  return { where: [...rest, ...own].join(' & ') || null };
}
