import { isRefusal } from '../../src/core/base/refusal';
import { type Atom, columnAtom, parseAtom, toAtom } from '../../src/core/formula/atom';
import { editFormula, replaceColumns, withAbsorbed, withoutTerms } from '../../src/core/formula/edit';
import type { Signature } from '../../src/core/formula/scope';
import { expandFormula, type Term, termKey, type Terms } from '../../src/core/formula/terms';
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
  /** Whether the target is successes and failures and, if those are written as a column less the successes, that column. */
  isOfTrials: boolean;
  trials?: string;
  /** Makes the target the successes out of a column's trials, or those successes alone. */
  setTrials(name: string | undefined): Patch;
  setTarget(name: string): Patch;
  setIncluded(names: string[], isIncluded: boolean): Patch;
  /** Puts a category in the place of its indicators, or the reverse. */
  regroup(from: string[], to: string[]): Patch;
  /** Puts a column through a function, or through none, wherever it stands alone. It is put in if it was out. */
  setForm(name: string, form: Signature | undefined): Patch;
  /** Adds or removes one function of a column, and takes the plain column out. */
  toggleForm(name: string, form: Signature, isIn: boolean): Patch;
  isAbsorbed(name: string): boolean;
  /** Moves a column behind the bar. Any other change to it brings it back. */
  absorb(name: string): Patch;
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
  const reads = (name: string) => (term: Term) => term.some(({ sources }) => sources.includes(name));
  const unabsorbed = (terms: Terms, name: string): Terms => ({
    ...terms,
    absorbed: terms.absorbed?.filter((term) => !reads(name)(term)),
  });
  const without = (terms: Terms, name: string): Terms => withoutTerms(unabsorbed(terms, name), reads(name));
  const atoms = usable?.terms.terms.flat() ?? [];
  const formOf = (name: string, form: Signature | undefined): Atom =>
    form
      ? (parseAtom(`${form.name}(${[quoteName(name), form.menu?.options ?? []].flat().join(', ')})`, scope) as Atom)
      : columnAtom(name);
  const atomsOf = (name: string): Atom[] => atoms.filter(({ sources }) => sources.includes(name));
  const whole = usable?.terms.target;
  const [successes, failures] =
    whole?.expression.kind === 'call' && whole.expression.name === 'cbind'
      ? whole.expression.inputs.map(toAtom)
      : [whole];
  const outOf = (name: string): string =>
    `${quoteName(name)} - ${successes?.expression.kind === 'chain' ? `(${successes.key})` : successes?.key}`;
  return {
    isOfTrials: !!failures,
    trials: failures?.sources.find((name) => failures.key === outOf(name)),
    setTrials: (name) =>
      change((terms) =>
        name === undefined
          ? { ...terms, target: successes ?? terms.target }
          : { ...without(terms, name), target: parseAtom(`cbind(${successes?.key}, ${outOf(name)})`, scope) as Atom },
      ),
    terms: usable?.terms,
    atomsOf,
    setTarget: (name) => ({
      ...(usable
        ? change((terms) => ({ ...without(terms, name), target: columnAtom(name) }))
        : { formula: `${quoteName(name)} ~ .` }),
      family: null,
      link: null,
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
    setForm: (name, form) =>
      change((terms) => {
        const wanted = formOf(name, form);
        const isOwn = ({ sources }: Atom): boolean => sources.length === 1 && sources[0] === name;
        const swap = (term: Term): Term => [...new Set(term.map((atom) => (isOwn(atom) ? wanted : atom)))];
        const swapped = atoms.some(isOwn) ? terms.terms.map(swap) : [...terms.terms, [wanted]];
        return {
          ...unabsorbed(terms, name),
          terms: [...new Map(swapped.map((term) => [termKey(term), term])).values()],
        };
      }),
    toggleForm: (name, form, isIn) =>
      change((terms) => {
        const wanted = formOf(name, form);
        const gone = formOf(name, isIn ? undefined : form);
        const rest = withoutTerms(
          terms,
          (term) => (!isIn || term.length === 1) && term.some(({ key }) => key === gone.key),
        );
        return isIn ? { ...rest, terms: [...rest.terms, [wanted]] } : rest;
      }),
    isAbsorbed: (name) => !!usable?.terms.absorbed?.some(reads(name)),
    absorb: (name) => ({
      ...change((terms) =>
        withAbsorbed(
          withoutTerms(terms, (term) => term.length === 1 && term[0].sources.join() === name),
          [[columnAtom(name)]],
        ),
      ),
      omit: null,
    }),
    setIntercept: (intercept) => change((terms) => ({ ...terms, intercept })),
  };
}

/** The function that an atom ends with. */
export function functionOf({ expression }: Atom): string | undefined {
  return expression.kind === 'call' ? expression.name : undefined;
}

/** What the controls of a model are drawn from. */
export interface ControlProps {
  model: Model;
  table: TableReport;
  report?: Report;
  view: TermsView;
  offer: Offer;
}
