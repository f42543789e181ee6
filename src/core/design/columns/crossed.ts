import { memoize } from '../../base/memoize';
import { countCodes, type Grouping } from '../../linalg/codes';
import type { Factor } from '../variable';
import { labelOf } from './columns';

/** Some factors crossed, on the rows used. */
export interface CrossedFactor extends Grouping {
  counts: number[] | Float64Array;
  label: string;
  variables: Factor[];
  /** Its level where its variables have these, unless no row used has them together. */
  levelOf(levels: number[]): number | undefined;
}

export function crossFactors(variables: Factor[]): CrossedFactor {
  const [first, ...others] = variables;
  const lookups = others.map(() => new Map<number, number>());
  let grouping: Grouping = { codes: first.codes, size: first.levels.length };
  others.forEach(({ codes, levels }, at) => {
    const seen = lookups[at];
    const before = grouping.codes;
    const crossed = Uint32Array.from(codes, (code, row) =>
      memoize(seen, before[row] * levels.length + code, () => seen.size),
    );
    grouping = { codes: crossed, size: seen.size };
  });
  return {
    ...grouping,
    counts: others.length > 0 ? countCodes(grouping.codes, grouping.size) : first.counts,
    label: labelOf(variables),
    variables,
    levelOf: ([level, ...rest]) =>
      rest.reduce<number | undefined>(
        (found, code, at) => lookups[at].get(Number(found) * others[at].levels.length + code),
        level,
      ),
  };
}
