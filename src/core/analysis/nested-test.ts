import type { Checkpoint } from '../base/checkpoint';
import { formatNumber, listOf, pIs, plural } from '../base/wording';
import { labelOf } from '../design/columns/columns';
import { gramEntry } from '../linalg/gram';
import { multiplyInto } from '../linalg/multiply';
import { norm } from '../linalg/vector';
import { residualOn } from '../rank/rank';
import type { ComparedModel } from '../report/comparison';
import type { BareFit } from './fit';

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
  const inner = small.fit.nesting?.();
  const outer = large.fit.nesting?.();
  if (df === 0 || !inner || !outer || scaleOf(small) !== scaleOf(large) || !contains(large, small, checkpoint))
    return undefined;
  const chiSquared = Math.max(0, inner.loss - outer.loss) / outer.dispersion;
  if (!Number.isFinite(chiSquared)) return undefined;
  const { name, statistic, pValue } = outer.test(chiSquared, df);

  const added = listOf(
    termsOf(large).filter((term) => !termsOf(small).includes(term)),
    3,
  );
  const change = `${grows ? 'Adding' : 'Removing'} ${added ? `${added} (${plural(df, 'column')})` : plural(df, 'column')}`;
  const [from, to] = (grows ? [inner, outer] : [outer, inner]).map(({ measure }) => measure.text);
  const sentence = `${change} takes ${outer.measure.name} from ${from} to ${to}: ${name} = ${formatNumber(statistic, 3)}, ${pIs(pValue)}.`;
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
  return (
    norm(residualOn(large.rank, large.design.projection?.residualOf(values, checkpoint) ?? values)) <= inSpan * length
  );
}
