import type { Checkpoint } from '../../base/checkpoint';
import { indicesBy } from '../../base/memoize';
import type { DesignColumn } from '../../design/columns/columns';
import { type Design, shownDesignColumns } from '../../design/design';
import { sourcesOf } from '../../design/variable';
import { assembleGram } from '../../linalg/assemble';
import { type BlockColumn, byLayer, layerCount } from '../../linalg/block-matrix';
import { CrossProducts } from '../../linalg/cross-products';
import { mirror } from '../../linalg/dense/products';
import { ratiosOf, schurComplement } from '../../linalg/elimination';
import { denseColumn, densePosition, type Gram, gramEntry, isInRun, multiplyGram } from '../../linalg/gram';
import { addScaled, concatenate, dot, range, sum, unit } from '../../linalg/vector';
import type { Share } from '../../report/fit';
import type { Fit } from '../fit';
import { Explained } from './explained';
import { type Coalition, shapleyValues } from './shapley';

/**
 * Each source column's Shapley value, where a set of them is worth the R² of the fitted predictor on the terms that use
 * only those. It needs the cross products of the design, and no pass over the rows. Beside absorbed factors it is of what they leave.
 */
export function importanceOf(design: Design, fit: Fit, checkpoint: Checkpoint): Share[] {
  const layers = byLayer(fit.columns).map(
    ({ columns, start }) => new Map(columns.map((_, at) => [design.columns[at], fit.estimates[start + at]])),
  );
  const slopes = shownDesignColumns(design).filter(({ piece }) => piece.term >= 0);
  const sourcesIn = (columns: DesignColumn[]): string[] =>
    sourcesOf([...new Set(columns.map(({ piece }) => piece))].flatMap(({ variables }) => variables));
  const players = sourcesIn(
    slopes.filter((column) => !fit.settlesUndetermined || layers.some((own) => own.get(column) !== 0)),
  );
  // To omit a column that others span changes no fit, and so must change no share.
  const columns = [...slopes, ...design.omitted.filter(({ piece }) => piece.term >= 0)];
  const coefficients = range(layerCount(fit.columns)).map((layer) =>
    Float64Array.from(columns, (column) => layers[layer]?.get(column) ?? 0),
  );
  // Among classes only differences count.
  const average = new Float64Array(columns.length);
  for (const own of coefficients) addScaled(average, own, 1 / coefficients.length);
  const outcomes = coefficients.map((own) => (coefficients.length > 1 ? addScaled(own, average, -1) : own));
  const values =
    players.length > 1
      ? shapleyValues(coalitionOf(design, fit, columns, outcomes, players, checkpoint), checkpoint)
      : players.map(() => 1);
  const total = sum(values);
  return total > 0
    ? sourcesIn(slopes)
        .map((name) => ({ name, share: Math.max(0, values[players.indexOf(name)] ?? 0) / total }))
        .sort((a, b) => b.share - a.share)
    : [];
}

/** Each order of the columns is a factorisation, so keeping a run apart pays sooner than in a fit. */
const leastRun = 60;

/** The Gram matrix of the columns and, last, a constant. The longest run of indicators is kept apart. */
function gramOf(design: Design, { weights }: Fit, columns: DesignColumn[], checkpoint: Checkpoint): Gram {
  const { rowSet, projection, eliminateAbove } = design;
  const centred = columns.map((column): BlockColumn =>
    projection
      ? projection.columnOf(column, checkpoint).column
      : { block: column.block.codes ? column.block : rowSet.shift(column.block).shifted, cells: column.cells },
  );
  const isIndicator = ({ block, cells }: BlockColumn): boolean => !block.values && cells.indices.length === 1;
  const [longest = []] = [
    ...indicesBy(centred, (column) => (isIndicator(column) ? column.block : undefined)).values(),
  ].sort((a, b) => b.length - a.length);
  const count =
    longest.length > Math.min(eliminateAbove, leastRun)
      ? longest.filter((column, at) => column === longest[0] + at).length
      : 0;
  const matrix = {
    rowCount: rowSet.rowCount,
    columns: [...centred, { block: rowSet.block([], []), cells: unit(0) }],
    run: { start: longest[0] ?? 0, count },
  };
  return assembleGram(matrix, weights ? new CrossProducts(rowSet.rowCount, weights) : rowSet.products, checkpoint);
}

