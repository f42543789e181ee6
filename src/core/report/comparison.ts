import { labelOf } from '../design/columns';
import { buildDesign, type Design } from '../design/design';
import { allOf } from '../design/roles';
import type { Study } from '../design/study';
import { crossValidate } from '../fit/cross-validation';
import type { Problem } from '../fit/fit';
import { findSeparation } from '../fit/separation';
import { summarize, type Statistics } from '../fit/statistics';
import { multiplyInto, transposeMultiply } from '../linalg/multiply';
import { chiSquaredTail, fTail } from '../linalg/distributions';
import { gramEntry } from '../linalg/gram';
import { norm, range } from '../linalg/vector';
import { modelTitle } from '../model/availability';
import type { Checkpoint } from '../model/checkpoint';
import type { Model } from '../model/model';
import { isRefusal, type Refusal } from '../model/notice';
import { formatCount, formatNumber, formatPValue, listOf, plural } from '../model/wording';
import { decideRank } from '../rank/rank';
import { listCoefficients } from './inference';
import { solve, type Solution } from './solve';

type Estimate = number | 'undetermined' | null;

export interface Comparison {
  models: ComparedModel[];
  /** `estimates` has one entry for each model: null where it lacks the coefficient. */
  coefficients: { name: string; estimates: Estimate[]; changesSign: boolean }[];
  /** Whether the models would become comparable, or more so, on the rows that they share. */
  offersCommonRows: boolean;
}

export interface ComparedModel {
  formula: string;
  title?: string;
  /** Why it could not be fitted. */
  error?: string;
  rows?: number;
  rank?: number;
  statistics?: Statistics;
  /** Ten-fold: the root mean squared error for least squares, otherwise the mean deviance. */
  crossValidated?: number;
  /** Why its figures cannot be set against the first model's. */
  notComparable?: string;
  /** Against the nearest earlier model that it contains, or that contains it. */
  test?: { against: number; statistic: number; df: number; pValue: number; sentence: string };
}

const mostCoefficients = 400;

export function compareModels(
  entries: { study: Study | Refusal; model: Model }[],
  onCommonRows: boolean,
  checkpoint: Checkpoint,
): Comparison {
  const own = entries.map(({ study, model }) => (isRefusal(study) ? study : buildDesign(study, model)));
  const designs = own.filter((design): design is Design => !isRefusal(design));
  const shared = (study: Study): ReturnType<typeof allOf> =>
    designs.filter((design) => design.study === study).flatMap(({ unrestricted }) => allOf(unrestricted));
  const solutions = own.map((first) => {
    const design =
      isRefusal(first) || !onCommonRows ? first : buildDesign(first.study, first.model, shared(first.study));
    return isRefusal(design) ? design : solve(design, decideRank(design, checkpoint), checkpoint);
  });
  const base = solutions.find((solution): solution is Solution => !isRefusal(solution))?.problem;
  const models: ComparedModel[] = [];
  const estimates = new Map<string, Estimate[]>();
  solutions.forEach((solution, index) => {
    const formula = entries[index].model.formula ?? '';
    if (isRefusal(solution)) return void models.push({ formula, error: solution.error.message });
    const { problem, fit } = solution;
    const { design, rank, target, alpha } = problem;
    for (const { name, estimate, estimable, unbounded } of listCoefficients(
      problem,
      fit,
      undefined,
      findSeparation(problem, fit),
      checkpoint,
    ).slice(0, mostCoefficients)) {
      estimates.set(
        name,
        (estimates.get(name) ?? entries.map(() => null)).with(
          index,
          estimable && !unbounded ? estimate : 'undetermined',
        ),
      );
    }
    const error = design.frame.rowCount > 2 ? crossValidate(problem, [alpha], checkpoint)[0].error : undefined;
    models.push({
      formula,
      title: modelTitle(design.model, target.family.name) + (alpha > 0 ? `, α = ${alpha}` : ''),
      rows: design.frame.rowCount,
      rank: rank.rank,
      statistics: summarize(problem, fit, checkpoint),
      crossValidated: error !== undefined && target.family.name === 'gaussian' ? Math.sqrt(error) : error,
      notComparable: base && difference(base, problem),
    });
    models[index].test = range(index)
      .reverse()
      .reduce<ComparedModel['test']>(
        (found, against) => found ?? nestedTest(solutions, models, against, index),
        undefined,
      );
  });
  const coefficients = [...estimates].map(([name, values]) => ({
    name,
    estimates: values,
    // The intercept means something else in each model, so its sign tells nothing.
    changesSign:
      name !== 'Intercept' && values.some((value) => Number(value) > 0) && values.some((value) => Number(value) < 0),
  }));
  return {
    models,
    coefficients,
    offersCommonRows:
      !onCommonRows && designs.some((design) => design.study === designs[0].study && !haveSameRows(design, designs[0])),
  };
}

