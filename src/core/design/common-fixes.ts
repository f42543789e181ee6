import { type Fix, isRefusal } from '../base/refusal';
import { listOf } from '../base/wording';
import type { Likelihood } from '../family/likelihood';
import { type Atom, columnAtom, toAtom } from '../formula/atom';
import { editFormula, withAbsorbed, withoutTerms, withPooled } from '../formula/edit';
import { callOn } from '../formula/syntax';
import { expandFormula, type Term, type Terms } from '../formula/terms';
import { ownErrors } from '../model/options';
import type { Patch } from '../model/patch';
import type { FrameChoices } from './frame-choices';
import type { RowSet } from './rows/row-set';
import { type Factor, isFactor, type Variable } from './variable';
import type { VariableStore } from './variable-store';

export function formulaPatch({ formulaText, scope }: FrameChoices, edit: (terms: Terms) => Terms): Patch {
  return { formula: editFormula(formulaText, scope, edit) };
}

/** Takes out every term that reads one of these columns. */
export function removalFix(model: FrameChoices, ...names: string[]): Fix {
  const reads = ({ sources }: Atom): boolean => sources.some((name) => names.includes(name));
  const patch = formulaPatch(model, (terms) => withoutTerms(terms, (term) => term.some(reads)));
  return { title: `Remove ${listOf(names, 3)}`, patch };
}

export const ridgeFix: Fix = { title: 'Switch to ridge', patch: { penalty: { kind: 'ridge' } } };

export const classicalFix: Fix = { title: 'Use classical errors', patch: { se: 'classical' } };

export const hc1Fix: Fix = { title: 'Use HC1 errors', patch: { se: 'hc1' } };

export const autoSolverFix: Fix = { title: 'Use the auto solver', patch: { solver: null } };

export function absorbFix(model: FrameChoices, terms: Term[]): Fix {
  const labels = terms.map((term) => term.map(({ label }) => label).join(':'));
  const patch = { ...formulaPatch(model, (all) => withAbsorbed(all, terms)), omit: null };
  return { title: `Absorb ${listOf(labels, 3)}`, patch };
}

export function defaultLinkFix({ family }: Likelihood): Fix {
  return { title: `Use the ${family.links[0].link.name} link`, patch: { link: null } };
}

/** Gives a column a role, which takes it out of `.`. If that would lose its term, the formula keeps it. */
export function rolePatch({ formulaText, formula, scope }: FrameChoices, name: string, patch: Patch): Patch {
  const after = { ...scope, dot: scope.dot.filter((each) => each !== name) };
  const written = withoutTerms(formula, ([{ marksFill }]) => !!marksFill);
  const left = expandFormula(formulaText, after);
  const keepsTerms = !isRefusal(left) && left.terms.length === written.terms.length;
  return keepsTerms ? patch : { ...patch, formula: editFormula(formulaText, after, () => written) };
}

export function poolFix(model: FrameChoices, name: string): Fix {
  const patch = { ...formulaPatch(model, (terms) => withPooled(terms, name)), ...ownErrors, omit: null };
  return { title: `Pool ${name}`, patch };
}

/** With fewer levels, their variance is hardly known. */
export const leastGroups = 5;

/** Whether a factor is a column with a term of its own alone, and enough levels that recur. */
export function isPoolable({ terms, rowSet }: { terms: Variable[][]; rowSet: RowSet }, factor: Factor): boolean {
  const { length } = factor.levels;
  const isAlone = terms.every((term) => term.length === 1 || !term.includes(factor));
  return isAlone && factor.atom.expression.kind === 'column' && length >= leastGroups && 2 * length <= rowSet.rowCount;
}

/** The atom that gives each level of a column a coefficient. */
export function ownTerm(store: VariableStore, name: string): Atom {
  const atom = columnAtom(name);
  return isFactor(store.column(name)) ? atom : toAtom(callOn('C', atom.expression));
}
