import { indicesBy } from '../../base/memoize';
import { type Refusal, refuse } from '../../base/refusal';
import { createColumns, type DesignColumn } from '../../design/columns/columns';
import { type CrossedFactor, crossFactors } from '../../design/columns/crossed';
import { splitTerms } from '../../design/columns/pieces';
import type { Design } from '../../design/design';
import { buildBlock } from '../../design/rows/row-set';
import { categoryAtom } from '../../design/transforms/categories';
import { type Factor, isFactor, type NumberVariable, type Variable } from '../../design/variable';
import type { Atom } from '../../formula/atom';
import { type Term, termKey } from '../../formula/terms';
import { sumByCode } from '../../linalg/codes';
import { columnValues } from '../../linalg/multiply';
import { addScaled, dot, mean, minus, norm, range, sum } from '../../linalg/vector';

/** What varies among a group's levels: its intercept or a slope. */
export interface Varying extends Pick<DesignColumn, 'name' | 'piece' | 'cells'> {
  /** Of the formula's random terms, and of that one's slopes. */
  term: number;
  slope?: Term;
  /** It is fitted as (value − centre) / scale, so that no unit matters. */
  centre: number;
  scale: number;
}

/** A category whose levels are pooled, with all that varies among them. */
export interface PooledGroup extends Readonly<CrossedFactor> {
  varying: Varying[];
  /** For each of those, on the rows used and as they are fitted. */
  values: Float64Array[];
  /** The entries of its relative Cholesky factor that are estimated, as row and column. */
  entries: [number, number][];
}

/** The largest first. */
export function pooledGroups({ model, roles, rowSet }: Design): PooledGroup[] | Refusal {
  const { random = [] } = model.formula;
  const variableOf = ({ key }: Atom): Variable => roles.pooled.find(({ atom }) => atom.key === key) as Variable;
  const curved = roles.pooled.find((variable) => (isFactor(variable) ? variable.isTags : variable.parts));
  if (curved)
    return refuse('formula-syntax', `${curved.atom.label} is several columns. Before the bar, write each by itself.`);
  return [...indicesBy(random, ({ group }) => termKey(group)).values()]
    .map((members): PooledGroup => {
      const varying = members.flatMap((term): Varying[] => {
        const { intercept, slopes } = random[term];
        // Each term is coded as a formula of its own, as in lme4.
        const variables = slopes.map((slope) => slope.map(variableOf));
        return createColumns(rowSet, splitTerms(variables, intercept, 'treatment'), 'treatment', () => 0).map(
          (column) => {
            const values = columnValues(column, rowSet.rowCount);
            const slope = column.piece.term < 0 ? undefined : slopes[column.piece.term];
            // With the intercept in its term, a shift only turns the covariance.
            const centre = intercept && slope ? mean(values) : 0;
            return {
              ...column,
              term,
              slope,
              centre,
              scale: norm(minus(values, centre)) / Math.sqrt(values.length) || 1,
            };
          },
        );
      });
      const entries = varying.flatMap((own, row) =>
        range(row + 1).flatMap((column): [number, number][] =>
          varying[column].term === own.term ? [[row, column]] : [],
        ),
      );
      const factor = crossFactors(random[members[0]].group.map((atom) => variableOf(categoryAtom(atom)) as Factor));
      return { ...factor, varying, entries, values: asFitted(varying, (own) => own, rowSet.rowCount) };
    })
    .sort((a, b) => b.size * b.varying.length - a.size * a.varying.length);
}

/** The values of what varies, on rows that have the twins of its variables. */
export function asFitted(varying: Varying[], twinOf: (own: Variable) => Variable, rowCount: number): Float64Array[] {
  return varying.map(({ piece, cells, centre, scale }) => {
    const block = buildBlock(piece.factors.map(twinOf) as Factor[], piece.numbers.map(twinOf) as NumberVariable[]);
    return columnValues({ block, cells }, rowCount).map((value) => (value - centre) / scale);
  });
}

/** Each group's relative Cholesky factor Λ, by rows, from all their estimated entries. */
export function factorsAt(groups: PooledGroup[], entries: ArrayLike<number>): Float64Array[] {
  let next = 0;
  return groups.map((group) => {
    const { length } = group.varying;
    const factor = new Float64Array(length * length);
    for (const [row, column] of group.entries) factor[row * length + column] = entries[next++];
    return factor;
  });
}

/** Of the error of one level's own mean, a smaller SD is none. */
const leastSd = 3e-3;

/** The rows of each group's Λ, with zeros in those of what does not vary. `weights` are the rows' information. */
export function cleanFactors(groups: PooledGroup[], entries: Float64Array, weights?: Float64Array): Float64Array[][] {
  return factorsAt(groups, entries).map((factor, group) => {
    const { size, varying, codes } = groups[group];
    const least = leastSd * Math.sqrt(size / (weights ? sum(weights) : codes.length));
    return varying
      .map((_, row) => factor.subarray(row * varying.length, (row + 1) * varying.length))
      .map((row) => row.map((entry) => (norm(row) < least ? 0 : entry)));
  });
}

/** From the rows of Λ: the covariance of what varies, in the columns' own units, over the residual variance. */
export function relativeCovariance({ varying }: PooledGroup, fitted: Float64Array[]): number[][] {
  const own = varying.map(({ scale, slope, term }, row) =>
    varying.reduce<Float64Array>(
      (total, other, at) =>
        !slope && other.term === term ? addScaled(total, fitted[at], -other.centre / other.scale) : total,
      fitted[row].map((entry) => entry / scale),
    ),
  );
  return own.map((a) => own.map((b) => dot(a, b)));
}

/** Of the residual SD, or of a log odds or rate. */
const usualSd = 0.5;
/** Of the residuals' variance. At 0 the criterion is flat. */
const leastShare = 0.003;

/** Where the search starts. Given residuals, an intercept's variance is that of a one-way analysis of them. */
export function startingEntries(groups: PooledGroup[], residuals?: Float64Array): Float64Array {
  const shares = groups.map(({ codes, size, counts }) => {
    if (!residuals) return NaN;
    const between = sum(sumByCode(residuals, { codes, size }).map((total, level) => total ** 2 / counts[level]));
    const byChance = size / codes.length;
    return Math.max(leastShare, (between / dot(residuals, residuals) - byChance) / (1 - byChance));
  });
  const left = Math.max(0.1, 1 - sum(shares));
  const all = groups.flatMap(({ entries, varying }, at) => {
    const sds = varying.map(({ slope }) => (!slope && Math.sqrt(shares[at] / left)) || usualSd);
    return entries.map(([row, column]) => (row === column ? sds[row] : 0));
  });
  return Float64Array.from(all);
}
