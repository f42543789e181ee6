// A number or a date is read by rewriting it, rule by rule, into one plain form. An exported script gets the rules
// that its columns needed, so it cannot read them another way.

/** Replaces every match. The pattern means the same in JavaScript, Python, PCRE and Java; `$1` is its first group. */
export interface Rewrite {
  pattern: string;
  replacement: string;
  ignoresCase: boolean;
}

export interface Rule {
  matcher: RegExp;
  apply(text: string): string;
  /** What it does to this text, as rewrites. */
  rewritesFor(text: string): Rewrite[];
}

export function patternRule(pattern: string, replacement: string, ignoresCase = false): Rule {
  const [matcher, every] = ['', 'g'].map((flag) => new RegExp(pattern, flag + (ignoresCase ? 'i' : '')));
  return {
    matcher,
    apply: (text) => text.replace(every, replacement),
    rewritesFor: () => [{ pattern, replacement, ignoresCase }],
  };
}

/** Replaces any of many words between two lookarounds. A script is told only of the words that occurred. */
export function wordRule(
  [before, words, after]: [string, string, string],
  replace: (word: string) => string,
  ignoresCase = false,
): Rule {
  const [matcher, every] = ['u', 'gu'].map(
    (flags) => new RegExp(`${before}(?:${words})${after}`, flags + (ignoresCase ? 'i' : '')),
  );
  return {
    matcher,
    apply: (text) => text.replace(every, replace),
    rewritesFor: (text) =>
      (text.match(every) ?? [])
        .map((word) => ({ word, replacement: replace(word) }))
        .filter(({ word, replacement }) => replacement !== word)
        .map(({ word, replacement }) => ({ pattern: before + literalPattern(word) + after, replacement, ignoresCase })),
  };
}

/** Text as a pattern. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Applies the rules in turn. It stops early at a text that is `finished`, which no rule would change. */
export function rewrite(written: string, rules: Rule[], finished: RegExp, trace?: Trace): string {
  let text = written;
  let isFinished = finished.test(text);
  for (let index = 0; !isFinished && index < rules.length; index++) {
    const next = rules[index].matcher.test(text) ? rules[index].apply(text) : text;
    if (next === text) continue;
    trace?.add(index, rules[index].rewritesFor(text));
    text = next;
    isFinished = finished.test(text);
  }
  return text;
}

/** The rewrites that the cells of one column needed. */
export class Trace {
  private readonly byRule: Map<string, Rewrite>[] = [];

  add(rule: number, rewrites: Rewrite[]): void {
    for (const each of rewrites) (this.byRule[rule] ??= new Map()).set(each.pattern, each);
  }

  /** In the order of their rules. Within one, a word goes before any that it starts with. */
  get rewrites(): Rewrite[] {
    return this.byRule.flatMap((own) => [...own.values()].sort((a, b) => b.pattern.length - a.pattern.length));
  }
}

export function rewriter(rewrites: Rewrite[]): (cell: string) => string {
  const rules = rewrites.map(({ pattern, replacement, ignoresCase }) => patternRule(pattern, replacement, ignoresCase));
  return (cell) => rules.reduce((text, rule) => rule.apply(text), cell);
}

/** A cell as a column's rewrites leave it. */
export function rewritten(cell: string, { rewrites }: { rewrites: Rewrite[] }): string {
  return rewriter(rewrites)(cell);
}
