import { memoize } from '../../base/memoize';
import type { Sample } from '../../design/transforms/sample';
import type { Code, Language, Literal } from '../../design/transforms/spelling';
import { type Factor, isFactor, type Variable } from '../../design/variable';
import { clusterVariables } from '../../inference/errors/clustered';
import { argumentsOf, listIn, literalIn, pythonList, rPositions } from '../literal';
import { type Use, useKey } from '../plan/formula-plan';
import { spellAtom, spellColumn, spellExpression } from './expression';
import { gapsAs, indicators, tagColumns } from './helpers';
import {
  asCategory,
  asNumber,
  asPlain,
  bracketed,
  type Context,
  type FactorCode,
  inEveryRow,
  levelIn,
  precedences,
} from './operand';

export function spellFactor(factor: Factor, context: Context): FactorCode {
  const written = factor.hasGapLevel ? factor.levels.slice(0, -1) : factor.levels;
  const category = asCategory(spellAtom(factor, context), written, context);
  const code = { ...inEveryRow(category, context), levels: category.levels };
  const gap = context.data.gapLevelOf(factor);
  return gap === undefined ? code : { ...withGapLevel(code, gap, context), levels: [...code.levels, gap] };
}

function withGapLevel({ text }: Code, level: string, { definitions, language }: Context): Code {
  return { text: `${definitions.use(gapsAs)}(${text}, ${literalIn(language, level)})`, kind: 'text' };
}

/** A variable's numbers: a vector or, for tags, a curve or the listed levels of a factor, a matrix. `isTerm` says that it will stand in an R formula as it is. */
export function spellColumns({ variable, kept, against }: Use, context: Context, isTerm = false): Code {
  const { definitions, language } = context;
  const first = language === 'r' ? 1 : 0;
  const [subject] = variable.atom.sources;
  const matrix = (text: string): Code => ({ text, kind: 'number' });
  const positions = kept && (language === 'r' ? rPositions(kept) : pythonList(kept));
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
  const sample = isTerm && !kept ? sampleOf(variable, context) : undefined;
  const operand = spellAtom(variable, context, sample);
  let code = variable.parts ? operand : inEveryRow(asNumber(operand, context), context);
  if (variable.tags) {
    const gap = context.data.gapLevelOf(variable);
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

/** A call's first input in the rows used, if R would learn from them what Fullrank did. */
function sampleOf({ atom: { expression }, lessons }: Variable, context: Context): Sample | undefined {
  const { roles, rowSet } = context.design;
  // What is learned inside another lesson may have come from other rows.
  if (expression.kind !== 'call' || roles.frequency || lessons.size !== 1) return undefined;
  const input = spellExpression(expression.inputs[0], lessons, context).value();
  if (isFactor(input)) return undefined;
  return { values: rowSet.pick(input.values) };
}

export function spellNumber(variable: Variable, context: Context): Code {
  return spellColumns({ variable }, context);
}

/** The target as numbers: 1 for the positive class, if it has classes. */
export function spellTarget(context: Context): Code {
  const { design, fitted, language } = context;
  const { target } = design.roles;
  const positiveClass = fitted.report.model.positive;
  if (!isFactor(target)) {
    const code = spellNumber(target, context);
    const isIndicator = positiveClass === '1' && design.model.classes?.join() === '0,1';
    return positiveClass === undefined || isIndicator ? code : indicator(code, levelIn(code, positiveClass), language);
  }
  const code = spellFactor(target, context);
  return indicator(code, code.levels[target.levels.indexOf(positiveClass ?? '')], language);
}

/** A target of classes, and what these of them are among its values. */
export function spellClasses(classes: string[], context: Context): FactorCode {
  return asCategory(spellAtom(context.design.roles.target, context), classes, context);
}

/** The successes and the failures of a target that counts them. */
export function spellCounts(context: Context): Code[] {
  const { atom, lessons } = context.design.roles.target;
  const counts = context.fit.hasTrials && atom.expression.kind === 'call' ? atom.expression.inputs : [];
  return counts.map((count) => inEveryRow(asNumber(spellExpression(count, lessons, context), context), context));
}

function indicator(code: Code, level: Literal, language: Language): Code {
  const test = `${bracketed(code)} == ${literalIn(language, level)}`;
  return { text: language === 'r' ? `as.numeric(${test})` : `(${test}).astype(float)`, kind: 'number' };
}

/** The sum of the offsets. */
export function spellOffset(context: Context): string {
  return context.design.roles.offsets
    .map((offset) => bracketed(spellNumber(offset, context), precedences.sum))
    .join(' + ');
}

/** The product of the weights, the trials and, unless those repeat the rows, the frequencies. */
export function spellWeights(context: Context, withTrials = true): string {
  const { weights, frequency } = context.design.roles;
  const counts = withTrials ? spellCounts(context).map((count) => bracketed(count, precedences.sum)) : [];
  return [weights, context.fit.repeats ? undefined : frequency]
    .flatMap((weight) => (weight ? spellNumber(weight, context).text : []))
    .concat(counts.length > 0 ? `(${counts.join(' + ')})` : [])
    .join(' * ');
}

/** The columns that cluster the errors. */
export function spellClusters(context: Context): string[] {
  return clusterVariables(context.design).map(({ atom }) => asGroups(spellColumn(atom.sources[0], context), context));
}

/** R groups numbers by their first 15 digits, so it gets longer ids as text. */
export function asGroups({ text, bound = 0 }: Code, { language }: Context): string {
  return language === 'r' && bound >= 1e15 ? `sprintf("%.0f", ${text})` : text;
}

/** What is missing, or not finite, in just the rows that lack a variable. */
export function spellPresence(variable: Variable, context: Context): { text: string; mustBeFinite: boolean } {
  const { text, kind } = asPlain(spellAtom(variable, context), context);
  const hasInfinity = !isFactor(variable) && variable.values.some((value) => Math.abs(value) === Infinity);
  return { text, mustBeFinite: kind === 'number' && (variable.atom.expression.kind !== 'column' || hasInfinity) };
}

/** Whether R and patsy would put the levels in this order by themselves. */
export function isAscending(levels: Literal[]): boolean {
  return levels.every((level, at) => typeof level !== 'string' && (at === 0 || levels[at - 1] < level));
}

/** Spells each use once. A formula merges what is spelled alike, so `wrap` sets apart a spelling that is taken. */
export function distinctly(
  spell: (use: Use) => string,
  wrap: (text: string, use: Use) => string,
  taken: string[],
): (use: Use) => string {
  const texts = new Map<string, string>();
  const all = new Set(taken);
  return (use) =>
    memoize(texts, useKey(use), () => {
      let text = spell(use);
      while (all.has(text)) text = wrap(text, use);
      all.add(text);
      return text;
    });
}
