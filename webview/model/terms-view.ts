import { isRefusal } from '../../src/core/base/refusal';
import { columnAtom, type Atom } from '../../src/core/formula/atom';
import { editFormula, replaceColumns, withoutTerms } from '../../src/core/formula/edit';
import { expandFormula, termKey, type Terms } from '../../src/core/formula/terms';
import { quoteName } from '../../src/core/formula/tokens';
import type { Model } from '../../src/core/model/model';
import type { Patch } from '../../src/core/model/patch';
import type { Offer } from '../../src/core/report/offer';
import type { Report, TableReport } from '../../src/core/report/report';

/** The formula as the pickers see it, and the patches that they make to it. */
export interface TermsView {
  terms?: Terms;
  /** The predictors that read a column. */
  atomsOf(name: string): Atom[];
  setTarget(name: string): Patch;
  setIncluded(names: string[], isIncluded: boolean): Patch;
  /** Puts a category in the place of its indicators, or the reverse. */
  regroup(from: string[], to: string[]): Patch;
  /** Wraps a number column in C(), or unwraps it, putting it in if it was out. */
  setCategorical(name: string, isCategorical: boolean): Patch;
  setIntercept(intercept: boolean): Patch;
}

/** While the formula is broken, the pickers show and edit the last one that worked. */
export function viewTerms(
  model: Model,
  table: TableReport,
  report: Report | undefined,
  { functions }: Offer,
): TermsView {
  const names = table.columns.map(({ name }) => name);
  const scope = {
    names,
    functions,
    dot:
      report?.design?.dot.filter((name) => names.includes(name)) ??
      table.columns.filter(({ type }) => type !== 'text').map(({ name }) => name),
  };
  const [usable] = [model.formula, report?.model.formula].flatMap((text = '') => {
    const terms = expandFormula(text, scope);
    return isRefusal(terms) ? [] : { text, terms };
  });
  const change = (edit: (terms: Terms) => Terms): Patch =>
    usable ? { formula: editFormula(usable.text, scope, edit) } : {};
  const without = (terms: Terms, name: string): Terms =>
    withoutTerms(terms, (term) => term.some(({ sources }) => sources.includes(name)));
  const atoms = usable?.terms.terms.flat() ?? [];
  const atomsOf = (name: string): Atom[] => atoms.filter(({ sources }) => sources.includes(name));
  return {
    terms: usable?.terms,
    atomsOf,
    setTarget: (name) => ({
      ...(usable
        ? change((terms) => ({ ...without(terms, name), target: columnAtom(name) }))
        : { formula: `${quoteName(name)} ~ .` }),
      family: null,
      positive: null,
    }),
    setIncluded: (members, isIncluded) =>
      change((terms) =>
        isIncluded
          ? { ...terms, terms: [...terms.terms, ...members.map((name) => [columnAtom(name)])] }
          : members.reduce(without, terms),
      ),
    regroup: (from, to) =>
      usable ? { formula: replaceColumns(usable.text, scope, new Map(from.map((name) => [name, to]))) } : {},
    setCategorical: (name, isCategorical) =>
      change((terms) => {
        const plain = columnAtom(name);
        const wanted = isCategorical ? categorical(plain) : plain;
        const swap = (atom: Atom): Atom =>
          atom.sources.length === 1 && atom.sources[0] === name && isCategoricalAtom(atom) !== isCategorical
            ? wanted
            : atom;
        const swapped = atomsOf(name).length ? terms.terms.map((term) => term.map(swap)) : [...terms.terms, [wanted]];
        return { ...terms, terms: [...new Map(swapped.map((term) => [termKey(term), term])).values()] };
      }),
    setIntercept: (intercept) => change((terms) => ({ ...terms, intercept })),
  };
}

export function isCategoricalAtom({ expression }: Atom): boolean {
  return expression.kind === 'call' && expression.name === 'C';
}

function categorical({ key, label, expression, sources }: Atom): Atom {
  return {
    key: `C(${key})`,
    label: `C(${label})`,
    sources,
    expression: { kind: 'call', name: 'C', written: 'C', inputs: [expression], options: [], start: 0, end: 0 },
  };
}
