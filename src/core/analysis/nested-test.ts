import type { Checkpoint } from '../base/checkpoint';
import { formatNumber, listOf, pIs, plural } from '../base/wording';
import { labelOf } from '../design/columns/columns';
import { projected } from '../design/design';
import { errorKindOf } from '../inference/errors/kinds';
import { mostWaldRestrictions, waldStatistic } from '../inference/wald';
import { byLayer } from '../linalg/block-matrix';
import { Cholesky } from '../linalg/cholesky';
import { denseGram, gramEntry } from '../linalg/gram';
import { columnValues, multiplyInto, transposeMultiply } from '../linalg/multiply';
import { moveSparse, norm, range, type Sparse, unit } from '../linalg/vector';
import { residualOn } from '../rank/rank';
import type { ComparedModel } from '../report/comparison';
import type { BareFit } from './bare-fit';

/** A vector that a design leaves less than this share of lies in its span. */
const inSpan = 1e-8;

/** The test between two fits on the same rows, if one contains the other. */
export function nestedTest(
  earlier: BareFit,
  later: BareFit,
  checkpoint: Checkpoint,
): Omit<NonNullable<ComparedModel['test']>, 'against'> | undefined {
  const grows = later.fit.parameterCount > earlier.fit.parameterCount;
  const [small, large] = grows ? [earlier, later] : [later, earlier];
  const df = large.fit.parameterCount - small.fit.parameterCount;
  const [inner, outer] = [small, large].map(({ fit }) => fit.nesting?.(haveSameColumns(small, large)));
  if (df === 0 || !inner || !outer || scaleOf(small) !== scaleOf(large) || !contains(large, small, checkpoint))
    return undefined;
  if (inner.scale !== outer.scale || inner.parts?.some((part) => !outer.parts?.includes(part))) return undefined;
  const errors = errorKindOf(large.design.model);
  const chiSquared = errors?.isRobust
    ? waldAgainst(large, small, df, checkpoint)
    : Math.max(0, inner.loss - outer.loss) / outer.dispersion;
  if (!Number.isFinite(chiSquared)) return undefined;
  const { name, statistic, pValue } = (errors?.isRobust ? large.fit.jointTest : outer.test)(chiSquared, df);
  const how = errors?.label ? `, by Wald with ${errors.label(large.design.model)}` : '';

  const addedTerms = termsOf(large).filter((term) => !termsOf(small).includes(term));
  const added = listOf(addedTerms, 3);
  const change = `${grows ? 'Adding' : 'Removing'} ${added ? `${added} (${plural(df, 'column')})` : plural(df, 'column')}`;
  const [from, to] = (grows ? [inner, outer] : [outer, inner]).map(({ measure }) => measure.text);
  const sentence = `${change} takes ${outer.measure.name} from ${from} to ${to}: ${name} = ${formatNumber(statistic, 3)}, ${pIs(pValue)}${how}.`;
  return { statistic, df, pValue, sentence };
}

function scaleOf({ design: { roles }, fit }: BareFit): string {
  return [fit.likelihood.link.name, ...roles.offsets.map(({ atom }) => atom.key)].join();
}

function termsOf({ design: { terms, projection } }: BareFit): string[] {
  return [...terms.map(labelOf), ...(projection?.factors.map(({ label }) => label) ?? [])];
}

/** If one generic combination of the smaller design's columns and levels lies in the larger's span, all of them do. */
function contains(large: BareFit, { design, rank: { matrix, cholesky } }: BareFit, checkpoint: Checkpoint): boolean {
  const weights = Float64Array.from(cholesky.kept, (isKept, column) =>
    isKept ? (2 + Math.sin(column + 1)) / Math.sqrt(gramEntry(cholesky.gram, column, column)) : 0,
  );
  const values = multiplyInto(new Float64Array(matrix.rowCount), matrix.columns, weights);
  design.projection?.factors.forEach(({ codes }, at) =>
    codes.forEach((level, row) => (values[row] += Math.sin(level ** 2 + at) / Math.sqrt(values.length))),
  );
  const length = norm(values);
  return norm(residualOn(large.rank, projected(large.design, values, checkpoint))) <= inSpan * length;
}

/** Wald's statistic for the larger fit lying in the smaller's span. NaN if that is more than its own coefficients can say. */
function waldAgainst({ design, fit }: BareFit, small: BareFit, df: number, checkpoint: Checkpoint): number {
  if (!fit.covariance || df > mostWaldRestrictions) return NaN;
  const shared = new Set(small.design.columns.map(({ name }) => name));
  const added = range(design.columns.length).filter((column) => !shared.has(design.columns[column].name));
  const layers = byLayer(fit.columns);
  // Each added column, less what the smaller design explains of it, must be orthogonal to the fitted predictor.
  const byResiduals = (): Sparse[] => {
    const columns = added.map((column) => design.columns[column]);
    const rows = columns.map((column) => {
      const values = columnValues(column, design.rowSet.rowCount);
      const residual = residualOn(small.rank, projected(design, values.slice(), checkpoint));
      return transposeMultiply(columns, norm(residual) > inSpan * norm(values) ? residual : residual.fill(0));
    });
    const gram = denseGram(rows.length, (a, b) => rows[a][b] && rows[b][a]);
    const { kept } = new Cholesky(gram, checkpoint, (at, pivot) => pivot > inSpan * rows[at][at]);
    return rows.filter((_, at) => kept[at]).map((row) => ({ indices: added, values: [...row] }));
  };
  const isPlain = added.length * layers.length === df && shared.size + added.length === design.columns.length;
  const own = isPlain && added.every((column) => fit.rank.estimable[column]) ? added.map(unit) : byResiduals();
  const restrictions = layers.flatMap(({ start }) => own.map((restriction) => moveSparse(restriction, start)));
  return restrictions.length === df ? waldStatistic(fit.covariance, restrictions, fit.estimates) : NaN;
}

export function haveSameColumns(a: BareFit, b: BareFit): boolean {
  return a.rank.rank === b.rank.rank && termsOf(a).toSorted().join() === termsOf(b).toSorted().join();
}
