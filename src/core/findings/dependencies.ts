import type { Checkpoint } from '../base/checkpoint';
import type { Fix } from '../base/refusal';
import { listOf, plural } from '../base/wording';
import type { Columns, DesignColumn } from '../design/columns/columns';
import { ridgeFix } from '../design/common-fixes';
import type { Design } from '../design/design';
import { isFactor } from '../design/variable';
import type { Sparse } from '../linalg/vector';
import type { Model } from '../model/model';
import type { Rank } from '../rank/rank';
import type { ScanFinding } from '../rank/scan/own-rows';
import { type DependentSet, findDependentSets } from '../rank/sets';
import type { Cause, Dependency } from '../report/dependency';
import { explain, type Explanation } from './explain';
import { fixesFor, omitFix } from './fixes';
import { groupFixes } from './group-fixes';
import { findMinor } from './minor';
import type { Survey } from './survey';

const relationsShown = 20;

/** A dependent set, before the work of explaining it and finding its fixes. */
export interface FoundDependency {
  cause: Cause;
  describe: () => Dependency;
}

/** A kind of model may `amend` each. It is given the statement of what holds, without the advice. */
export function modelDependencies(
  design: Design,
  rank: Rank,
  checkpoint: Checkpoint,
  survey?: Survey,
  amend: (dependency: Dependency, statement: string) => Dependency = (dependency) => dependency,
): FoundDependency[] {
  const regrouping = survey && groupFixes(survey, design.model.stored, design);
  const complete = (set: DependentSet, explanation: Explanation, fixes: Fix[], isCounted = true): Dependency => {
    const columns = [...new Set(set.relations.flatMap(({ indices }) => indices))].sort((a, b) => a - b);
    const count = isCounted ? ` That leaves ${plural(columns.length, 'coefficient')} undetermined.` : '';
    const message = `${explanation.statement}${count} ${fixes[0].title}: the predictions stay the same.`;
    return amend({ ...describe(design, set, explanation), message, columns, fixes }, explanation.statement);
  };
  const describeSet = (set: DependentSet): Dependency => {
    const explanation = explain(design, set);
    const own = fixesFor(design, rank, set, explanation.spare, checkpoint);
    // The first fix must need no new reading of the file, since Fix all applies it.
    const fixes = set.cause === 'one-hot-group' && regrouping ? own.toSpliced(1, 0, ...regrouping(set.sources)) : own;
    return complete(set, explanation, fixes);
  };
  const sets = findDependentSets(design, rank, checkpoint);
  const ofGaps = sets.filter(({ relations }) =>
    relations.every(({ indices }) => indices.every((index) => marksGaps(design.columns[index]))),
  );
  const found = sets
    .filter((set) => ofGaps.length < 2 || !ofGaps.includes(set))
    .map((set) => ({ cause: set.cause, describe: () => describeSet(set) }));
  if (ofGaps.length < 2) return found;
  const describeGaps = (): Dependency => {
    const sources = [...new Set(ofGaps.flatMap((set) => set.sources))];
    const whole = { ...ofGaps[0], sources, relations: ofGaps.flatMap((set) => set.relations) };
    const title = `The gaps of ${listOf(sources, 2)} coincide`;
    const statement = `Some columns have their gaps in the same rows: ${ofGaps.map((set) => listOf(set.sources, 5)).join('; ')}. So the data cannot tell the indicators of those gaps apart.`;
    const fixes = [{ ...omitFix(design, whole, undefined), title: 'Keep one indicator of each' }, ridgeFix];
    return complete(whole, { title, statement, equation: explain(design, ofGaps[0]).equation }, fixes, false);
  };
  return [...found, { cause: ofGaps[0].cause, describe: describeGaps }];
}

function marksGaps({ piece, levels }: DesignColumn): boolean {
  const [variable, other] = piece.variables;
  if (!variable || other) return false;
  return isFactor(variable)
    ? !!variable.hasGapLevel && levels[0] === variable.levels.length - 1
    : !!variable.atom.marksFill;
}

export function scanDependencies(findings: ScanFinding[], survey: Survey, model: Model): Dependency[] {
  const minor = findMinor(findings, survey.table);
  const regrouping = groupFixes(survey, model);
  return findings.map(({ design, set }, at) => {
    const explanation = explain(design, set);
    return {
      ...describe(design, set, explanation),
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
): Omit<Dependency, 'message' | 'columns' | 'fixes'> {
  const named = namedRelations(design, relations);
  const nullity = relations.length;
  return { cause, sources, nullity, title, equation, relations: named, crossTable, severity: 'warning' };
}

export function namedRelations({ columns }: Columns, relations: Sparse[]): Dependency['relations'] {
  return relations
    .slice(0, relationsShown)
    .map(({ indices, values }) => Object.fromEntries(indices.map((index, at) => [columns[index].name, values[at]])));
}
