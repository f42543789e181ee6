import { limits } from '../base/limits';
import { refuse, type Refusal } from '../base/refusal';
import { formatCount } from '../base/wording';
import { catchFault, fail, failSyntax, failSingleEquals } from './fault';
import {
  comparisons,
  grouped,
  type CallOption,
  type ChainExpression,
  type Expression,
  type Formula,
  type Operator,
} from './syntax';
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
  return catchFault(() => read(new Parser(tokenize(text), text)));
}

/** From the loosest binding to the tightest, as in R; signs and powers bind tighter still. */
const precedence: readonly (readonly Operator[])[] = [
  ['|'],
  ['&'],
  comparisons,
  ['+', '-'],
  ['*', '/'],
  ['%%', '%/%', '%in%'],
  [':'],
];
const comparisonLevel = precedence.indexOf(comparisons);
const words: Partial<Record<Operator, string>> = { '|': 'or', '&': 'and' };

class Parser {
  private position = 0;
  private depth = 0;

  constructor(
    private readonly tokens: Token[],
    private readonly source: string,
  ) {}

  formula(): Formula {
    if (this.next.text === '~' || !this.tokens.some((token) => token.kind === 'symbol' && token.text === '~')) {
      failSyntax('A formula needs a target, then ~, then the terms, as in price ~ size + city.', {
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
    if (this.next.kind !== 'end') this.unexpected('an operator or the end');
    return expression;
  }

  private get next(): Token {
    return this.tokens[this.position];
  }

  private isAt(kind: Token['kind'], text: string | undefined, ahead = 0): boolean {
    const token = this.tokens.at(this.position + ahead);
    return token?.kind === kind && token.text === text;
  }

  private accept<Text extends string>(...symbols: readonly Text[]): Text | undefined {
    const found = symbols.find((symbol) => this.isAt('symbol', symbol) || this.isAt('name', words[symbol as Operator]));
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
      failSyntax(`The text ends where ${wanted} should follow.`, { start: Math.max(0, start - 1), end });
    if (kind === 'unknown' && text === '`')
      failSyntax('This backtick never closes. Put one on each side of the name.', this.next);
    if (kind === 'unknown' && `'"`.includes(text))
      failSyntax('This quote never closes. Put one on each side of the text.', this.next);
    if (this.isAt('symbol', '=')) failSingleEquals(this.source, this.next);
    const hint = kind === 'symbol' ? '' : ' Put a name with spaces or symbols in backticks, as in `Body Mass (g)`.';
    failSyntax(
      `There is ${this.source.slice(start, end)} at character ${start + 1}, where ${wanted} should be.${hint}`,
      this.next,
    );
  }

  private chain(level: number): Expression {
    if (level === comparisonLevel) return this.comparison();
    const operand = (): Expression => (level + 1 < precedence.length ? this.chain(level + 1) : this.signed());
    const first = operand();
    const rest: ChainExpression['rest'] = [];
    for (let operator; (operator = this.accept(...precedence[level]));) rest.push({ operator, operand: operand() });
    return rest.length ? chainOf(first, rest) : first;
  }

  private comparison(): Expression {
    const { start } = this.next;
    const after = this.tokens.at(this.position + 1);
    const startsOperand = after && after.kind !== 'end' && (after.kind !== 'symbol' || after.text === '(');
    if (this.isAt('symbol', '!') || (this.isAt('name', 'not') && startsOperand)) {
      this.position++;
      const inner = this.nested(() => this.comparison());
      return { kind: 'sign', operator: '!', inner, start, end: inner.end };
    }
    const left = this.chain(comparisonLevel + 1);
    const isNegated = this.isAt('name', 'not') && this.isAt('name', 'in', 1);
    if (isNegated || this.isAt('name', 'in')) {
      this.position += isNegated ? 2 : 1;
      // Python's `in` binds more loosely than %in%, as which it is printed.
      const member = left.kind === 'chain' ? grouped(left) : left;
      const test = chainOf(member, [{ operator: '%in%', operand: this.signed() }]);
      return isNegated ? { kind: 'sign', operator: '!', inner: grouped(test), start, end: test.end } : test;
    }
    const operator = this.accept(...comparisons);
    if (!operator) return left;
    const test = chainOf(left, [{ operator, operand: this.chain(comparisonLevel + 1) }]);
    if (comparisons.some((symbol) => this.isAt('symbol', symbol)))
      failSyntax('Comparisons cannot be chained. Join them with &, as in 1 < x & x < 5.', this.next);
    return test;
  }

  private nested(read: () => Expression): Expression {
    if (++this.depth > limits.formulaNesting) {
      fail(
        'formula-too-deep',
        `The formula nests more than ${limits.formulaNesting} deep. Remove some brackets.`,
        this.next,
      );
    }
    const result = read();
    this.depth--;
    return result;
  }

  private signed(): Expression {
    return this.nested(() => {
      const { start } = this.next;
      const operator = this.accept('+', '-');
      const inner = operator ? this.signed() : this.primary();
      if (operator) return { kind: 'sign', operator, inner, start, end: inner.end };
      return this.accept('**') ? chainOf(inner, [{ operator: '**', operand: this.signed() }]) : inner;
    });
  }

  private primary(): Expression {
    const token = this.next;
    const { kind, text, start, end } = token;
    if (this.accept('.')) return { kind: 'dot', start, end };
    if (this.accept('[')) return this.list([], ']', start);
    if (this.accept('(')) {
      const inner = this.chain(0);
      return this.accept(',') ? this.list([inner], ')', start) : { kind: 'group', inner, start, end: this.expect(')') };
    }
    if (kind !== 'number' && kind !== 'text' && kind !== 'name' && kind !== 'quoted') this.unexpected('a column');
    this.position++;
    if (kind === 'number' || kind === 'text') return { kind, text, start, end };
    if (kind === 'quoted' || !this.accept('(')) return { kind: 'column', name: text, start, end };
    return text === 'c' ? this.list([], ')', start) : this.call(token);
  }

  private list(items: Expression[], closer: string, start: number): Expression {
    do {
      if (items.length === 0 || !this.isAt('symbol', closer)) items.push(this.chain(0));
    } while (this.accept(','));
    return { kind: 'list', items, start, end: this.expect(closer) };
  }

  private call({ text: name, start }: Token): Expression {
    const inputs: Expression[] = [];
    const options: CallOption[] = [];
    for (let more = !this.isAt('symbol', ')'); more; more = !!this.accept(',')) {
      const { kind, text: written, start: from } = this.next;
      if (kind === 'name' && this.isAt('symbol', '=', 1)) {
        const { end } = this.tokens[this.position + 1];
        this.position += 2;
        options.push({ name: written, written, value: this.chain(0), start: from, end });
      } else inputs.push(this.chain(0));
    }
    const end = this.expect(')');
    const [first] = inputs;
    if (name === 'Q' && inputs.length === 1 && first.kind === 'text')
      return { kind: 'column', name: first.text, start, end };
    return { kind: 'call', name, written: name, inputs, options, start, end };
  }
}

function chainOf(first: Expression, rest: ChainExpression['rest']): Expression {
  return { kind: 'chain', first, rest, start: first.start, end: rest[rest.length - 1].operand.end };
}
