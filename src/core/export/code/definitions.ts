import { memoize } from '../../base/memoize';
import type { Helper, Language } from '../../design/transforms/spelling';
import { freeName, indent, type Paragraph } from '../literal';

/** The longest call that is left inside a formula, where it becomes part of each coefficient's name. */
const longestInline = 70;

/** The functions that a script has come to need. No column of the file has the name of one, so none can hide it. */
export class Definitions {
  private readonly written = new Map<unknown, { name: string; text: string }>();
  private readonly taken: Set<string>;
  /** The lines that load what those functions and the formula call. */
  readonly imports = new Set<string>();

  constructor(
    readonly language: Language,
    columns: string[],
  ) {
    this.taken = new Set(columns);
  }

  /** Defines a function, once, and gives its name. */
  use(helper: Helper): string {
    return this.define(helper, helper.name, (name) => helper[this.language]?.(name) ?? '');
  }

  /** `call(input)`, or if that is long a call of a function of its own, named after `subject`. */
  shorten(subject: string | undefined, suffix: string, call: (input: string) => string, input: string): string {
    const body = call('values');
    if (body.length <= longestInline && !body.includes('\n')) return call(input);
    const stem = subject && /^[A-Za-z]\w{0,30}$/.test(subject) ? subject : 'term';
    const name = this.define(body, `${stem}_${suffix}`, (own) =>
      this.language === 'r'
        ? `${own} <- function(values) ${body}`
        : `def ${own}(values):\n${indent(`return ${body}`, 4)}`,
    );
    return `${name}(${input})`;
  }

  /** Another name for something that a column hides. */
  alias(original: string): string {
    return this.define(`alias ${original}`, original, (name) => `${name} = ${original}  # A column has that name.`);
  }

  paragraphs(): Paragraph[] {
    return [...this.written.values()].map(({ text }) => text);
  }

  private define(key: unknown, wanted: string, write: (name: string) => string): string {
    return memoize(this.written, key, () => {
      const name = freeName(wanted, (each) => this.taken.has(each));
      this.taken.add(name);
      return { name, text: write(name) };
    }).name;
  }
}