function haveSameRows(a: Design, b: Design): boolean {
  const lineOf = ({ study, frame }: Design, row: number): number => study.table.lines[frame.tableRow(row)];
  return (
    a.frame === b.frame ||
    (a.frame.rowCount === b.frame.rowCount && range(a.frame.rowCount).every((row) => lineOf(a, row) === lineOf(b, row)))
  );
}

function difference(a: Problem, b: Problem): string | undefined {
  const [ours, theirs] = [a.design.roles, b.design.roles];
  if (ours.target.atom.key !== theirs.target.atom.key)
    return `another target (${theirs.target.atom.label}, not ${ours.target.atom.label})`;
  if (a.target.family !== b.target.family) return 'another family';
  if (ours.weights?.atom.key !== theirs.weights?.atom.key || ours.frequency?.atom.key !== theirs.frequency?.atom.key)
    return 'other weights';
  return haveSameRows(a.design, b.design)
    ? undefined
    : `other rows (${formatCount(b.design.frame.rowCount)} against ${formatCount(a.design.frame.rowCount)})`;
}

/** If one arbitrary combination of the smaller design's columns lies in the larger's span, all of them do. */
function spans({ rank: { matrix, factor } }: Problem, { rank: inner }: Problem): boolean {
  const weights = Float64Array.from(inner.factor.kept, (isKept, column) =>
    isKept ? (2 + Math.sin(column + 1)) / Math.sqrt(gramEntry(inner.factor.gram, column, column)) : 0,
  );
  const residual = multiplyInto(new Float64Array(matrix.rowCount), inner.matrix.columns, weights);
  const length = norm(residual);
  for (let step = 0; step < 2; step++)
    multiplyInto(residual, matrix.columns, factor.solve(transposeMultiply(matrix.columns, residual)), -1);
  return norm(residual) <= 1e-8 * length;
}

function nestedTest(
  solutions: (Solution | Refusal)[],
  models: ComparedModel[],
  against: number,
  index: number,
): ComparedModel['test'] {
  const [earlier, later] = [solutions[against], solutions[index]];
  if (isRefusal(earlier) || isRefusal(later) || difference(earlier.problem, later.problem)) return undefined;
  const grows = later.problem.rank.rank > earlier.problem.rank.rank;
  const [small, large] = grows ? [earlier, later] : [later, earlier];
  const df = large.problem.rank.rank - small.problem.rank.rank;
  const offsetsOf = ({ problem }: Solution): string => problem.design.roles.offsets.map(({ atom }) => atom.key).join();
  if (
    df === 0 ||
    small.problem.alpha + large.problem.alpha > 0 ||
    offsetsOf(small) !== offsetsOf(large) ||
    !spans(large.problem, small.problem)
  )
    return undefined;

  const isGaussian = large.problem.target.family.name === 'gaussian';
  const dfResidual = large.problem.target.observations - large.problem.rank.rank;
  const drop = Math.max(0, small.fit.deviance - large.fit.deviance);
  const statistic = isGaussian ? drop / df / (large.fit.deviance / dfResidual) : drop;
  if (!Number.isFinite(statistic) || (isGaussian && dfResidual <= 0)) return undefined;
  const pValue = isGaussian ? fTail(statistic, df, dfResidual) : chiSquaredTail(statistic, df);
  const termsOf = ({ problem }: Solution): string[] => problem.design.terms.map(labelOf);
  const added = listOf(
    termsOf(large).filter((term) => !termsOf(small).includes(term)),
    3,
  );
  const measure = (at: number): string =>
    isGaussian ? (models[at].statistics?.rSquared?.toFixed(3) ?? '–') : formatNumber(models[at].statistics?.deviance);
  const test = isGaussian ? `F(${df}, ${dfResidual})` : `likelihood ratio χ²(${df})`;
  const change = `${grows ? 'Adding' : 'Removing'} ${added ? `${added} (${plural(df, 'column')})` : plural(df, 'column')}`;
  const sentence = `${change} takes ${isGaussian ? 'R²' : 'the deviance'} from ${measure(against)} to ${measure(index)}: ${test} = ${formatNumber(statistic, 3)}, p ${pValue < 1e-300 ? '' : '= '}${formatPValue(pValue)}.`;
  return { against, statistic, df, pValue, sentence };
}
