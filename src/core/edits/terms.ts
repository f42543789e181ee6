import { isRefusal } from '../base/refusal';
import { type Atom, columnAtom } from '../formula/atom';
import { replaceColumns, withAbsorbed, withoutTerms, withPooled, withRandom } from '../formula/edit';
import type { Signature } from '../formula/scope';
import { distinctTerms, expandFormula, isAlone, type Term, type Terms } from '../formula/terms';
import { quoteName, tokenize } from '../formula/tokens';
import type { ColumnType, Group, Model } from '../model/model';
import { errorsOf, ownErrors } from '../model/options';
import { columnPatch, columnsPatch, type Patch } from '../model/patch';
import { atomFrom, atomsOf, changeTerms, type FormulaView, functionOf, reads } from './formula-view';

// Edits of the predictors.

/** The edit that has put a column behind a bar, if one has. */
export function placeOf({ terms }: FormulaView, name: string): 'absorb' | 'pool' | undefined {
  if (terms?.absorbed?.some(reads(name))) return 'absorb';
  return terms?.random?.some(({ group }) => reads(name)(group)) ? 'pool' : undefined;
}

function unbarred(terms: Terms, name: string): Terms {
  const absorbed = terms.absorbed?.filter((term) => !reads(name)(term));
  const random = terms.random?.filter(({ group }) => !reads(name)(group)) ?? [];
  return { ...withRandom(terms, random), absorbed: absorbed?.length ? absorbed : undefined };
}

/** A mixed model has its own errors, which take the place of clusters. */
export function pool(view: FormulaView, name: string): Patch {
  const patch = changeTerms(view, (terms) => withPooled(unbarred(terms, name), name));
  return patch.formula ? { ...patch, ...ownErrors } : {};
}

export function withoutColumn(terms: Terms, name: string): Terms {
  const random =
    terms.random?.map((term) => ({ ...term, slopes: term.slopes.filter((slope) => !reads(name)(slope)) })) ?? [];
  return withoutTerms(unbarred(withRandom(terms, random), name), reads(name));
}

function formOf(view: FormulaView, name: string, form: Signature | undefined): Atom {
  return form
    ? atomFrom(view, `${form.name}(${[quoteName(name), form.menu?.options ?? []].flat().join(', ')})`)
    : columnAtom(name);
}

/** Whether anything but its own terms computes with a column, so that its type must stay. */
function isComputedWith({ model, terms }: FormulaView, name: string): boolean {
  const isPlain = ({ key }: Atom): boolean => [quoteName(name), `C(${quoteName(name)})`].includes(key);
  const others = terms ? [terms.target, ...terms.offsets, ...terms.terms.flat().filter((atom) => !isPlain(atom))] : [];
  const inWhere = tokenize(model.where ?? '').some(({ text }) => text === name);
  return inWhere || reads(name)(others) || [model.weights, model.frequency, model.time].includes(name);
}

/** A column that the formula made a category stays one while it is out. */
export function setIncluded(view: FormulaView, names: string[], isIncluded: boolean): Patch {
  const added = names.map((name) => [columnAtom(name)]);
  if (isIncluded) return changeTerms(view, (terms) => ({ ...terms, terms: [...terms.terms, ...added] }));
  const made = names.filter(
    (name) => atomsOf(view, name).some((atom) => functionOf(atom) === 'C') && !isComputedWith(view, name),
  );
  const patch = changeTerms(view, (terms) => names.reduce(withoutColumn, terms));
  const types = made.map((name): [string, { type: ColumnType }] => [name, { type: 'category' }]);
  return types.length > 0 && !view.whyNot ? { ...patch, ...columnsPatch(view.model, types) } : patch;
}

/** Puts a column through a function, or through none, wherever it stands alone. It is put in if it was out. */
export function setForm(view: FormulaView, name: string, form: Signature | undefined): Patch {
  const wanted = formOf(view, name, form);
  const isOwn = ({ sources }: Atom): boolean => sources.join() === name;
  const swap = (term: Term): Term => [...new Set(term.map((atom) => (isOwn(atom) ? wanted : atom)))];
  return changeTerms(view, (terms) => {
    const swapped = terms.terms.flat().some(isOwn) ? terms.terms.map(swap) : [...terms.terms, [wanted]];
    return { ...unbarred(terms, name), terms: distinctTerms(swapped) };
  });
}

