import { memoize } from '../../base/memoize';
import { isFactor, type Factor, type Variable } from '../../design/variable';
import { argumentsOf, listIn, literalIn, type Literal } from '../literal';
import type { DataPlan } from '../plan/data-plan';
import { useKey, type Use } from '../plan/formula-plan';
import { asNumber, spellColumn, spellExpression, type Code, type Context } from './expression';
import { gapsAs, indicators, tagColumns } from './helpers';

/** A factor's values in a script, and what each of its levels is among them. */
export interface FactorCode extends Code {
  levels: Literal[];
}

/** Digits that languages agree on, when they compute a number that is then a level. */
const levelDigits = 10;

export function spellFactor(factor: Factor, context: Context): FactorCode {
  const { definitions, plan } = context;
  const isR = definitions.language === 'r';
  let code = asNumber(spellExpression(factor.atom.expression, factor.lessons, context), context);
  const written = factor.hasGapLevel ? factor.levels.slice(0, -1) : factor.levels;
  let levels = written.map((level) => levelValue(level, code));
  const numbers = levels.filter((level) => typeof level === 'number');
  const call = (text: string): Code => ({ ...code, text, isTight: true });
  const isRead = factor.atom.sources.some((name) => spellColumn(name, context).text === code.text);
  if (!isRead && !numbers.every(Number.isInteger)) {
    code = call(`${isR ? '' : 'np.'}round(${code.text}, ${levelDigits})`);
    levels = numbers.map((level) => Math.round(level * 10 ** levelDigits) / 10 ** levelDigits);
  }
  // R matches levels by their text, which for a large number depends on its type.
  else if (isR && numbers.some((level) => Math.abs(level) >= 1e5)) code = call(`as.numeric(${code.text})`);
  const gap = plan.data.gapLevelOf(factor);
  return gap === undefined ? { ...code, levels } : { ...withGapLevel(code, gap, context), levels: [...levels, gap] };
}

function levelValue(level: string, { kind }: Code): Literal {
  if (kind === 'text') return level;
  if (kind === 'logical') return /^(t|1)/i.test(level);
  return Number.isNaN(Number(level))
    ? Date.parse(level.includes('T') ? level.replace(/Z?$/, 'Z') : level) / 86_400_000
    : Number(level);
}

function withGapLevel({ text }: Code, level: string, { definitions }: Context): Code {
  const call = `${definitions.use(gapsAs)}(${text}, ${literalIn(definitions.language, level)})`;
  return { text: call, kind: 'text', isTight: true };
}

/** A variable's numbers: a vector or, for tags, a curve or the listed levels of a factor, a matrix. */
export function spellColumns({ variable, kept, against }: Use, context: Context): Code {
  const { definitions, plan } = context;
  const { language } = definitions;
  const first = language === 'r' ? 1 : 0;
  const [subject] = variable.atom.sources;
  const matrix = (text: string): Code => ({ text, kind: 'number', isTight: true });
  const positions =
    kept &&
    listIn(
      language,
      kept.map((each) => each + first),
    );
  if (isFactor(variable)) {
    const { text, levels } = spellFactor(variable, context);
    const name = definitions.use(indicators);
    const equals = language === 'r' ? ' = ' : '=';
    const given = argumentsOf(
      listIn(language, levels),
      kept?.length !== levels.length && `kept${equals}${positions}`,
      against !== undefined && `against${equals}${against + first}`,
    );
    return matrix(definitions.shorten(subject, 'columns', (values) => `${name}(${values}, ${given})`, text));
  }
  let code = asNumber(spellExpression(variable.atom.expression, variable.lessons, context), context);
  if (variable.tags) {
    const gap = plan.data.gapLevelOf(variable);
    const name = definitions.use(tagColumns);
    const given = `${literalIn(language, variable.tags.separator)}, ${listIn(language, variable.tags.names)}`;
    const { text } = gap === undefined ? code : withGapLevel(code, gap, context);
    code = matrix(definitions.shorten(subject, 'tags', (values) => `${name}(${values}, ${given})`, text));
  }
  if (!positions) return code;
  const select = (values: string): string =>
    values + (language === 'r' ? `[, ${positions}, drop = FALSE]` : `[:, ${positions}]`);
  return matrix(definitions.shorten(subject, 'kept', select, code.text));
}

export function spellNumber(variable: Variable, context: Context): Code {
  return spellColumns({ variable }, context);
}

/** The target as numbers: 1 for the positive class, if it has classes. */
export function spellTarget(context: Context): Code {
  const { target } = context.plan.design.roles;
  const { positiveClass } = context.plan.data;
  const { language } = context.definitions;
  if (!isFactor(target) && (positiveClass === undefined || (positiveClass === '1' && target.extent.low === 0)))
    return spellNumber(target, context);
  const code = isFactor(target) ? spellFactor(target, context) : { ...spellNumber(target, context), levels: [] };
  const positive = isFactor(target) ? code.levels[target.levels.indexOf(positiveClass ?? '')] : Number(positiveClass);
  const test = `${tight(code)} == ${literalIn(language, positive)}`;
  return { text: language === 'r' ? `as.numeric(${test})` : `(${test}).astype(float)`, kind: 'number', isTight: true };
}

/** The sum of the offsets. */
export function spellOffset(context: Context): string {
  return context.plan.design.roles.offsets.map((offset) => spellNumber(offset, context).text).join(' + ');
}

/** The product of the weights, with the frequencies unless those repeat the rows. */
export function spellWeights(context: Context): string {
  const { weights, frequency } = context.plan.design.roles;
  return [weights, context.plan.fit.repeatsRows ? undefined : frequency]
    .flatMap((weight) => (weight ? spellNumber(weight, context).text : []))
    .join(' * ');
}

/** What is missing, or not finite, in just the rows that lack a variable. */
export function spellPresence(
  { variable, mayBeInfinite }: DataPlan['required'][number],
  context: Context,
): Code & { mustBeFinite: boolean } {
  const code = asNumber(spellExpression(variable.atom.expression, variable.lessons, context), context);
  return { ...code, mustBeFinite: mayBeInfinite && code.kind === 'number' };
}

export function tight({ text, isTight }: Code): string {
  return isTight ? text : `(${text})`;
}

/** Whether R and patsy would put the levels in this order by themselves. */
export function isAscending(levels: Literal[]): boolean {
  return levels.every((level, at) => typeof level !== 'string' && (at === 0 || levels[at - 1] < level));
}

/** Spells each use once. A formula merges what is spelled alike, so `wrap` sets apart a spelling that is taken. */
export function distinctly(
  spell: (use: Use) => string,
  wrap: (text: string) => string,
  taken: string[],
): (use: Use) => string {
  const [texts, all] = [new Map<string, string>(), new Set(taken)];
  return (use) =>
    memoize(texts, useKey(use), () => {
      let text = spell(use);
      while (all.has(text)) text = wrap(text);
      all.add(text);
      return text;
    });
}
