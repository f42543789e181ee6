import type { Checkpoint } from '../base/checkpoint';
import type { Fix } from '../base/refusal';
import { listOf, plural } from '../base/wording';
import { formulaPatch, isPoolable, poolFix, ridgeFix } from '../design/common-fixes';
import type { Design } from '../design/design';
import { allOf } from '../design/roles';
import { lostRows } from '../design/rows/row-filter';
import { isFactor, isPresent, type Variable } from '../design/variable';
import { withoutTerms } from '../formula/edit';
import { range } from '../linalg/vector';
import { NullSpan } from '../rank/null-span';
import { basisOf, type Rank } from '../rank/rank';
import type { DependentSet } from '../rank/sets';

export const interceptFixTitle = 'Remove the intercept';

/** Ways to end a dependency. The first never changes the rows used or the least-squares fitted values. */
export function fixesFor(
  design: Design,
  rank: Rank,
  set: DependentSet,
  spare: Variable | undefined,
  checkpoint: Checkpoint,
): Fix[] {
  const { model } = design;
  const omission = omitFix(design, set, spare);

  if (set.cause === 'dummy-trap') {
    // Names in `omit` belong to one coding, so a model that has some keeps its coding.
    const recode: Fix[] = model.omit.length ? [] : [{ title: 'Drop one level', patch: { coding: 'treatment' } }];
    const withIntercept = set.relations.some(({ indices }) =>
      indices.some((index) => design.columns[index].piece.term < 0),
    );
    const patch = formulaPatch(model, (terms) => ({ ...terms, intercept: false }));
    return [...recode, omission, ...(withIntercept ? [{ title: interceptFixTitle, patch }] : []), ridgeFix];
  }
  const candidates =
    set.cause === 'empty-cell' || set.cause === 'too-few-rows' ? [] : [...new Set([spare ?? [], set.variables].flat())];
  const removals = candidates
    .slice(0, set.cause === 'constant' || set.cause === 'one-hot-group' ? 1 : 4)
    .flatMap((variable) => removeTerm(design, rank, variable, checkpoint) ?? []);
  const safe = removals.filter(({ keepsRows }) => keepsRows).map(({ fix }) => fix);
  const others = removals.filter(({ keepsRows }) => !keepsRows).map(({ fix }) => fix);
  const [largest] = set.variables.filter(isFactor).sort((a, b) => b.levels.length - a.levels.length);
  const pooling =
    set.cause === 'nested' && largest && isPoolable(design, largest) ? [poolFix(model, largest.atom.sources[0])] : [];
  return [...(safe.length ? safe : [omission]), ...others, ...pooling, ridgeFix];
}

export function omitFix({ columns, model }: Design, set: DependentSet, spare: Variable | undefined): Fix {
  const preference = (index: number): number => {
    const { piece, levels } = columns[index];
    const isReference =
      piece.factors.length > 0 && piece.factors.every((factor, at) => model.droppedLevels.get(factor) === levels[at]);
    const merit =
      2 * piece.variables.length + (spare && piece.variables.includes(spare) ? 100 : 0) + Number(isReference);
    return merit + index / columns.length;
  };
  const involved = set.relations.flatMap(({ indices }) => indices);
  const span = new NullSpan(involved, preference);
  for (const relation of set.relations) span.add(relation);
  const names = span.pivots.sort((a, b) => a - b).map((index) => columns[index].name);
  const omitted = names.length > 2 ? plural(names.length, 'design column') : listOf(names);
  const title = `Omit ${set.cause === 'empty-cell' ? 'the empty cells' : omitted}`;
  return { title, patch: { omit: [...model.omit, ...names] } };
}

/** Removing a variable's own term, where the other columns span all that it does. */
function removeTerm(
  design: Design,
  rank: Rank,
  variable: Variable,
  checkpoint: Checkpoint,
): { fix: Fix; keepsRows: boolean } | undefined {
  const { columns, model, terms } = design;
  const uses = terms.filter((term) => term.includes(variable));
  if (uses.length !== 1 || uses[0].length !== 1 || variable.atom.marksFill) return undefined;
  const term = terms.indexOf(uses[0]);
  const own = range(columns.length).filter((index) => columns[index].piece.term === term);
  // Without an intercept, the next factor would take over the full coding, and its columns would be renamed.
  const recodesOthers = design.model.coding !== 'one-hot' && own.some((index) => columns[index].piece.full.length > 0);
  if (recodesOthers || own.length === columns.length) return undefined;
  if (own.length > rank.dependent.length || own.some((index) => rank.estimable[index])) return undefined;
  if (own.length > 1 && !keepsRank(design, rank, own, checkpoint)) return undefined;

  const { key, label } = variable.atom;
  const patch = formulaPatch(model, (all) => withoutTerms(all, (atoms) => atoms.length === 1 && atoms[0].key === key));
  const omit = design.omitted.filter(({ piece }) => piece.term !== term).map(({ name }) => name);
  const regained = regainedRows(design, key);
  const title = `Remove ${label}${regained ? ` and regain ${plural(regained, 'row')}` : ''}`;
  return {
    fix: { title, patch: omit.length < design.omitted.length ? { ...patch, omit } : patch },
    keepsRows: regained === 0,
  };
}

/** Whether the other columns span these. The null vectors rule most out, and the rows decide the rest. */
function keepsRank(design: Design, rank: Rank, removed: number[], checkpoint: Checkpoint): boolean {
  const span = new NullSpan(removed);
  for (const vector of rank.nullVectors) if (!span.isComplete) span.add(vector);
  const gone = new Set(removed);
  return span.isComplete && basisOf(design, (index) => !gone.has(index), checkpoint).cholesky.rank >= rank.rank;
}

function regainedRows({ unrestricted, store, rowSet, model }: Design, key: string): number {
  const own = unrestricted.predictors.find(({ atom }) => atom.key === key);
  if (!own?.hasGaps) return 0;
  const others = allOf(unrestricted).filter((variable) => variable !== own && variable.hasGaps);
  const lost = lostRows(store.table, rowSet, model.filter);
  return lost.filter((row) => !isPresent(own, row) && others.every((variable) => isPresent(variable, row))).length;
}
