import type { Checkpoint } from '../../base/checkpoint';
import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { formatNumber, linesOf, listOf, plural } from '../../base/wording';
import type { Columns } from '../../design/columns/columns';
import { autoSolverFix, removalFix, ridgeFix } from '../../design/common-fixes';
import type { Design } from '../../design/design';
import { sourcesOf } from '../../design/variable';
import { poisson } from '../../family/poisson';
import type { Separation } from '../../inference/separation';
import { isPerfect } from '../../inference/statistics';
import { largest, minus, range, toSparse } from '../../linalg/vector';
import { type NearRelation, spreadOf } from '../../rank/near';
import { decideRank, parameterCount } from '../../rank/rank';
import { partLabel, relationParts, writeEquation } from '../../rank/relation';
import { findDependentSets } from '../../rank/sets';
import { defaultLinkFix } from '../../solve/finish';
import { tiedParts } from '../../solve/lasso/fit-net';
import { type Regression, singleLayer } from '../../solve/regression';
import type { Solution } from '../../solve/solution';
import { leastSquares } from '../../solve/submodel';
import { linesOfRows } from '../../table/table';

export function fitNotices(
  regression: Regression,
  solution: Solution,
  separation: Separation | undefined,
  checkpoint: Checkpoint,
): Notice[] {
  return [
    perfectFit(regression, solution, checkpoint),
    separation
      ? separated(regression, separation)
      : (onEdge(regression, solution) ?? notConverged(regression, solution)),
    infiniteShape(regression),
    notUnique(regression, solution, checkpoint),
    unequalScales(regression, checkpoint),
  ].filter((notice) => notice !== undefined);
}

export function nearNotice(
  { columns }: Columns,
  { weights, rSquared, sources }: NearRelation,
  fixFor?: (source: string) => Fix,
): Notice {
  const { text, subject } = writeEquation(relationParts(columns, weights), false);
  const spare = subject?.piece.variables[0].atom.sources[0] ?? sources[0];
  const hasDate = weights.indices.some((index) => columns[index].piece.numbers.some(({ isDate }) => isDate));
  const message = `${text}${hasDate ? ' (dates as days since 1970-01-01)' : ''}, leaving ${formatNumber(100 * (1 - rSquared), 2)}% of its variance. That is not exact, but it makes their coefficients unstable. Leave one of them out.`;
  return { code: 'near-dependency', message, sources, fixes: fixFor && [fixFor(spare)] };
}

function sourcesOfColumns({ columns }: Columns, indices: number[]): string[] {
  return sourcesOf(indices.flatMap((index) => columns[index].piece.variables));
}

function perfectFit(
  { design, rank, response, alpha }: Regression,
  solution: Solution,
  checkpoint: Checkpoint,
): Notice | undefined {
  if (!response.likelihood.isLeastSquares) return undefined;
  const { deviance, coefficients } =
    alpha > 0 || solution.descent
      ? leastSquares(rank, response, checkpoint)
      : { ...solution, coefficients: solution.particular };
  if (!isPerfect(deviance, response)) return undefined;
  const { label } = design.roles.target.atom;
  if (parameterCount(rank) >= design.rowSet.rowCount) {
    const message = `The design has as many independent columns as rows, so least squares would reproduce any target, and nothing is left to estimate errors from. Use fewer terms or a penalty.`;
    return { code: 'perfect-fit', message, sources: [], fixes: alpha > 0 ? [] : [ridgeFix] };
  }
  const { y } = response.whole ?? response;
  const spread = largest(minus(y, y[0]));
  const leaks = toSparse(coefficients).indices.filter((index) => {
    const { values } = design.columns[index].block;
    return Math.abs(coefficients[index]) * (values ? largest(values) : 1) > 1e-7 * spread;
  });
  const own = spread > 0 ? sourcesOfColumns(design, leaks) : [];
  const sources = spread > 0 ? [...own, ...sourcesOf(design.roles.absorbed)] : [];
  const message = sources.length
    ? `${label} is reproduced exactly by ${listOf(sources)}, so the target leaks into the predictors and tests mean nothing. Remove what would not be known beforehand.`
    : `${label} has the same value in every row used, so there is nothing to explain. Choose another target.`;
  return {
    code: 'perfect-fit',
    message,
    sources,
    fixes: own.slice(0, 3).map((name) => removalFix(design.model, name)),
  };
}

function separated({ design, response }: Regression, { rows, culprits, isComplete }: Separation): Notice {
  const { rowSet, columns, roles } = design;
  const sources = sourcesOfColumns(design, culprits);
  const { parts } = relationParts(columns, { indices: culprits, values: culprits.map(() => 1) });
  const names = isComplete || response.layers || parts.length === 0 ? sources : parts.map(partLabel);
  const lines = linesOfRows(
    design.store.table,
    rows.slice(0, 5).map((row) => rowSet.tableRow(row)),
  );
  const where = isComplete
    ? 'every row (complete separation)'
    : `${plural(rows.length, 'row')} (quasi-complete separation; ${linesOf(lines, rows.length)})`;
  const [verb, rest] = response.layers && !isComplete ? ['rule', ' out a class of'] : ['predict', ''];
  const message = `${listOf(names)} ${verb}${names.length === 1 ? 's' : ''}${rest} ${roles.target.atom.label} without error in ${where}. Those estimates grow without end, so their errors and p-values are withheld. Use ridge, or remove the column or merge the levels.`;
  return {
    code: 'separation',
    message,
    sources,
    count: rows.length,
    lines,
    fixes: [
      ...(design.absorption ? [] : [ridgeFix]),
      ...sources.slice(0, 2).map((name) => removalFix(design.model, name)),
    ],
  };
}