/** Makes a number a category: by its type, which gives it the menu of levels, or else in the formula alone. */
export function makeCategory(view: FormulaView, name: string): Patch {
  const plain = setForm(view, name, undefined);
  const after = expandFormula(plain.formula ?? '', view.scope);
  if (isRefusal(after)) return {};
  const asCategory = view.scope.functions.find((each) => each.name === 'C');
  if (isComputedWith({ ...view, terms: after }, name)) return setForm(view, name, asCategory);
  return { ...plain, ...columnPatch(view.model, name, { type: 'category' }) };
}

/** What was chosen for a column's levels does not outlive them. */
export function setType({ model }: FormulaView, name: string, type: ColumnType | undefined): Patch {
  return columnPatch(model, name, { type, reference: undefined, order: undefined, merge: undefined });
}

/** Adds or removes one function of a column. A part of a date takes the place of the date, and a lag stands beside its column. */
export function toggleForm(view: FormulaView, name: string, form: Signature, isIn: boolean): Patch {
  const gone = formOf(view, name, isIn && !form.menu?.needsTime ? undefined : form);
  const isGone = (term: Term): boolean => (!isIn || term.length === 1) && term.some(({ key }) => key === gone.key);
  return changeTerms(view, (terms) => {
    const rest = withoutTerms(terms, isGone);
    return isIn ? { ...rest, terms: [...rest.terms, [formOf(view, name, form)]] } : rest;
  });
}

/** The columns that share a term with this one. */
export function partnersOf({ terms }: FormulaView, name: string): string[] {
  const shared = terms?.terms.filter((term) => term.length > 1 && reads(name)(term)) ?? [];
  return [...new Set(shared.flat().flatMap(({ sources }) => sources))].filter((other) => other !== name);
}

/** Crosses the terms that two columns have alone, or takes out every term that they share. */
export function setCrossed(view: FormulaView, name: string, other: string, isCrossed: boolean): Patch {
  return changeTerms(view, (terms) => {
    if (!isCrossed) return withoutTerms(terms, (term) => term.length > 1 && reads(name)(term) && reads(other)(term));
    const [own, others] = [name, other].map((each) => terms.terms.filter(isAlone(each)));
    return { ...terms, terms: [...terms.terms, ...own.flatMap((a) => others.map((b) => [...a, ...b]))] };
  });
}

/** Moves a column behind the bar. Any other change to it brings it back. */
export function absorb(view: FormulaView, name: string): Patch {
  const moved = [[columnAtom(name)]];
  return changeTerms(view, (terms) => withAbsorbed(withoutTerms(unbarred(terms, name), isAlone(name)), moved));
}

export function setIntercept(view: FormulaView, intercept: boolean): Patch {
  return changeTerms(view, (terms) => ({ ...terms, intercept }));
}

/** Puts a category in the place of its indicators, or the reverse. */
export function setCollapsed(view: FormulaView, { name, columns, other }: Group, isCollapsed: boolean): Patch {
  const { model, scope, terms, whyNot } = view;
  if (whyNot) return {};
  const others = model.read?.groups?.filter((group) => group.name !== name) ?? [];
  const swaps = new Map(isCollapsed ? columns.map((member) => [member, [name]]) : [[name, columns]]);
  return {
    read: { groups: isCollapsed ? [...others, { name, columns, ...(other && { other }) }] : others },
    columns: model.columns?.filter((choice) => choice.name !== name),
    formula: terms && replaceColumns(model.formula ?? '', scope, swaps),
    omit: null,
  };
}

export type Role = 'foldsBy' | 'time' | 'unit';

/** A column that names units leaves `.`, and so keeps its term only by name. Without a time there are no units. */
export function setRole(model: Model, view: FormulaView | undefined, key: Role, name: string | undefined): Patch {
  if (key === 'time' && name === undefined)
    return { time: null, unit: null, ...(errorsOf(model).kind === 'newey-west' && { se: null }) };
  if (key !== 'unit' || !view?.terms) return { [key]: name ?? null };
  const { terms, scope } = view;
  const dot = [...scope.dot, model.unit ?? []].flat().filter((each) => each !== name);
  const hasDot = tokenize(model.formula ?? '').some(({ text }) => text === '.');
  return { unit: name ?? null, ...(hasDot && changeTerms({ ...view, scope: { ...scope, dot } }, () => terms)) };
}
