import { memoize } from '../../core/base/memoize';
import { findName, suggestName } from '../../core/base/names';
import { isRefusal, type Refusal, refuse } from '../../core/base/refusal';
import { distinctValues } from '../../core/design/classes';
import { findLevel, namesAtom } from '../../core/design/columns/references';
import type { Design } from '../../core/design/design';
import { isFactor, type Variable } from '../../core/design/variable';
import { parseAtom } from '../../core/formula/atom';
import type { Scope } from '../../core/formula/scope';
import { quoteName } from '../../core/formula/tokens';
import type { Model } from '../../core/model/model';
import { applyPatch, columnPatch } from '../../core/model/patch';
import { validateModel } from '../../core/model/validate';

/** The flags of the form COLUMN=VALUE. */
export type ColumnFlags = Partial<Record<keyof typeof columnFlags, string[]>>;

/** Each is a key of a column's choices. Those that list texts may also come without a column, and then hold for all. */
export const columnFlags = {
  type: { flag: '--type', isList: false },
  reference: { flag: '--reference', isList: false },
  percent: { flag: '--percent', isList: false },
  blank: { flag: '--blank', isList: false },
  na: { flag: '--na', isList: true },
  alsoNa: { flag: '--also-na', isList: true },
};

export const columnKeys = Object.keys(columnFlags) as (keyof typeof columnFlags)[];

export function applyColumnFlags(base: Model, flags: ColumnFlags, scope: Scope): Model | Refusal {
  let model = base;
  for (const key of columnKeys) {
    const { flag, isList } = columnFlags[key];
    const stated = new Map<string | undefined, string[]>();
    for (const text of flags[key] ?? []) {
      const found = splitFlag(flag, text, scope);
      if (isRefusal(found) && (!isList || /[\w)]=/.test(text))) return found;
      const { name, value } = isRefusal(found) ? { name: undefined, value: text } : found;
      const items = memoize(stated, name, () => []);
      if (!isList && items.some((item) => item !== value))
        return refuse('usage', `${flag} gives ${name} both ${items[0]} and ${value}. Give one of them.`);
      items.push(...(isList ? value.split(',').filter(Boolean) : [value]));
      const change = { [key]: isList ? items : value };
      model = applyPatch(model, name === undefined ? { read: change } : columnPatch(model, name, change));
    }
  }
  return validateModel(model);
}

/** Splits at the first = that ends a column's name or, for a reference level, a term such as C(x). */
export function splitFlag(flag: string, text: string, scope: Scope): { name: string; value: string } | Refusal {
  const { names } = scope;
  let strayTerm: Refusal | undefined;
  for (const { index } of text.matchAll(/=/g)) {
    const written = text.slice(0, index);
    const value = text.slice(index + 1);
    const column = names[findName(names, written)] ?? names[findName(names, written.replace(/^`(.*)`$/s, '$1'))];
    if (column !== undefined) return { name: column, value };
    if (flag !== '--reference' || !written.endsWith(')')) continue;
    // Design columns spell a name without its backticks, and people copy it from there.
    const quoted = written.replace(/(?<=\().*(?=\)$)/s, (inner) =>
      findName(names, inner) < 0 ? inner : quoteName(inner),
    );
    const atom = parseAtom(quoted, scope);
    if (!isRefusal(atom)) return { name: written, value };
    strayTerm ??= refuse(atom.error.code, `In --reference ${written}: ${atom.error.message}`);
  }
  const [written] = text.split('=');
  const message = `${flag} takes COLUMN=VALUE, and the file has no column ${written} with = after it. ${suggestName(names, written)}`;
  return strayTerm ?? refuse('unknown-column', message);
}

/**
 * A stored choice that does not apply to a model is ignored, since the model may have changed around it. A flag was
 * typed for this model, so one that names a level of a column without such a level is a mistake.
 */
export function checkLevelFlags(
  { model, roles }: Design,
  { reference = [], positive }: ColumnFlags & { positive?: string },
): Refusal | undefined {
  const { target, predictors } = roles;
  const targetLevels = (): string[] =>
    isFactor(target)
      ? target.levels
      : (target.eventLevels ??
        distinctValues(target.parts?.[1] && target.isDuration ? target.parts[1] : target).map(String));
  const checkClass = (flag: string, level: string): Refusal | undefined => {
    const levels = targetLevels();
    const isClasses = isFactor(target) || target.isDuration || levels.length <= 2 || !!model.classes;
    if (isClasses && findLevel(levels, level) >= 0) return undefined;
    const hint = isClasses ? suggestName(levels, level) : `It is a number, so leave out ${flag}.`;
    return refuse('unknown-level', `${target.atom.label} has no class ${level}. ${hint}`);
  };
  const refusals = reference.map((text) => {
    const found = splitFlag('--reference', text, model.scope);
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
