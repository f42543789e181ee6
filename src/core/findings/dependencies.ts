import type { Checkpoint } from '../base/checkpoint';
import { plural } from '../base/wording';
import type { Columns } from '../design/columns/columns';
import type { Design } from '../design/design';
import { isFactor } from '../design/variable';
import type { Sparse } from '../linalg/vector';
import type { Model } from '../model/model';
import type { Rank } from '../rank/rank';
import type { ScanFinding } from '../rank/scan/scan';
import { type DependentSet, findDependentSets } from '../rank/sets';
import type { Dependency } from '../report/dependency';
import { absorbedDependencies } from './absorbed-dependencies';
import { explain, type Explanation } from './explain';
import { fixesFor } from './fixes';
import { groupFixes } from './group-fixes';
import { findMinor } from './minor';
import type { Survey } from './survey';

const relationsShown = 20;

export function modelDependencies(design: Design, rank: Rank, checkpoint: Checkpoint, survey?: Survey): Dependency[] {
  if (design.absorption) return absorbedDependencies(design, rank, design.absorption, checkpoint, survey);
  const isHarmless = design.model.penalty.alpha !== 0;
  const regrouping = survey && groupFixes(survey, design.model.stored, design);
  return findDependentSets(design, rank, checkpoint).map((set) => {
    const explanation = explain(design, set);
    const isGroup = set.cause === 'one-hot-group';
    const isTrap = isGroup || set.cause === 'dummy-trap';
    const own = fixesFor(design, rank, set, explanation.spare, checkpoint);
    // The first fix must need no new reading of the file, since Fix all applies it.
    const fixes = isGroup && regrouping ? own.toSpliced(1, 0, ...regrouping(set.sources)) : own;
    const columns = [...new Set(set.relations.flatMap(({ indices }) => indices))].sort((a, b) => a - b);
    const underPenalty = penaltyAdvice(isTrap, design.model.penalty.lassoShare === 1);
    const withoutPenalty = `That leaves ${plural(columns.length, 'coefficient')} undetermined. ${fixes[0].title}: the predictions stay the same.`;
    const message = `${explanation.statement} ${isHarmless ? underPenalty : withoutPenalty}`;
    return {
      ...describe(design, set, explanation),
      severity: isHarmless ? 'information' : 'warning',
      isExpected: isHarmless && isTrap ? true : undefined,
      message,
      columns,
      fixes,
    };
  });
}

function penaltyAdvice(isTrap: boolean, isLasso: boolean): string {
  if (isTrap && isLasso)
    return 'Keep all levels: dropping one would change the predictions. Lasso settles the differences between levels, though it may be arbitrary which of them are zero.';
  if (isTrap)
    return 'The penalty settles their coefficients, so keep all levels: dropping one would change the predictions.';
  return `${isLasso ? 'Lasso chooses among them, perhaps arbitrarily,' : 'The penalty settles the coefficients,'} but how it shares the effect says nothing about the data.`;
}

export function scanDependencies(findings: ScanFinding[], survey: Survey, model: Model): Dependency[] {
  const [minor, regrouping] = [findMinor(findings, survey.table), groupFixes(survey, model)];
  return findings.map(({ design, set }, at) => {
    const explanation = explain(design, set);
    return {
      ...describe(design, set, explanation),
      severity: 'warning',
      message: `${explanation.statement} ${scanAdvice(set, explanation)}`,
      columns: [],
      rows: design.rowSet.rowCount,
      minor: minor[at],
      fixes: set.cause === 'one-hot-group' ? regrouping(set.sources) : [],
    };
  });
}

function scanAdvice({ cause, variables }: DependentSet, { spare, isAmongLevels }: Explanation): string {
  if (cause === 'constant') return 'Leave it out of models.';
  if (cause === 'one-hot-group') return 'Read them as one, and the coding will drop a level only where that is needed.';
  if (isAmongLevels) return 'In a model with these columns, omit the indicator of one of those levels.';
  // A category can say more than a number that it spans, so there the choice is not free.
  const isForced = cause === 'nested' || (cause === 'combination' && variables.some(isFactor));
  return `In a model, leave ${isForced && spare ? spare.atom.label : 'one of them'} out.`;
}

function describe(
  design: Columns,
  { cause, sources, relations }: DependentSet,
  { title, equation, crossTable }: Explanation,
): Omit<Dependency, 'severity' | 'message' | 'columns' | 'fixes'> {
  return {
    cause,
    sources,
    nullity: relations.length,
    title,
    equation,
    relations: namedRelations(design, relations),
    crossTable,
  };
}

export function namedRelations({ columns }: Columns, relations: Sparse[]): Dependency['relations'] {
  return relations
    .slice(0, relationsShown)
    .map(({ indices, values }) => Object.fromEntries(indices.map((index, at) => [columns[index].name, values[at]])));
}
