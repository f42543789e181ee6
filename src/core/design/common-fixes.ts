import type { Fix } from '../base/refusal';
import { listOf } from '../base/wording';
import type { Atom } from '../formula/atom';
import { editFormula, withoutTerms } from '../formula/edit';
import type { Terms } from '../formula/terms';
import type { Model } from '../model/model';
import { columnPatch, type Patch } from '../model/patch';
import type { FrameChoices } from './model-frame';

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

export const autoSolverFix: Fix = { title: 'Use the auto solver', patch: { solver: null } };

export function typeFix(model: Model, name: string, type: 'number' | 'date' | 'category'): Fix {
  return {
    title: `Read ${name} as ${type === 'category' ? 'a category' : `${type}s`}`,
    patch: columnPatch(model, name, { type }),
  };
}
