import { findName, suggestName } from '../../core/base/names';
import { isRefusal, refuse, type Refusal } from '../../core/base/refusal';
import { distinctValues } from '../../core/design/classes';
import type { Design } from '../../core/design/design';
import { findLevel, namesAtom } from '../../core/design/references';
import { isFactor, type Variable } from '../../core/design/variable';
import { parseAtom } from '../../core/formula/atom';
import type { Scope } from '../../core/formula/scope';
import { quoteName } from '../../core/formula/tokens';
import type { Model } from '../../core/model/model';
import { applyPatch, columnPatch } from '../../core/model/patch';
import { validateModel } from '../../core/model/validate';
import type { Flags } from './flags';

/** The flags of the form COLUMN=VALUE. */
export interface ColumnFlags {
  reference?: string[];
  type?: string[];
  na?: string[];
}

export function applyColumnFlags(base: Model, flags: ColumnFlags, scope: Scope): Model | Refusal {
  let model = base;
  let everywhere: string[] | undefined;
  const stated = new Map<string, string[]>();
  for (const flag of ['type', 'reference', 'na'] as const) {
    for (const text of flags[flag] ?? []) {
      const found = splitFlag(flag, text, scope);
      if (!isRefusal(found)) {
        const { name, value } = found;
        if (flag === 'na') stated.set(name, [...(stated.get(name) ?? []), ...tokensOf(value)]);
        model = applyPatch(model, columnPatch(model, name, { [flag]: flag === 'na' ? stated.get(name) : value }));
      } else if (flag === 'na' && !/[\w)]=/.test(text)) everywhere = [...(everywhere ?? []), ...tokensOf(text)];
      else return found;
    }
  }
  return validateModel(everywhere ? applyPatch(model, { read: { na: everywhere } }) : model);
}

function tokensOf(list: string): string[] {
  return list.split(',').filter(Boolean);
}

/** Splits at the first = that ends a column's name or, for a reference level, a term such as C(x). */
function splitFlag(flag: keyof ColumnFlags, text: string, scope: Scope): { name: string; value: string } | Refusal {
  const { names } = scope;
  let strayTerm: Refusal | undefined;
  for (const { index } of text.matchAll(/=/g)) {
    const [written, value] = [text.slice(0, index), text.slice(index + 1)];
    const column = names[findName(names, written)] ?? names[findName(names, written.replace(/^`(.*)`$/s, '$1'))];
    if (column !== undefined) return { name: column, value };
    if (flag !== 'reference' || !written.endsWith(')')) continue;
    // Design columns spell a name without its backticks, and people copy it from there.
    const quoted = written.replace(/(?<=\().*(?=\)$)/s, (inner) =>
      findName(names, inner) < 0 ? inner : quoteName(inner),
    );
    const atom = parseAtom(quoted, scope);
    if (!isRefusal(atom)) return { name: written, value };
    strayTerm ??= refuse(atom.error.code, `In --reference ${written}: ${atom.error.message}`);
  }
  const [written] = text.split('=');
  const message = `--${flag} takes COLUMN=VALUE, and the file has no column ${written} with = after it. ${suggestName(names, written)}`;
  return strayTerm ?? refuse('unknown-column', message);
}

/**
 * A stored choice that does not apply to a model is ignored, since the model may have changed around it. A flag was
 * typed for this model, so one that names a level of a column without such a level is a mistake.
 */
export function checkLevelFlags({ model, roles }: Design, { reference = [], positive }: Flags): Refusal | undefined {
  const { target, predictors } = roles;
  const targetLevels = (): string[] => (isFactor(target) ? target.levels : distinctValues(target).map(String));
  const checkClass = (flag: string, level: string): Refusal | undefined => {
    const levels = targetLevels();
    const isClasses = isFactor(target) || levels.length <= 2;
    if (isClasses && findLevel(levels, level) >= 0) return undefined;
    const hint = isClasses ? suggestName(levels, level) : `It is a number, so leave out ${flag}.`;
    return refuse('unknown-level', `${target.atom.label} has no class ${level}. ${hint}`);
  };
  const refusals = reference.map((text) => {
    const found = splitFlag('reference', text, model.scope);
    if (isRefusal(found)) return found;
    const { name, value } = found;
    const isNamed = ({ atom }: Variable): boolean => namesAtom(name, atom, model.scope);
    if (predictors.filter(isFactor).some(isNamed)) return undefined;
    if (isNamed(target)) return checkClass('--reference', value);
    const term = parseAtom(name, model.scope);
    const sources = isRefusal(term) ? [name] : term.sources;
    const user = predictors.findLast(({ atom }) => sources.every((source) => atom.sources.includes(source)));
    if (!user) return undefined;
    const hint = isFactor(user)
      ? `Did you mean --reference "${user.atom.label}=${value}"?`
      : `It enters as the number ${user.atom.label}; to make it a category, write C(${user.atom.key}).`;
    return refuse('unknown-level', `${name} has no levels in this model, so ${value} cannot be its reference. ${hint}`);
  });
  return refusals.find(isRefusal) ?? (positive === undefined ? undefined : checkClass('--positive', positive));
}
