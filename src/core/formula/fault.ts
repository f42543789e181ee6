import { type Fix, type Refusal, refuse, type Span } from '../base/refusal';
import type { RefusalCode } from '../base/refusal-codes';

/** Unwinds a recursive descent. `catchFault` turns it into a value, so it never leaves this stage. */
class FormulaFault extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.error.message);
  }
}

export function fail(code: RefusalCode, message: string, { start, end }: Span, fixes?: Fix[]): never {
  failWith(refuse(code, message, { span: { start, end }, fixes }));
}

export function failSyntax(message: string, place: Span): never {
  fail('formula-syntax', message, place);
}

export function failWith(refusal: Refusal): never {
  throw new FormulaFault(refusal);
}

export function catchFault<Result>(work: () => Result): Result | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof FormulaFault) return error.refusal;
    throw error;
  }
}

/** The fix that writes something else in a place of the text. */
export function rewriteFix(title: string, text: string, { start, end }: Span, replacement: string): Fix {
  return { title, patch: { formula: text.slice(0, start) + replacement + text.slice(end) } };
}

export function failSingleEquals(text: string, sign: Span): never {
  fail('formula-syntax', 'To compare, write == and not =.', sign, [rewriteFix('Write ==', text, sign, '==')]);
}
