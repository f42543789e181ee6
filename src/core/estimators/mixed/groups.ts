import type { Checkpoint } from '../../base/checkpoint';
import { indicesBy } from '../../base/memoize';
import { type Refusal, refuse } from '../../base/refusal';
import { levelsOfCell } from '../../design/columns/columns';
import { type CrossedFactor, crossFactors } from '../../design/columns/crossed';
import type { Design } from '../../design/design';
import { buildBlock } from '../../design/rows/row-set';
import { categoryAtom } from '../../design/transforms/categories';
import { type Factor, isFactor, type NumberVariable, type Variable } from '../../design/variable';
import type { Atom } from '../../formula/atom';
import { type Term, termKey } from '../../formula/terms';
import { sumByGroup } from '../../inference/errors/meat';
import { groupByCode } from '../../linalg/codes';
import { denseGram } from '../../linalg/gram';
import { columnValues } from '../../linalg/multiply';
import { addScaled, dot, mean, minus, norm, range, sum, unit } from '../../linalg/vector';
import { choleskyAbove } from '../../solve/newton';

/** What varies among a group's levels: its intercept or a slope. */
export interface Varying {
  name: string;
  /** Of the formula's random terms, and of that one's slopes. */
  term: number;
  slope?: Term;
  /** Whether it belongs to one level of a category. */
  isLevel: boolean;
  /** It is fitted as (value − centre) / scale, so that no unit matters. */
  centre: number;
  scale: number;
  valuesOn: (variableOf: (own: Variable) => Variable, rowCount: number) => Float64Array;
}

/** A category whose levels are pooled, with all that varies among them. */
export interface PooledGroup extends Pick<CrossedFactor, 'codes' | 'size' | 'label' | 'variables' | 'levelOf'> {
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
        const columns = [...(intercept ? [undefined] : []), ...slopes].flatMap((slope, at) =>
          columnsOf(slope?.map(variableOf) ?? [], at === 0).map((column) => ({ ...column, slope })),
        );
        return columns.map((column) => {
          const values = column.valuesOn((own) => own, rowSet.rowCount);
          // With the intercept in its term, a shift only turns the covariance.
          const centre = intercept && column.slope ? mean(values) : 0;
          return { ...column, term, centre, scale: norm(minus(values, centre)) / Math.sqrt(values.length) || 1 };
        });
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

export function asFitted(varying: Varying[], ...rows: Parameters<Varying['valuesOn']>): Float64Array[] {
  return varying.map(({ valuesOn, centre, scale }) => valuesOn(...rows).map((value) => (value - centre) / scale));
}

/** A product of variables. A category has a column for each level but the first, unless it comes first in its term. */
function columnsOf(variables: Variable[], isFirst: boolean): Pick<Varying, 'name' | 'isLevel' | 'valuesOn'>[] {
  const factors = variables.filter(isFactor);
  const numbers = variables.filter((variable) => !isFactor(variable));
  const cells = range(factors.reduce((count, { levels }) => count * levels.length, 1));
  const mark = isFirst ? '' : 'T.';
  return cells
    .filter((cell) => isFirst || levelsOfCell(factors, cell).every((level, at) => level !== factors[at].levels[0]))
    .map((cell) => {
      const levels = levelsOfCell(factors, cell).map((level, at) => `${factors[at].atom.label}[${mark}${level}]`);
      const valuesOn: Varying['valuesOn'] = (variableOf, rowCount) => {
        const block = buildBlock(factors.map(variableOf) as Factor[], numbers.map(variableOf) as NumberVariable[]);
        return columnValues({ block, cells: unit(cell) }, rowCount);
      };
      const name = [...levels, ...numbers.map(({ atom }) => atom.label)].join(':') || 'Intercept';
      return { name, isLevel: factors.length > 0, valuesOn };
    });
}

/** A column with less than this share of its sum of squares outside a span lies in it. */
const inSpan = 1e-11;

/** What two terms of a group both let vary, so that only the sum of its two variances shows. */
export function varyingTwice({ varying, values }: PooledGroup, checkpoint: Checkpoint): Varying | undefined {
  const dependent = (members: number[]): number[] => {
    const gram = denseGram(members.length, (a, b) => dot(values[members[a]], values[members[b]]));
    const { kept } = choleskyAbove(inSpan, gram, checkpoint);
    return members.filter((_, at) => !kept[at]);
  };
  const terms = [...indicesBy(varying, ({ term }) => term).values()];
  const repeated = terms.flatMap((own, at) =>
    terms
      .slice(0, at)
      .flatMap((other) =>
        dependent([...other, ...own]).filter((each) => own.includes(each) && !dependent(own).includes(each)),
      ),
  );
  return varying[repeated[0]];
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
  const shares = groups.map(({ codes, size }) => {
    if (!residuals) return NaN;
    const members = groupByCode(codes, size);
    const countOf = (level: number): number => members.starts[level + 1] - members.starts[level];
    const between = sum(sumByGroup(residuals, members).map((total, level) => total ** 2 / countOf(level)));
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
