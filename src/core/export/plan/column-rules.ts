// The columns that R and patsy make of a formula. Where they are not Fullrank's, a script lists its columns instead.
import { memoize } from '../../base/memoize';
import { splitTerms } from '../../design/columns/pieces';
import type { Design } from '../../design/design';
import { type Factor, partsOf } from '../../design/variable';
import { range } from '../../linalg/vector';
import { type ColumnRule, contrastOf, isCoded, type Use, useKey } from './formula-plan';

/** R orders a factor's levels so that the one left out is first or, under sum coding, last. */
export function rLevelOrder(design: Design, factor: Factor): number[] {
  const { coding, dropped } = contrastOf(design, factor);
  const all = range(factor.levels.length);
  const others = all.filter((level) => level !== dropped);
  return { treatment: [dropped, ...others], sum: [...others, dropped], 'one-hot': all }[coding];
}

/** R reduces a factor if the rest of its term lies within an earlier term. The terms come by degree. */
export const rColumns: ColumnRule = (terms, hasIntercept, design) => {
  const keys = terms.map((term) => term.map(useKey));
  const places = new Map([...new Set(keys.flat())].map((key, at) => [key, at]));
  const placeOf = (use: Use): number => places.get(useKey(use)) ?? 0;
  let lacksConstant = !hasIntercept;
  return terms.map((term, at) =>
    term
      .toSorted((a, b) => placeOf(a) - placeOf(b))
      .map((use) => {
        if (!isCoded(use)) return use;
        const rest = keys[at].filter((key) => key !== useKey(use));
        const isCovered =
          rest.length === 0 || keys.slice(0, at).some((each) => rest.every((key) => each.includes(key)));
        const isFull = lacksConstant || !isCovered;
        lacksConstant = false;
        return isFull ? { ...use, kept: rLevelOrder(design, use.variable) } : reduced(design, use.variable);
      }),
  );
};

/** patsy splits terms as Fullrank does, but first gathers those with the same numbers. */
export const patsyColumns: ColumnRule = (terms, hasIntercept, design) => {
  const buckets = new Map<string, Use[][]>([['', []]]);
  for (const term of terms) {
    const numbers = term.filter((use) => !isCoded(use));
    memoize(buckets, numbers.map(useKey).sort().join(), () => []).push(term);
  }
  const ordered = [...buckets.values()].flat();
  const coded = ordered.flat().filter(isCoded);
  if (coded.length === 0) return ordered;
  // patsy takes the text "nan" for a gap, so it makes no column of that level.
  if (coded.some(({ variable }) => variable.levels.some((level) => /^[-+]?nan$/i.test(level)))) return [];
  const variables = ordered.map((term) => term.map(({ variable }) => variable));
  return splitTerms(variables, hasIntercept, 'treatment')
    .filter(
      ({ term, numbers }) =>
        term >= 0 && numbers.every((part) => variables[term].some((whole) => partsOf(whole)[0] === part)),
    )
    .map(({ term, factors, full }) =>
      ordered[term].flatMap((use): Use | [] => {
        if (!isCoded(use)) return use;
        const { variable } = use;
        if (!factors.includes(variable)) return [];
        if (!full.includes(variable)) return reduced(design, variable);
        // Under sum coding patsy completes a factor with a constant column, which is none of Fullrank's.
        const isSum = contrastOf(design, variable).coding === 'sum';
        return { variable, kept: isSum ? [-1] : range(variable.levels.length) };
      }),
    );
};

function reduced(design: Design, variable: Factor): Use {
  const { coding, dropped } = contrastOf(design, variable);
  const kept = range(variable.levels.length).filter((level) => coding === 'one-hot' || level !== dropped);
  return { variable, kept, against: coding === 'sum' ? dropped : undefined };
}