function coalitionOf(
  design: Design,
  fit: Fit,
  columns: DesignColumn[],
  outcomes: Float64Array[],
  players: string[],
  checkpoint: Checkpoint,
): Coalition {
  const gram = gramOf(design, fit, columns, checkpoint);
  const { run, width, diagonal } = gram;
  const ratios = ratiosOf(gram);
  const predictors = outcomes.map((own) => {
    const whole = concatenate([own, Float64Array.of(0)]);
    whole[columns.length] =
      -multiplyGram(gram, whole)[columns.length] / gramEntry(gram, columns.length, columns.length);
    return whole;
  });
  const crosses = predictors.map((own) => multiplyGram(gram, own));
  const whole = sum(crosses.map((cross, at) => dot(cross, predictors[at])));
  const inDense = (values: Float64Array): Float64Array =>
    new Float64Array(width).map((_, at) => values[denseColumn(run, at)]);
  const squares = new Float64Array(width).map((_, at) => gram.dense[at * width + at]);
  // With the run in the set, the other columns count for what it leaves of them.
  const means = crosses.map((cross) => diagonal.map((count, at) => count && cross[run.start + at] / count));
  const byRun = sum(means.map((own) => dot(own, own, diagonal)));
  const left = crosses.map((cross, at) => {
    const inRun = new Float64Array(cross.length);
    inRun.set(means[at], run.start);
    return inDense(addScaled(cross.slice(), multiplyGram(gram, inRun), -1));
  });
  const factors = [new Explained(gram.dense, crosses.map(inDense), squares, whole)];
  if (run.count > 0)
    factors.push(new Explained(mirror(schurComplement(gram, ratios, checkpoint), width), left, squares, whole - byRun));
  for (const factor of factors) factor.add([width - 1]);

  const terms = [...indicesBy(columns, ({ piece }) => piece).entries()].map(([{ variables }, members]) => ({
    needs: sourcesOf(variables).map((name) => players.indexOf(name)),
    hasRun: run.count > 0 && members.includes(run.start),
    positions: members.filter((column) => !isInRun(run, column)).map((column) => densePosition(run, column)),
  }));
  const termsOf = players.map((_, player) => terms.filter(({ needs }) => needs.includes(player)));
  const isIn = new Uint8Array(players.length);
  const joined: { group: number[]; counts: number[]; hasRun: boolean }[] = [];
  return {
    sizes: termsOf.map((own) => sum(own.map(({ positions, needs }) => positions.length / needs.length))),
    join(group) {
      let hasRun = !!joined.at(-1)?.hasRun;
      const added: number[] = [];
      const steps = group.map((player) => {
        isIn[player] = 1;
        for (const term of termsOf[player].filter(({ needs }) => needs.every((other) => isIn[other]))) {
          hasRun ||= term.hasRun;
          added.push(...term.positions);
        }
        return { hasRun, end: added.length };
      });
      joined.push({ group, counts: factors.map(({ count }) => count), hasRun });
      const alone = factors[0].add(added.slice(0, steps.findLast((step) => !step.hasRun)?.end ?? 0));
      const besideRun = factors.at(1)?.add(added) ?? [];
      return steps.map(({ hasRun, end }) => (hasRun ? byRun + besideRun[end] : alone[end]) / whole);
    },
    leave() {
      const { group, counts } = joined.pop() as (typeof joined)[number];
      for (const player of group) isIn[player] = 0;
      factors.forEach((factor, at) => factor.cutTo(counts[at]));
    },
  };
}
