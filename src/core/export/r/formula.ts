import type { Factor } from '../../design/variable';
import type { Likelihood } from '../../family/likelihood';
import { spellColumn } from '../code/expression';
import { asTerm, type Context } from '../code/operand';
import {
  distinctly,
  isAscending,
  spellClasses,
  spellColumns,
  spellCounts,
  spellFactor,
  spellOffset,
  spellTarget,
  spellWeights,
} from '../code/variable';
import { argumentsOf, fillLines, type Paragraph, rName, rVector } from '../literal';
import { rColumns, rLevelOrder } from '../plan/column-rules';
import type { FitPlan } from '../plan/fit-plan';
import { contrastOf, isCoded, planFormula, type Use } from '../plan/formula-plan';

export interface RFormula {
  text: string;
  /** The part of it before the tilde. */
  target: string;
  /** Sets the levels of `data`, and leaves `contrasts` if there are any. */
  preparation: string[];
  hasContrasts: boolean;
  labels: string[];
}

/** The target and these columns. fixest takes no contrasts, and keeps neither an offset nor what a term learned. */
export function rFormula(context: Context, columns = context.design.columns): RFormula {
  const { design } = context;
  const isFixest = !!design.projection;
  const rule = isFixest && design.model.coding !== 'treatment' ? undefined : rColumns;
  const { hasIntercept, terms, labels } = planFormula(design, columns, rule);
  const ordered = new Map<string, string>();
  const spellLevels = (factor: Factor): string => {
    const code = spellFactor(factor, context);
    const levels = rLevelOrder(design, factor).map((level) => code.levels[level]);
    const [name] = factor.atom.sources;
    const own = context.data.sources.find(({ column }) => column.name === name)?.name;
    const isColumn = own !== undefined && code.kind === 'text' && code.text === spellColumn(name, context).text;
    if (isColumn && !ordered.has(own)) {
      const column = /^[ -~]*$/.test(own)
        ? `data$${rName(own)}`
        : `data[[${rName(own).replace(/^`(.*)`$/s, (_, inner: string) => `"${inner.replaceAll('"', '\\"')}"`)}]]`;
      ordered.set(own, `${column} <- factor(${column}, levels = ${rVector(levels)})`);
      return code.text;
    }
    if (code.order?.length === levels.length && code.order.every((level, at) => level === levels[at])) return code.text;
    if (isAscending(levels)) return `factor(${code.text})`;
    const call = (values: string): string => `factor(${values}, levels = ${rVector(levels)})`;
    return context.definitions.shorten(name, 'levels', call, code.text);
  };
  // R finds a variable by its text, so it would confuse the call log(z) with a column of that name.
  const names = new Set(context.data.sources.map(({ name }) => name.replace(/\s/g, '')));
  const spellTerm = (use: Use): string => {
    const text = isCoded(use) ? spellLevels(use.variable) : asTerm(spellColumns(use, context, !isFixest));
    return text.endsWith(')') && names.has(text.replace(/\s/g, '')) ? setApart(text, use) : text;
  };
  // Inside another call R would forget what a term learned, so that is then written out.
  const setApart = (text: string, use: Use): string =>
    `identity(${isCoded(use) || text.startsWith('identity(') ? text : spellColumns(use, context).text})`;
  const target = rTarget(context);
  const spell = distinctly(spellTerm, setApart, [target]);
  const items = [
    ...(hasIntercept ? [] : ['0']),
    ...terms.map((term) => term.map(spell).join(':')),
    ...(design.roles.offsets.length > 0 && !isFixest ? [`offset(${spellOffset(context)})`] : []),
  ];
  const coded = new Set(terms.flat().flatMap((use) => (isCoded(use) ? use.variable : [])));
  const contrasts = [...coded].flatMap((variable) => {
    const { coding } = contrastOf(design, variable);
    const count = variable.levels.length;
    if (coding === 'treatment') return [];
    const text = spell({ variable });
    // R keys contrasts by its own spelling of the variable.
    const key = /^[\w.]+$/.test(text) ? `$${text}` : `[[deparse1(quote(${text}))]]`;
    return `contrasts${key} <- ${coding === 'sum' ? `contr.sum(${count})` : `contr.treatment(${count}, contrasts = FALSE)`}`;
  });
  return {
    target,
    text: `${target} ~ ${fillLines(items, '+').join('\n  ') || '1'}`,
    preparation: [...ordered.values(), ...(contrasts.length > 0 ? ['contrasts <- list()', ...contrasts] : [])],
    hasContrasts: contrasts.length > 0,
    labels,
  };
}

function rTarget(context: Context): string {
  const { layers, penalty } = context.fit;
  const counts = penalty || context.design.projection ? [] : spellCounts(context).map(({ text }) => text);
  if (counts.length > 0) return `cbind(${counts.join(', ')})`;
  if (!layers) return asTerm(spellTarget(context));
  const classes = [layers.reference ?? [], layers.classes].flat();
  const { text, levels } = spellClasses(classes, context);
  const isNamed = levels.every((level, at) => String(level) === classes[at]);
  const given = argumentsOf(`levels = ${rVector(levels)}`, !isNamed && `labels = ${rVector(classes)}`);
  const [subject] = context.design.roles.target.atom.sources;
  return context.definitions.shorten(subject, 'classes', (values) => `factor(${values}, ${given})`, text);
}

export function rFamily({ family: { spelling, shape }, link }: Likelihood, name = spelling.r): string {
  return `${name}(${argumentsOf(shape && shape.value < Infinity && `theta = ${shape.value}`, `link = "${link.name}"`)})`;
}

/** The argument that tells the family to the function that fits it without a penalty. */
export function rFamilyArgument({ likelihood, isLeastSquares, isFractional, errors }: FitPlan): string | undefined {
  const { rFitter, rForAmounts } = likelihood.family.spelling;
  if (isLeastSquares) return undefined;
  if (rFitter) return `link = "${likelihood.link.name}"`;
  // Robust errors do not depend on the dispersion, which is all that sets the two families apart.
  const isQuasi = isFractional && errors?.isRobust !== false;
  return `family = ${rFamily(likelihood, isQuasi ? rForAmounts : undefined)}`;
}

/** The arguments that go with a formula. Trials are in the target, and so not among the weights. */
export function rData({ hasContrasts }: RFormula, context: Context): Paragraph {
  const weights = spellWeights(context, false);
  return ['data = data', weights && `weights = ${weights}`, hasContrasts && 'contrasts = contrasts'];
}
