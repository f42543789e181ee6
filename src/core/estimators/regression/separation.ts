import type { DesignColumn } from '../../design/columns/columns';
import { sourcesOf } from '../../design/variable';
import { Cholesky } from '../../linalg/cholesky';
import { largest, range } from '../../linalg/vector';
import { basisCoordinates, weightedGram } from '../../solve/coordinates';
import { newton } from '../../solve/newton';
import { tolerances } from '../../solve/tolerances';
import { basisInLayers } from '../multinomial/layers';
import { escapeAlong, gainOf, relativeMoves } from './motion';
import type { Escape, Regression, RowValues, Separation, Solved } from './regression';
import { constantPredictor, type Response } from './response';
import { rowLoss } from './row-loss';

/** Among more columns of the file, the refits that would thin them out cost too much. */
const mostThinned = 32;
const { leastMove } = tolerances;

/** Separation in the sense of Albert and Anderson (1984), for any family whose mean has an end. */
export function findSeparation(solved: Solved): Separation | undefined {
  const { design, rank, response, solution, checkpoint } = solved;
  const { escape, information } = solution;
  const cells = escape && separatedRows(response, escape, solution.rows());
  if (!cells?.length || !escape || !information) return undefined;
  const reach = reachOf(design.columns, escape);
  const growing = farReaching(reach);
  // The separated rows now weigh nothing. A coefficient that rests on them has far more variance than if they did.
  const weights = (information.products.weights as Float64Array).slice();
  for (const row of cells) weights[row] = response.weights?.[row] ?? 1;
  const restored = new Cholesky(weightedGram(basisCoordinates(rank, 0), weights, checkpoint), checkpoint);
  // Among several classes a cell is a row and a class that it is certain not to have.
  const { rowCount } = design.rowSet;
  const isComplete = cells.length === (response.layers ? weights.length - rowCount : rowCount);
  const unbounded = Uint8Array.from(rank.coefficientRows(), (row) =>
    Number(
      isComplete ||
        row.indices.some((column) => !information.cholesky.kept[column]) ||
        information.cholesky.inverseForm(row) > tolerances.lostInformation * restored.inverseForm(row),
    ),
  );
  for (const column of growing) unbounded[column] = 1;
  const rows = [...new Set(cells.map((cell) => cell % rowCount))].sort((a, b) => a - b);
  return { rows, isComplete, growing, culprits: findCulprits(solved, reach, cells.length) ?? growing, unbounded };
}

/**
 * A direction that moves every row towards its own outcome or not at all proves that the likelihood has no maximum.
 * Newton's last step is such a direction if any is.
 */
function separatedRows(response: Response, escape: Escape, { scores, predictor }: RowValues): number[] {
  const gains = relativeMoves(response, escape.predictor, predictor).map((move, row) =>
    gainOf(response, scores, row, move),
  );
  if (gains.some((gain) => gain <= -leastMove)) return [];
  return range(gains.length).filter((row) => gains[row] > leastMove / 10);
}

/** How far each column moves a row's predictor along the escape. */
function reachOf(columns: DesignColumn[], { coefficients }: Escape): Float64Array {
  return Float64Array.from(columns, ({ block: { values }, piece }, column) =>
    piece.term < 0 ? 0 : Math.abs(coefficients[column]) * (values ? bulkReach(values) : 1),
  );
}

/** The median distance from the first value, of those that differ from it. */
function bulkReach(values: Float64Array): number {
  const stride = Math.ceil(values.length / 1000);
  const distances = (step: number): Float64Array =>
    values.filter((value, row) => row % step === 0 && value !== values[0]).map((value) => Math.abs(value - values[0]));
  const sampled = distances(stride);
  const found = (sampled.length ? sampled : distances(1)).sort();
  return found.at(found.length >> 1) ?? 0;
}

function farReaching(reach: Float64Array): number[] {
  const most = largest(reach);
  return range(reach.length).filter((column) => reach[column] > 0.02 * most);
}

/** Refits on some of the file's columns: on one alone, or else on the leading ones, less each that can be spared. */
function findCulprits(regression: Regression, reach: Float64Array, rowCount: number): number[] | undefined {
  const { design, response, checkpoint } = regression;
  const reads = design.columns.map(({ piece }) => sourcesOf(piece.variables));
  const order = range(reach.length).sort((a, b) => reach[b] - reach[a]);
  const suspects = [...new Set(order.flatMap((column) => reads[column]))];
  const culpritsAmong = (sources: string[]): number[] | undefined => {
    const kept = range(reads.length).filter((column) => reads[column].every((name) => sources.includes(name)));
    if (kept.length === 0) return undefined;
    const columns = kept.map((column) => design.columns[column]);
    const basis = basisInLayers({ ...design, columns }, () => true, checkpoint);
    const coordinates = basisCoordinates(basis, constantPredictor(response));
    const found = newton(rowLoss(coordinates, response, checkpoint), new Float64Array(kept.length), {}, checkpoint);
    if (found.outcome !== 'diverging') return undefined;
    const escape = escapeAlong(coordinates, response, found.step);
    if (separatedRows(response, escape, found.point.rows()).length < rowCount) return undefined;
    return farReaching(reachOf(columns, escape)).map((at) => kept[at]);
  };
  if (suspects.length === 1 || design.projection) return undefined;
  for (const name of suspects.slice(0, mostThinned)) {
    const alone = culpritsAmong([name]);
    if (alone) return alone;
  }
  for (let count = 2; count <= mostThinned; count *= 2) {
    let sources = suspects.slice(0, count);
    let culprits = culpritsAmong(sources);
    for (const spare of culprits ? sources.toReversed() : []) {
      const fewer = sources.filter((name) => name !== spare);
      const found = fewer.length > 1 && culpritsAmong(fewer);
      if (!found) continue;
      sources = fewer;
      culprits = found;
    }
    if (culprits || count >= suspects.length) return culprits;
  }
  return undefined;
}
