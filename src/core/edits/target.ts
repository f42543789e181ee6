import { type Atom, columnAtom } from '../formula/atom';
import { quoteName } from '../formula/tokens';
import type { Patch } from '../model/patch';
import type { ColumnReport, TableReport } from '../report/report';
import { atomFrom, changeTerms, type FormulaView, inputsOf } from './formula-view';
import { withoutColumn } from './terms';

// Edits of the target, and of what it is measured against.

const byTarget: Patch = { family: null, link: null, positive: null, threshold: null, horizon: null };

export function setTarget(view: FormulaView, name: string): Patch {
  if (view.whyNot) return {};
  const patch = changeTerms(view, (terms) => ({ ...withoutColumn(terms, name), target: columnAtom(name) }));
  return { formula: `${quoteName(name)} ~ .`, ...patch, ...byTarget };
}

/** The column that the target is, as it stands or inside a function such as log. */
export function targetColumn({ terms }: FormulaView): string | undefined {
  const expression = terms?.target.expression;
  const inner = expression?.kind === 'call' ? expression.inputs[0] : expression;
  return inner?.kind === 'column' ? inner.name : undefined;
}

export function setLogged(view: FormulaView, isLogged: boolean): Patch {
  const name = quoteName(targetColumn(view) ?? '');
  const patch = changeTerms(view, (terms) => ({ ...terms, target: atomFrom(view, isLogged ? `log(${name})` : name) }));
  return patch.formula ? { ...patch, ...byTarget } : {};
}

/** What the target could be a count out of, or per. */
export function otherNumbers({ terms }: FormulaView, { columns }: TableReport): ColumnReport[] {
  return columns.filter(({ name, type }) => type === 'number' && !terms?.target.sources.includes(name));
}

function outOf(name: string, successes: Atom): string {
  return `${quoteName(name)} - ${successes.expression.kind === 'chain' ? `(${successes.key})` : successes.key}`;
}

/** For a target of successes and failures: the column that both add up to, or '' if the formula names none. */
export function trialsColumn({ terms }: FormulaView): string | undefined {
  const [successes, failures] = (terms && inputsOf(terms.target, 'cbind')) ?? [];
  return failures && (failures.sources.find((name) => failures.key === outOf(name, successes)) ?? '');
}

/** Makes the target the successes out of a column's trials, or those successes alone. */
export function setTrials(view: FormulaView, name: string | undefined): Patch {
  return changeTerms(view, (terms) => {
    const [successes] = inputsOf(terms.target, 'cbind') ?? [terms.target];
    if (name === undefined) return { ...terms, target: successes };
    const target = atomFrom(view, `cbind(${successes.key}, ${outOf(name, successes)})`);
    return { ...withoutColumn(terms, name), target };
  });
}

const isExposure = ({ key, sources }: Atom): boolean => key === `offset(log(${quoteName(sources[0] ?? '')}))`;

export function exposureColumn({ terms }: FormulaView): string | undefined {
  return terms?.offsets.find(isExposure)?.sources[0];
}

/** Models a count per unit of a column, which then is no predictor. */
export function setExposure(view: FormulaView, name: string | undefined): Patch {
  return changeTerms(view, (terms) => {
    const offsets = terms.offsets.filter((offset) => !isExposure(offset));
    if (name === undefined) return { ...terms, offsets };
    return { ...withoutColumn(terms, name), offsets: [...offsets, atomFrom(view, `offset(log(${quoteName(name)}))`)] };
  });
}

export function endedColumn({ terms }: FormulaView): string | undefined {
  return terms && inputsOf(terms.target, 'Surv')?.at(-1)?.sources[0];
}

/** Makes the target a duration that a column says the end of, or a plain number again. */
export function setEnded(view: FormulaView, name: string | undefined): Patch {
  const patch = changeTerms(view, (terms) => {
    const times = inputsOf(terms.target, 'Surv')?.slice(0, -1) ?? [terms.target];
    if (name === undefined) return { ...terms, target: times[times.length - 1] };
    const target = atomFrom(view, `Surv(${[...times.map(({ key }) => key), quoteName(name)].join(', ')})`);
    return { ...withoutColumn(terms, name), target };
  });
  return patch.formula ? { ...patch, ...byTarget } : {};
}
