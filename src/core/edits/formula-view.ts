import { isRefusal } from '../base/refusal';
import { type Atom, parseAtom, toAtom } from '../formula/atom';
import { editFormula } from '../formula/edit';
import type { Scope, Signature } from '../formula/scope';
import { expandFormula, type Term, type Terms } from '../formula/terms';
import type { Model } from '../model/model';
import type { Patch } from '../model/patch';
import type { Report, TableReport } from '../report/report';

/** The formula as the pickers see it. */
export interface FormulaView {
  model: Model;
  scope: Scope;
  /** While the formula is broken, those of the last one that worked. */
  terms?: Terms;
  /** Why no picker may change it: that would throw away what the user has typed. */
  whyNot?: string;
}

export function viewFormula(
  model: Model,
  table: TableReport,
  report: Report | undefined,
  functions: Signature[],
): FormulaView {
  const names = table.columns.map(({ name }) => name);
  const dot =
    report?.design?.dot.filter((name) => names.includes(name)) ??
    table.columns.filter(({ type }) => type !== 'text').map(({ name }) => name);
  const scope = { names, functions, dot };
  if (!model.formula?.trim()) return { model, scope };
  const [own, last] = [model.formula, report?.model.formula ?? ''].map((text) => expandFormula(text, scope));
  if (!isRefusal(own)) return { model, scope, terms: own };
  return { model, scope, terms: isRefusal(last) ? undefined : last, whyNot: 'Correct the formula first, or undo it' };
}

export function changeTerms({ model, scope, terms, whyNot }: FormulaView, edit: (terms: Terms) => Terms): Patch {
  return terms && !whyNot ? { formula: editFormula(model.formula ?? '', scope, edit) } : {};
}

export function atomFrom({ scope }: FormulaView, text: string): Atom {
  return parseAtom(text, scope) as Atom;
}

export function reads(name: string): (term: Term) => boolean {
  return (term) => term.some(({ sources }) => sources.includes(name));
}

/** The predictors that read a column. */
export function atomsOf({ terms }: FormulaView, name: string): Atom[] {
  return terms?.terms.flat().filter(({ sources }) => sources.includes(name)) ?? [];
}

/** The function that an atom ends with. */
export function functionOf({ expression }: Atom): string | undefined {
  return expression.kind === 'call' ? expression.name : undefined;
}

/** The inputs of an atom that is a call of this function. */
export function inputsOf({ expression }: Atom, name: string): Atom[] | undefined {
  return expression.kind === 'call' && expression.name === name ? expression.inputs.map(toAtom) : undefined;
}