function onEdge({ design, response: { likelihood, y } }: Regression, { onEdge: rows }: Solution): Notice | undefined {
  if (!rows) return undefined;
  const lines = linesOfRows(
    design.store.table,
    rows.slice(0, 5).map((row) => design.rowSet.tableRow(row)),
  );
  const message = `Under the ${likelihood.link.name} link the fit presses the mean against ${y[rows[0]]} on ${linesOf(lines, rows.length)}, and can go no further. These estimates are not final, and have no errors. Use another link.`;
  return {
    code: 'not-converged',
    message,
    sources: [],
    count: rows.length,
    lines,
    fixes: [defaultLinkFix(likelihood)],
  };
}

function infiniteShape({ design: { roles }, response }: Regression): Notice | undefined {
  if (response.likelihood.family.shape?.value !== Infinity) return undefined;
  const message = `${roles.target.atom.label} varies no more than Poisson counts do, so θ is infinite and this is the Poisson fit.`;
  return {
    code: 'no-overdispersion',
    message,
    sources: roles.target.atom.sources,
    fixes: [{ title: 'Use Poisson regression', patch: { family: poisson.name } }],
  };
}

function notConverged({ design }: Regression, { converged, descent }: Solution): Notice | undefined {
  if (converged) return undefined;
  if (design.absorption) {
    const message =
      'The solve for the absorbed levels did not converge, so these estimates are not final, and have no errors. Absorb fewer factors, or keep only their best-connected rows.';
    return { code: 'not-converged', message, sources: sourcesOf(design.roles.absorbed) };
  }
  if (!descent)
    return {
      code: 'not-converged',
      message:
        'The solver stopped short of the minimum, so these estimates are not final. Standardise, simplify the model or raise α.',
      sources: [],
    };
  const message = `Gradient descent stopped after ${plural(descent.iterations, 'step')}, short of the minimum, so these estimates are not final. Use the auto solver.`;
  return {
    code: 'not-converged',
    message,
    sources: [],
    fixes: [autoSolverFix],
  };
}

function notUnique(
  { design }: Regression,
  { interchangeable = [] }: Solution,
  checkpoint: Checkpoint,
): Notice | undefined {
  if (interchangeable.length === 0) return undefined;
  const names = [...interchangeable].sort((a, b) => a - b).map((index) => design.columns[index].name);
  const sources = sourcesOfColumns(design, interchangeable);
  const shift = `This lasso solution is one of many: weight can move among ${listOf(names)} with the same predictions and penalty`;
  if (isTiedWithinFactors(design, interchangeable, checkpoint))
    return {
      code: 'not-unique',
      message: `${shift}. The differences between ${design.single ? 'classes and between ' : ''}levels stay the same.`,
      sources,
      isExpected: true,
    };
  return {
    code: 'not-unique',
    message: `${shift}, so which of them are zero is arbitrary. An elastic net has one solution.`,
    sources,
    fixes: [{ title: 'Switch to elastic net', patch: { penalty: { kind: 'elastic-net' } } }],
  };
}

/** Whether the only relations among these columns are that all of a factor's indicators sum to the intercept. */
function isTiedWithinFactors(design: Design, tied: number[], checkpoint: Checkpoint): boolean {
  return tiedParts(design, tied).every((part) =>
    findDependentSets(part, decideRank(part, checkpoint), checkpoint).every(({ cause }) => cause === 'dummy-trap'),
  );
}

function unequalScales(regression: Regression, checkpoint: Checkpoint): Notice | undefined {
  const { design } = singleLayer(regression);
  if (regression.alpha === 0 || design.model.penalty.standardize) return undefined;
  const plain = design.columns.filter(({ block }) => block.values && !block.codes);
  const deviations = plain.map((column) => Math.sqrt(spreadOf(design, column, checkpoint)));
  const order = range(plain.length)
    .filter((index) => deviations[index] > 0)
    .sort((a, b) => deviations[a] - deviations[b]);
  const [narrow, wide] = [order[0], order[order.length - 1]];
  if (order.length < 2 || deviations[wide] < 10 * deviations[narrow]) return undefined;
  const message = `${plain[wide].name} varies ${formatNumber(deviations[wide] / deviations[narrow], 2)} times as much as ${plain[narrow].name}, so the penalty shrinks ${plain[narrow].name} far more. Standardise to treat them alike.`;
  return {
    code: 'unequal-scales',
    message,
    sources: sourcesOfColumns({ ...design, columns: plain }, [wide, narrow]),
    fixes: [{ title: 'Standardise', patch: { penalty: { standardize: true } } }],
  };
}
