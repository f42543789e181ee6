import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal } from '../base/notice';
import { plural } from '../base/wording';
import type { Columns } from '../design/columns';
import { buildDesign, type Design } from '../design/design';
import { isFactor } from '../design/variable';
import type { VariableStore } from '../design/variable-store';
import { applyPatch, isPenalized, type Model } from '../model/model';
import { decideRank, type Rank } from '../rank/rank';
import type { Finding } from '../rank/scan';
import { findDependentSets, type DependentSet } from '../rank/sets';
import type { Dependency } from '../report/report';
import { explain, type Explanation } from './explain';
import { fixesFor } from './fixes';

const relationsShown = 20;

export function modelDependencies(design: Design, rank: Rank, checkpoint: Checkpoint): Dependency[] {
  const isHarmless = isPenalized(design.model);
  return findDependentSets(design, rank, checkpoint).map((set) => {
    const explanation = explain(design, set);
    const fixes = fixesFor(design, rank, set, explanation.spare, checkpoint);
    const columns = [...new Set(set.relations.flatMap(({ indices }) => indices))].sort((a, b) => a - b);
    const underPenalty =
      set.cause === 'dummy-trap'
        ? 'The penalty settles their coefficients, so keep all levels: dropping one would change the predictions.'
        : 'The penalty settles the coefficients, but how it shares the effect among them says nothing about the data.';
    const withoutPenalty = `That leaves ${plural(columns.length, 'coefficient')} undetermined. ${fixes[0].title}: the predictions stay the same.`;
    const message = `${explanation.statement} ${isHarmless ? underPenalty : withoutPenalty}`;
    return {
      ...describe(design, set, explanation),
      severity: isHarmless ? 'information' : 'warning',
      message,
      columns,
      fixes,
    };
  });
}

export function scanDependency({ design, set }: Finding): Dependency {
  const explanation = explain(design, set);
  return {
    ...describe(design, set, explanation),
    severity: 'warning',
    message: `${explanation.statement} ${scanAdvice(set, explanation)}`,
    columns: [],
    fixes: [],
  };
}

function scanAdvice({ cause, variables }: DependentSet, { spare, isAmongLevels }: Explanation): string {
  if (cause === 'constant') return 'Leave it out of models.';
  if (isAmongLevels) return 'In a model with these columns, omit the indicator of one of those levels.';
  // A category can say more than a number that it spans, so there the choice is not free.
  const isForced = cause === 'nested' || (cause === 'combination' && variables.some(isFactor));
  return `In a model, leave ${isForced && spare ? spare.atom.label : 'one of them'} out.`;
}

function describe(
  { columns }: Columns,
  { cause, sources, relations }: DependentSet,
  { title, equation, crossTable }: Explanation,
): Omit<Dependency, 'severity' | 'message' | 'columns' | 'fixes'> {
  const named = relations
    .slice(0, relationsShown)
    .map(({ indices, values }) => Object.fromEntries(indices.map((index, at) => [columns[index].name, values[at]])));
  return { cause, sources, nullity: relations.length, title, equation, relations: named, crossTable };
}

/** Applies recommended fixes until the design has full rank. */
export function fixAll(store: VariableStore, start: Model, checkpoint: Checkpoint): Model | Refusal {
  for (let model = start; ;) {
    const design = buildDesign(store, model);
    if (isRefusal(design)) return design;
    const rank = decideRank(design, checkpoint);
    const sets = findDependentSets(design, rank, checkpoint);
    if (sets.length === 0) return model;
    // A change of coding goes first, because it renames the columns that other fixes would omit.
    const set = sets.find(({ cause }) => cause === 'dummy-trap') ?? sets[0];
    model = applyPatch(model, fixesFor(design, rank, set, explain(design, set).spare, checkpoint)[0].patch);
  }
}
