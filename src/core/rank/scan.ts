import { checkWidth, createColumns, type Columns } from '../design/columns';
import { Frame } from '../design/frame';
import { splitTerms } from '../design/pieces';
import type { Study } from '../design/study';
import { isFactor, isPresent, type Variable } from '../design/variable';
import { columnAtom } from '../formula/terms';
import { indicesWhere } from '../linalg/codes';
import { largest } from '../linalg/vector';
import type { Checkpoint } from '../model/checkpoint';
import { findNearRelations, type NearRelation } from './near';
import { isConstant, relatedPairs, type Pair } from './pairs';
import { decideRank } from './rank';
import { isRecognizable } from './recognizable';
import { findDependentSets, type DependentSet } from './sets';

/** A dependent set of the file's columns, with the small design, on its own rows, that its relations refer to. */
export interface Finding {
  design: Columns;
  set: DependentSet;
}

export interface Scan {
  findings: Finding[];
  near: { design: Columns; relation: NearRelation }[];
  skipped: string[];
}

/** A relation must hold on this many more rows than it has free weights. */
const spareRows = 5;
/** The work, in rows × columns², that all searches on gappy columns may take together. */
const searchBudget = 4e9;

/** Finds the exact dependencies among a file's columns, each on every row where its own columns are present. */
export function scanTable(study: Study, mostColumns: number, checkpoint: Checkpoint): Scan {
  const all = study
    .scope({ version: 1 })
    .dot.map((name) => study.variable(columnAtom(name), { version: 1 }) as Variable);
  const affordable = new Set(narrowest(all.filter(isFittable), (width) => width <= mostColumns));
  const scan: Scan = {
    findings: [],
    near: [],
    skipped: all.filter((variable) => !affordable.has(variable)).map(({ atom }) => atom.label),
  };
  const confirm = (variables: Variable[]): boolean => {
    const finding = confirmOnOwnRows(study, variables, checkpoint);
    if (finding) scan.findings.push(finding);
    return !!finding;
  };

  const candidates = all.filter((variable) => affordable.has(variable));
  const constants = candidates.filter(isConstant);
  for (const variable of constants) confirm([variable]);
  const varying = candidates.filter((variable) => !constants.includes(variable));
  const determined = reportPairs(
    relatedPairs(varying, () => checkpoint('Scanning')),
    confirm,
  );

  const seen = new Set<string>();
  for (const variables of searchGroups(
    varying.filter((variable) => !determined.has(variable)),
    study.table.rowCount,
  )) {
    const design = designOn(study, variables);
    if (!design) continue;
    const rank = decideRank(design, checkpoint);
    for (const { sources, cause } of findDependentSets(design, rank, checkpoint)) {
      const key = JSON.stringify([...sources].sort());
      if (cause !== 'combination' || seen.has(key)) continue;
      seen.add(key);
      confirm(varying.filter(({ atom }) => sources.includes(atom.label)));
    }
    if (!design.frame.rows)
      scan.near = findNearRelations(design, rank, checkpoint).map((relation) => ({ design, relation }));
  }
  return scan;
}

function isFittable(variable: Variable): boolean {
  if (isFactor(variable)) return true;
  const size = largest(variable.hasGaps ? variable.values.filter(Number.isFinite) : variable.values);
  return size === 0 || (size < 1e70 && size > 1e-70);
}

/** As many variables as fit, narrowest first, in their own order. */
function narrowest(variables: Variable[], fits: (width: number) => boolean): Variable[] {
  const widthOf = (variable: Variable): number => (isFactor(variable) ? variable.levels.length - 1 : 1);
  let width = 1;
  const kept = new Set(
    [...variables].sort((a, b) => widthOf(a) - widthOf(b)).filter((variable) => fits((width += widthOf(variable)))),
  );
  return variables.filter((variable) => kept.has(variable));
}

/** Reports the pairs that do not follow from earlier ones. Returns the variables that another makes redundant. */
function reportPairs(pairs: Pair[], confirm: (variables: Variable[]) => boolean): Set<Variable> {
  const links = new Map<Variable, Variable[]>();
  const redundant = new Set<Variable>();
  for (const { cause, variables } of pairs) {
    const [a, b] = variables;
    const reached = new Set([a]);
    for (const variable of reached) for (const next of links.get(variable) ?? []) reached.add(next);
    if (reached.has(b) || !confirm(variables)) continue;
    links.set(a, [...(links.get(a) ?? []), b]);
    if (cause === 'equivalent') links.set(b, [...(links.get(b) ?? []), a]);
    // A factor spans a number that relabels it, but not the reverse.
    const [kept, spare] = !isFactor(a) && isFactor(b) ? [b, a] : [a, b];
    if (!kept.hasGaps && !redundant.has(kept) && isFactor(kept) === isFactor(spare)) redundant.add(spare);
  }
  return redundant;
}

