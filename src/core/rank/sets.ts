import type { Checkpoint } from '../base/checkpoint';
import { memoize } from '../base/memoize';
import type { Columns } from '../design/columns/columns';
import { sourcesOf, type Variable } from '../design/variable';
import { range, type Sparse } from '../linalg/vector';
import type { Cause } from '../report/dependency';
import { NullSpan } from './null-span';
import { groupsAmong, isOneHot } from './one-hot';
import { isConstant, relate, relatedPairs } from './pairs';
import { decideRank, type Rank } from './rank';
import { relationParts } from './relation';
import { cellCounts, columnsByPiece, dummyTraps, emptyColumns } from './structure';

/** Variables that are linearly dependent, from which none can be removed. */
export interface DependentSet {
  cause: Cause;
  /** For `constant` the constant one comes first, and for `nested` the one that determines the other. */
  variables: Variable[];
  sources: string[];
  /** Null vectors that earlier sets left unexplained. Over all sets they are a basis of the null space. */
  relations: Sparse[];
}

/** Reduces the null space to small sets: those that level codes show, then single variables, one-hot groups, pairs and the rest. */
export function findDependentSets(design: Columns, rank: Rank, checkpoint: Checkpoint): DependentSet[] {
  const span = new NullSpan(rank.dependent);
  const sets = new Map<string, DependentSet>();
  const record = (variables: Variable[], candidates: Sparse[], known?: Cause): void => {
    const relations = candidates.filter((vector) => span.add(vector));
    if (relations.length === 0) return;
    const sources = sourcesOf(variables);
    const found = classify(design, variables, relations, known);
    const key = JSON.stringify([found.cause, sources.toSorted()]);
    const set = memoize(sets, key, () => ({ ...found, sources, relations: [] }));
    set.relations = set.relations.concat(relations);
  };
  const variablesOf = (vectors: Sparse[]): Variable[] => {
    const isUsed = new Uint8Array(design.columns.length);
    for (const { indices } of vectors) for (const index of indices) isUsed[index] = 1;
    const pieces = new Set(design.columns.filter((_, index) => isUsed[index]).map(({ piece }) => piece));
    return [...new Set([...pieces].flatMap(({ variables }) => variables))];
  };
  /** The unexplained relations among these variables alone. */
  const within = (variables: Variable[]): { relations: Sparse[]; nullity: number; rank: number } => {
    const members = new Set(variables);
    const indices = range(design.columns.length).filter((index) =>
      design.columns[index].piece.variables.every((variable) => members.has(variable)),
    );
    const part =
      indices.length === design.columns.length
        ? rank
        : decideRank({ ...design, columns: indices.map((index) => design.columns[index]) }, checkpoint);
    const all = part.nullVectors.map((vector) => ({ ...vector, indices: vector.indices.map((at) => indices[at]) }));
    return { relations: all.filter((vector) => !span.contains(vector)), nullity: all.length, rank: part.rank };
  };

  if (span.isComplete) return [];
  for (const { variables, relations } of emptyColumns(design)) record(variables, relations, 'empty-cell');
  for (const { variables, relations } of dummyTraps(design)) {
    if (span.isComplete) break;
    record(variables, relations, 'dummy-trap');
  }
  const involved = span.isComplete ? [] : variablesOf(rank.nullVectors);
  const constants = involved.filter(isConstant);
  const varying = involved.filter((variable) => !constants.includes(variable));
  const recordWithin = (variables: Variable[]): void => {
    if (!span.isComplete) record(variables, within(variables).relations);
  };
  for (const variable of constants) recordWithin([variable]);
  for (const members of groupsAmong(varying, design.rowSet.rowCount)) recordWithin(members);
  for (const pair of span.isComplete ? [] : relatedPairs(varying, () => checkpoint('Checking dependencies')))
    recordWithin(pair.variables);

  const isSaturated = (count: number): boolean => count >= design.rowSet.rowCount;
  const leftOver: Sparse[] = [];
  for (const vector of [...rank.nullVectors].sort((a, b) => a.indices.length - b.indices.length)) {
    while (!span.isComplete && !span.contains(vector)) {
      const isForced = isSaturated(vector.indices.length - 1);
      let variables = isForced ? [] : variablesOf([vector]);
      let found = isForced ? undefined : within(variables);
      // With a single relation among them, no variable can be spared.
      for (const spare of found && found.nullity > 1 ? variables : []) {
        const fewer = variables.filter((variable) => variable !== spare);
        const smaller = within(fewer);
        if (smaller.relations.length > 0) [variables, found] = [fewer, smaller];
      }
      if (!found || isSaturated(found.rank)) {
        leftOver.push(vector);
        break;
      }
      record(variables, found.relations.length ? found.relations : [vector]);
    }
  }
  record(variablesOf(leftOver.filter((vector) => !span.contains(vector))), leftOver, 'too-few-rows');
  return [...sets.values()];
}

/** The first cause that applies. */
function classify(
  design: Columns,
  all: Variable[],
  relations: Sparse[],
  known?: Cause,
): Pick<DependentSet, 'cause' | 'variables'> {
  if (known === 'too-few-rows') return { cause: known, variables: all };
  const constant = all.find(isConstant);
  if (constant) return { cause: 'constant', variables: [constant, ...all.filter((variable) => variable !== constant)] };
  if (known) return { cause: known, variables: all };
  if (isOneHot(all, design.rowSet.rowCount)) return { cause: 'one-hot-group', variables: all };
  const crossed = [...columnsByPiece(design.columns).keys()].find(
    ({ factors, variables }) =>
      factors.length > 1 && variables.length === all.length && all.every((variable) => variables.includes(variable)),
  );
  if (crossed && cellCounts(design, crossed.factors).includes(0))
    return { cause: 'empty-cell', variables: crossed.variables };
  // Without an intercept, a factor may take part only by supplying the constant.
  const parts = relations.slice(0, 20).flatMap((relation) => relationParts(design.columns, relation).parts);
  const active =
    all.length === 2 ? all : all.filter((variable) => parts.some(({ piece }) => piece.variables.includes(variable)));
  const { cause = 'combination', variables = all } = (active.length === 2 && relate(active[0], active[1])) || {};
  return { cause, variables };
}
