import type { Fix } from '../../base/refusal';
import { listOf } from '../../base/wording';
import { inSentence } from '../../family/families';
import type { Likelihood } from '../../family/likelihood';
import { type Atom, columnAtom, toAtom } from '../../formula/atom';
import { withAbsorbed } from '../../formula/edit';
import type { Expression } from '../../formula/syntax';
import type { Term } from '../../formula/terms';
import { sum } from '../../linalg/vector';
import { indicatorOf, type TargetChoices } from '../classes';
import { formulaPatch } from '../common-fixes';
import type { FrameChoices, ModelFrame, Roles } from '../model-frame';
import { categorical } from '../transforms/categories';
import { type Factor, isFactor, type Variable } from '../variable';
import { crossFactors } from './absorption';

/** After the bar a number is a category, though it keeps its name. */
export function asCategory(atom: Atom): Atom {
  const { expression } = atom;
  const { start, end } = expression;
  const call: Expression = {
    kind: 'call',
    name: categorical.name,
    written: categorical.name,
    inputs: [expression],
    options: [],
    start,
    end,
  };
  return { ...toAtom(call), label: atom.label };
}

export function absorbedTermsOf({ formula }: FrameChoices, { absorbed }: Roles): Factor[][] {
  return (formula.absorbed ?? []).map((term) =>
    term.map((atom) => absorbed.find((each) => each.atom.key === asCategory(atom).key) as Factor),
  );
}

export function absorbFix(model: FrameChoices, terms: Term[]): Fix {
  const title = `Absorb ${listOf(
    terms.map((term) => term.map(({ label }) => label).join(':')),
    3,
  )}`;
  return { title, patch: { ...formulaPatch(model, (all) => withAbsorbed(all, terms)), omit: null } };
}

/** Why a model with these choices cannot have absorbed factors, if it cannot. */
export function whyNotAbsorbed({ family, link, isLeastSquares }: Likelihood): string | undefined {
  if (family.target.isPerClass ?? family.shape) return inSentence(family.title);
  const isBounded =
    link.hasUnits ?? family.range.some((end) => Number.isFinite(end) && Number.isFinite(link.predictor(end)));
  return isBounded && !isLeastSquares ? `the ${link.name} link` : undefined;
}

/**
 * A level whose target lies on one end of the family's range in all its rows, such as all zeros, is fitted exactly by an
 * infinite effect, and says nothing of the coefficients. Gives a variable that is absent in such rows, if there are any.
 */
export function informativeRows(
  { rowSet, roles }: ModelFrame,
  choices: FrameChoices & TargetChoices,
  tableRowCount: number,
): Variable | undefined {
  const { likelihood, classes, positive } = choices;
  const { target } = roles;
  const ends = likelihood.family.range.filter(Number.isFinite);
  const y =
    classes && positive >= 0 ? indicatorOf(target, classes, positive) : isFactor(target) ? undefined : target.values;
  if (!y || ends.length === 0 || !choices.formula.absorbed) return undefined;
  const factors = absorbedTermsOf(choices, roles).map(crossFactors);
  const isSettled = new Uint8Array(y.length);
  const blamed = new Set<string>();
  // Under two ends, to take one level's rows away can settle another.
  for (let before = -1; sum(isSettled) > before && (ends.length > 1 || before < 0);) {
    before = sum(isSettled);
    for (const { codes, size, label } of factors) {
      for (const end of ends) {
        const varies = new Uint8Array(size);
        for (let row = 0; row < y.length; row++) if (y[row] !== end && !isSettled[row]) varies[codes[row]] = 1;
        for (let row = 0; row < y.length; row++) {
          if (varies[codes[row]] || isSettled[row]) continue;
          isSettled[row] = 1;
          blamed.add(label);
        }
      }
    }
  }
  if (blamed.size === 0) return undefined;
  const codes = new Uint8Array(tableRowCount);
  isSettled.forEach((mark, row) => (codes[rowSet.tableRow(row)] = mark));
  const label = `${target.atom.label} ${ends.length > 1 ? 'never varies' : `is only ${ends[0]}`} within the row's ${[...blamed].join(' or ')}`;
  const key = JSON.stringify([
    label,
    choices.formula.target.key,
    factors.map((factor) => factor.label),
    rowSet.key,
    ends,
    positive,
  ]);
  return {
    kind: 'factor',
    atom: { ...columnAtom(''), key, label, sources: [] },
    codes,
    levels: ['kept'],
    counts: [],
    hasGaps: true,
    lessons: new Map(),
  };
}
