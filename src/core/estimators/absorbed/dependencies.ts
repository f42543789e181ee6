import type { Checkpoint } from '../../base/checkpoint';
import { memoize } from '../../base/memoize';
import { listOf, plural } from '../../base/wording';
import { createColumns } from '../../design/columns/columns';
import type { CrossedFactor } from '../../design/columns/crossed';
import { splitTerms } from '../../design/columns/pieces';
import type { Design } from '../../design/design';
import { sourcesOf } from '../../design/variable';
import { type FoundDependency, modelDependencies, namedRelations } from '../../findings/dependencies';
import { fixesFor, interceptFixTitle } from '../../findings/fixes';
import type { Survey } from '../../findings/survey';
import { multiplyInto } from '../../linalg/multiply';
import { addSparse, mean, minus, moveSparse, norm } from '../../linalg/vector';
import { NullSpan } from '../../rank/null-span';
import { decideRank, type Rank } from '../../rank/rank';
import type { DependentSet } from '../../rank/sets';
import type { Cause, Dependency } from '../../report/dependency';
import { type Absorbed, absorbedOn, Absorption } from './absorption';

/** Columns that these absorbed factors determine. */
type WithinSet = DependentSet & { factors: CrossedFactor[] };

/** The dependencies that hold without the absorbed factors, and then those that hold only within their levels. */
export function absorbedDependencies(
  design: Design,
  rank: Rank,
  { absorbed }: Absorption,
  checkpoint: Checkpoint,
  survey?: Survey,
): FoundDependency[] {
  if (rank.dependent.length === 0) return [];
  const [intercept] = createColumns(design.rowSet, splitTerms([], true, 'treatment'), 'treatment', () => 0);
  const plain = { ...design, projection: undefined, columns: [intercept, ...design.columns] };
  const plainRank = decideRank(plain, checkpoint);
  const ordinary = modelDependencies(plain, plainRank, checkpoint, survey, (dependency) => ({
    ...dependency,
    columns: dependency.columns.filter((column) => column > 0).map((column) => column - 1),
    // The factors would take the place of an intercept that was removed.
    fixes: dependency.fixes.filter(({ title }) => title !== interceptFixTitle),
  }));
  const span = new NullSpan(rank.dependent);
  for (const vector of plainRank.nullVectors) span.add(moveSparse(vector, -1));

  const sets = new Map<string, WithinSet>();
  for (const relation of rank.nullVectors
    .toSorted((a, b) => a.indices.length - b.indices.length)
    .filter((vector) => span.add(vector))) {
    const variables = [...new Set(relation.indices.flatMap((column) => design.columns[column].piece.variables))];
    const weights = addSparse(new Float64Array(design.columns.length), relation);
    const values = multiplyInto(new Float64Array(design.rowSet.rowCount), design.columns, weights);
    const factors = determiningFactors(values, absorbed, checkpoint);
    const sources = sourcesOf([...variables, ...factors.flatMap((factor) => factor.variables)]);
    const cause: Cause = factors.length === 1 && variables.length === 1 ? 'nested' : 'combination';
    const set = memoize(sets, JSON.stringify(sources), () => ({ cause, variables, sources, factors, relations: [] }));
    set.relations.push(relation);
  }
  return [
    ...ordinary,
    ...[...sets.values()].map((set) => ({ cause: set.cause, describe: () => describe(design, rank, set, checkpoint) })),
  ];
}

/** Factors determine values if they leave less than this share of their spread. */
const leastLeft = 1e-7;

/** Factors that together determine some values, of which none can be spared. */
function determiningFactors(values: Float64Array, { factors }: Absorbed, checkpoint: Checkpoint): CrossedFactor[] {
  const spread = norm(minus(values, mean(values)));
  const determine = (some: CrossedFactor[]): boolean => {
    const absorption = new Absorption(absorbedOn(some.map(({ variables }) => variables)), undefined);
    return norm(absorption.residualOf(values, checkpoint)) <= leastLeft * spread;
  };
  const alone = factors.findLast((factor) => determine([factor]));
  if (alone) return [alone];
  return factors.reduce((kept, spare) => {
    const fewer = kept.filter((factor) => factor !== spare);
    return fewer.length > 1 && determine(fewer) ? fewer : kept;
  }, factors);
}

function describe(design: Design, rank: Rank, set: WithinSet, checkpoint: Checkpoint): Dependency {
  const { cause, variables, sources, relations, factors } = set;
  const columns = [...new Set(relations.flatMap(({ indices }) => indices))].sort((a, b) => a - b);
  const [piece] = new Set(columns.map((column) => design.columns[column].piece));
  const isWhole =
    variables.length === 1 &&
    relations.length >= design.columns.filter((column) => column.piece === piece).length - piece.full.length;
  const parts = relations[0].indices.map((column) => design.columns[column].name);
  const ofParts = parts.length === 1 ? parts[0] : `a combination of ${listOf(parts, 4)}`;
  const subject = isWhole ? variables[0].atom.label : ofParts;
  const labels = listOf(factors.map(({ label }) => label));
  const title =
    factors.length === 1 ? `${subject} is constant within each ${labels}` : `${labels} together determine ${subject}`;
  // No fix can leave a model without columns.
  const fixes = rank.rank === 0 ? [] : fixesFor(design, rank, set, variables.at(-1), checkpoint);
  const message = `${title.replace(/^a combination of/, 'A combination of')}, so its effect cannot be told from that of the absorbed levels. That leaves ${plural(columns.length, 'coefficient')} undetermined. ${fixes.length ? `${fixes[0].title}: the predictions stay the same.` : 'Add a column that varies within them, or stop absorbing.'}`;
  return {
    cause,
    sources,
    nullity: relations.length,
    severity: 'warning',
    title,
    equation: title,
    message,
    relations: namedRelations(design, relations),
    columns,
    fixes,
  };
}