/**
 * Groups of variables to search together, each on the rows where all of it is present: the complete ones; for each
 * gappy one, those that are complete beside it; and as many gappy ones as leave enough rows.
 */
function* searchGroups(variables: Variable[], rowCount: number): Generator<Variable[]> {
  const gaps = new Map(
    variables.map((variable) => [
      variable,
      indicesWhere(variable.hasGaps ? rowCount : 0, (row) => !isPresent(variable, row)),
    ]),
  );
  const gapsOf = (variable: Variable): Uint32Array => gaps.get(variable) as Uint32Array;
  const gappy = variables.filter(({ hasGaps }) => hasGaps).sort((a, b) => gapsOf(a).length - gapsOf(b).length);
  const seen = new Set<string>();
  let work = 0;
  function* offer(lost: Uint8Array, among: Variable[]): Generator<Variable[]> {
    const rows = rowCount - lost.reduce((sum, flag) => sum + flag, 0);
    const group = narrowest(
      among.filter((variable) => gapsOf(variable).every((row) => lost[row])),
      (width) => width + spareRows <= rows,
    );
    const key = group.map((variable) => variables.indexOf(variable)).join();
    if (group.length < 2 || seen.has(key) || work > searchBudget) return;
    seen.add(key);
    work += rows * group.length ** 2;
    yield group;
  }
  const lose = (lost: Uint8Array, variable: Variable): Uint8Array => {
    const more = lost.slice();
    for (const row of gapsOf(variable)) more[row] = 1;
    return more;
  };

  const none = new Uint8Array(rowCount);
  yield* offer(none, variables);
  let lost: Uint8Array = none;
  for (const variable of gappy) {
    const more = lose(lost, variable);
    if (
      rowCount - more.reduce((sum, flag) => sum + flag, 0) >=
      Math.min(rowCount / 4, 2 * variables.length + spareRows)
    )
      lost = more;
  }
  yield* offer(lost, variables);
  for (const variable of gappy) yield* offer(lose(none, variable), variables);
  // Gaps that together leave too few rows may still spare any three numbers, such as a total and its parts.
  const numbers = gappy.filter((variable) => !isFactor(variable) && !gapsOf(variable).every((row) => lost[row]));
  const allNumbers = variables.filter((variable) => !isFactor(variable));
  const partners = gappy.filter((variable) => !isFactor(variable)).slice(0, 12);
  for (const a of numbers.slice(0, 12)) {
    for (const [at, b] of partners.entries())
      for (const c of partners.slice(at)) yield* offer([a, b, c].reduce(lose, none), allNumbers);
  }
}

/** Treatment coding with an intercept, on the rows where all the variables are present. */
function designOn(study: Study, variables: Variable[]): Columns | undefined {
  const { rowCount } = study.table;
  const gappy = variables.filter(({ hasGaps }) => hasGaps);
  const rows = gappy.length
    ? indicesWhere(rowCount, (row) => gappy.every((variable) => isPresent(variable, row)))
    : undefined;
  // The frame of all rows is shared with models; the others would only crowd theirs out.
  const frame = rows ? new Frame(rows.length, rows) : study.frame([]);
  const pieces = splitTerms(
    variables.map((variable) => [frame.restrict(variable)]),
    true,
    'treatment',
  );
  if (frame.rowCount <= spareRows || checkWidth(pieces, 'treatment')) return undefined;
  return { frame, columns: createColumns(frame, pieces, 'treatment', () => 0), eliminateAbove: study.eliminateAbove };
}

function confirmOnOwnRows(study: Study, variables: Variable[], checkpoint: Checkpoint): Finding | undefined {
  const design = designOn(study, variables);
  if (!design) return undefined;
  const sources = variables.map(({ atom }) => atom.label);
  if (variables.length === 1 && isFactor(variables[0])) {
    const pieces = splitTerms([[design.frame.restrict(variables[0])]], true, 'one-hot');
    const columns = createColumns(design.frame, pieces, 'one-hot', () => 0);
    const relations = [{ indices: [0, 1], values: [-1, 1] }];
    return {
      design: { ...design, columns },
      set: { cause: 'constant', variables: pieces[1].variables, sources, relations },
    };
  }
  const rank = decideRank(design, checkpoint);
  if (design.frame.rowCount < rank.rank + spareRows) return undefined;
  const set = findDependentSets(design, rank, checkpoint).find((found) => found.sources.length === sources.length);
  if (!set || (set.cause === 'constant') !== (variables.length === 1)) return undefined;
  const isWorthIt = set.cause === 'constant' || set.relations.some((relation) => isRecognizable(design, relation));
  return isWorthIt ? { design, set } : undefined;
}
