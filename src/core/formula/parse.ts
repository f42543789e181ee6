import { limits } from '../base/limits';
import { refuse, type Refusal } from '../base/refusal';
import { formatCount } from '../base/wording';
import { catchFault, fail } from './fault';
import type { Expression, Formula, Operator } from './syntax';
import { tokenize, type Token } from './tokens';

export function parseFormula(text: string): Formula | Refusal {
  return parseWith(text, (parser) => parser.formula());
}

/** One side of a formula, or a part of one. */
export function parseExpression(text: string): Expression | Refusal {
  return parseWith(text, (parser) => parser.rest());
}

function parseWith<Result>(text: string, read: (parser: Parser) => Result): Result | Refusal {
  if (text.length > limits.formulaLength) {
    return refuse(
      'formula-too-long',
      `The formula is longer than the limit of ${formatCount(limits.formulaLength)} characters. Use . for every other column.`,
    );
  }
  return catchFault(() => read(new Parser(tokenize(text))));
}

/** From the loosest binding to the tightest; signs and powers bind tighter still. */
const precedence: Operator[][] = [['+', '-'], ['*', '/'], [':']];

class Parser {
  private position = 0;
  private depth = 0;

  constructor(private readonly tokens: Token[]) {}

  formula(): Formula {
    if (this.next.text === '~' || !this.tokens.some((token) => token.kind === 'symbol' && token.text === '~')) {
      fail('formula-syntax', 'A formula needs a target, then ~, then the terms, as in price ~ size + city.', {
        start: 0,
        end: this.tokens[this.tokens.length - 1].end,
      });
    }
    const target = this.chain(0);
    this.expect('~');
    return { target, terms: this.rest() };
  }

  rest(): Expression {
    const expression = this.chain(0);
    if (this.next.kind !== 'end') this.unexpected('+ or the end');
    return expression;
  }

  private get next(): Token {
    return this.tokens[this.position];
  }

  private accept<Text extends string>(...symbols: Text[]): Text | undefined {
    const found = symbols.find((symbol) => this.next.kind === 'symbol' && this.next.text === symbol);
    if (found) this.position++;
    return found;
  }

  private expect(symbol: string): number {
    const { end } = this.next;
    if (!this.accept(symbol)) this.unexpected(symbol);
    return end;
  }

  private unexpected(wanted: string): never {
    const { kind, text, start, end } = this.next;
    if (kind === 'end')
      fail('formula-syntax', `The formula ends where ${wanted} should follow.`, { start: Math.max(0, start - 1), end });
    if (kind === 'unknown' && text === '`')
      fail('formula-syntax', 'This backtick never closes. Put one on each side of the name.', this.next);
    const hint = kind === 'symbol' ? '' : ' Put a name with spaces or symbols in backticks, as in `Body Mass (g)`.';
    fail(
      'formula-syntax',
      `The formula has ${text} at character ${start + 1}, where ${wanted} should be.${hint}`,
      this.next,
    );
  }

  private chain(level: number): Expression {
    const operand = (): Expression => (level + 1 < precedence.length ? this.chain(level + 1) : this.signed());
    const first = operand();
    const rest: { operator: Operator; operand: Expression }[] = [];
    for (let operator; (operator = this.accept(...precedence[level]));) rest.push({ operator, operand: operand() });
    return rest.length
      ? { kind: 'chain', first, rest, start: first.start, end: rest[rest.length - 1].operand.end }
      : first;
  }

  private signed(): Expression {
    if (++this.depth > limits.formulaNesting) {
      fail(
        'formula-too-deep',
        `The formula nests more than ${limits.formulaNesting} deep. Remove some brackets.`,
        this.next,
      );
    }
    const { start } = this.next;
    const operator = this.accept('+', '-');
    let result = operator ? this.signed() : this.primary();
    if (operator) result = { kind: 'sign', operator, inner: result, start, end: result.end };
    else if (this.accept('**')) {
      const operand = this.signed();
      result = { kind: 'chain', first: result, rest: [{ operator: '**', operand }], start, end: operand.end };
    }
    this.depth--;
    return result;
  }

  private primary(): Expression {
    const token = this.next;
    const { kind, text, start, end } = token;
    if (this.accept('.')) return { kind: 'dot', start, end };
    if (this.accept('(')) return { kind: 'group', inner: this.chain(0), start, end: this.expect(')') };
    if (kind !== 'number' && kind !== 'name' && kind !== 'quoted') this.unexpected('a column');
    this.position++;
    if (kind === 'number') return { kind, text, start, end };
    return kind === 'name' && this.accept('(') ? this.call(token) : { kind: 'column', name: text, start, end };
  }

  private call(token: Token): Expression {
    const inputs = [this.chain(0)];
    while (this.accept(',')) inputs.push(this.chain(0));
    return { kind: 'call', name: token.text, written: token.text, inputs, start: token.start, end: this.expect(')') };
  }
}
