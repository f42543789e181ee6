import { isRefusal, type Refusal, refuse } from '../base/refusal';
import { linesOf } from '../base/wording';
import { type Atom, distinctAtoms, spanOf } from '../formula/atom';
import { indicesWhere } from '../linalg/codes';
import { timeColumn } from '../table/shifts';
import { linesOfRows } from '../table/table';
import type { FrameChoices } from './frame-choices';
import { allOf, type Roles } from './roles';
import { filledAtom, indicatorAtoms } from './rows/fill';
import { refuseNoRows } from './rows/gaps';
import type { RowSet } from './rows/row-set';
import { categoryAtom } from './transforms/categories';
import { type Factor, isFactor, type NumberVariable, type Variable, withMissingLevel } from './variable';
import type { VariableStore } from './variable-store';

/** A model's variables, and the rows that it uses. */
export interface ModelFrame {
  rowSet: RowSet;
  /** On all rows of the table. */
  unrestricted: Roles;
  /** On the rows used. */
  roles: Roles;
}

/** `alsoPresent` names variables that are not in the model but must be present in its rows. */
export function buildFrame(
  store: VariableStore,
  choices: FrameChoices,
  alsoPresent: Variable[],
  informative?: Variable,
): ModelFrame | Refusal {
  const first = castRoles(store, choices, (variable) => variable);
  if (isRefusal(first)) return first;
  const weights = [first.weights, first.frequency].filter((weight) => weight !== undefined);
  const needed = [...allOf(first), ...alsoPresent, ...(informative ? [informative] : [])];
  const rowSet = store.rowSet(needed, weights, choices.filter, first.frequency);
  if (rowSet.rowCount === 0) return refuseNoRows(store.table, choices, rowSet, { ...first, informative });
  const learns = allOf(first).some(({ lessons }) => lessons.size > 0);
  const unrestricted = learns
    ? castRoles(store, choices, (variable) => store.relearn(variable, rowSet, choices.stored, first.frequency?.values))
    : first;
  if (isRefusal(unrestricted)) return unrestricted;
  const { target, offsets, cluster, secondCluster, absorbed } = unrestricted;
  for (const atom of indicatorAtoms(store.table, unrestricted.predictors, rowSet))
    unrestricted.predictors.push(store.variable(atom, choices.stored) as Variable);
  const predictors = unrestricted.predictors
    .map((variable) => rowSet.restrict(variable))
    .map((variable) => (isFactor(variable) && variable.isTags ? rowSet.splitTags(variable) : variable));
  const refusal = predictors.find(isRefusal);
  if (refusal) return refusal;
  const roles: Roles = {
    target: rowSet.restrict(target),
    predictors: predictors as Variable[],
    offsets: offsets.map((variable) => rowSet.restrict(variable)),
    weights: first.weights && rowSet.restrict(first.weights),
    frequency: first.frequency && rowSet.restrict(first.frequency),
    cluster: cluster && rowSet.restrict(cluster),
    secondCluster: secondCluster && rowSet.restrict(secondCluster),
    time: first.time && rowSet.restrict(first.time),
    absorbed: absorbed.map((factor) => rowSet.restrict(factor)),
    pooled: unrestricted.pooled.map((variable) => rowSet.restrict(variable)),
  };
  return { rowSet, unrestricted: { ...unrestricted, informative }, roles };
}

/** Evaluates everything that the model reads, on all rows of the table. */
function castRoles(
  store: VariableStore,
  choices: FrameChoices,
  settle: (variable: Variable) => Variable | Refusal,
): Roles | Refusal {
  const { stored, formula, gapsAreLevel, cluster, secondCluster } = choices;
  const atoms = distinctAtoms(formula.terms.flat());
  const barred = distinctAtoms(formula.absorbed?.flat().map(categoryAtom) ?? []);
  const inRandom = formula.random?.flatMap(({ group, slopes }) => [...group.map(categoryAtom), ...slopes.flat()]);
  const pooled = distinctAtoms(inRandom ?? []);
  const cast = (atom: Atom, mayFill = false): Variable | Refusal => {
    const written = store.variable(atom, stored);
    const fills = mayFill && !isRefusal(written) && written.hasGaps && !isFactor(written);
    const variable = fills ? store.variable(filledAtom(store.table, atom), stored) : written;
    return isRefusal(variable) ? variable : settle(variable);
  };
  const evaluated = [
    cast(formula.target),
    ...[...atoms, ...pooled].map((atom) => cast(atom, stored.missing === 'fill')),
    ...[...barred, ...formula.offsets].map((atom) => cast(atom)),
  ];
  const weights = weightColumn(store, choices, 'weights');
  const frequency = weightColumn(store, choices, 'frequency');
  const time = choices.time !== null && timeColumn(store.table, choices.time);
  const refusal = [time, ...evaluated, weights, frequency].find(isRefusal);
  if (refusal) return refusal;
  const [target, ...others] = evaluated as Variable[];
  const misplaced = others.find((variable) => !isFactor(variable) && (variable.isTrials ?? variable.isDuration));
  if (misplaced)
    return refuse('formula-syntax', 'cbind() and Surv() make a target. Add other columns with +.', {
      span: spanOf(misplaced.atom),
    });
  if (!isFactor(target) && target.parts && !target.isTrials && !target.isDuration)
    return refuse('unsuitable-target', `${target.atom.label} is several columns, and cannot be the target.`, {
      span: spanOf(target.atom),
    });
  const filled = others.map((variable) =>
    gapsAreLevel && isFactor(variable) && variable.hasGaps ? withMissingLevel(variable) : variable,
  );
  return {
    target,
    predictors: filled.splice(0, atoms.length),
    pooled: filled.splice(0, pooled.length),
    absorbed: filled.splice(0, barred.length) as Factor[],
    offsets: filled as NumberVariable[],
    secondCluster: secondCluster === null ? undefined : store.column(secondCluster),
    time: choices.time === null ? undefined : (store.column(choices.time) as NumberVariable),
    weights: weights as NumberVariable | undefined,
    frequency: frequency as NumberVariable | undefined,
    cluster: cluster === null ? undefined : store.column(cluster),
  };
}

export const weightRoles = { weights: 'weights', frequency: 'frequencies' };

function weightColumn(
  store: VariableStore,
  choices: FrameChoices,
  option: 'weights' | 'frequency',
): NumberVariable | Refusal | undefined {
  const name = choices[option];
  const role = weightRoles[option];
  if (name === null) return undefined;
  const variable = store.column(name);
  const fixes = [{ title: `Use no ${role}`, patch: { [option]: null } }];
  const categorical = `The ${role} must be numbers, but ${name} is a category. Choose another column.`;
  if (isFactor(variable)) return refuse('bad-weights', categorical, { fixes });
  const { values } = variable;
  const negative = indicesWhere(values.length, (row) => values[row] < 0 && !choices.filter.isFiltered?.[row]);
  if (negative.length === 0) return variable;
  const lines = linesOfRows(store.table, negative.subarray(0, 5));
  const message = `The ${role} cannot be negative, but ${name} is on ${linesOf(lines, negative.length)}. Correct it, or choose another column.`;
  return refuse('bad-weights', message, { line: lines[0], fixes });
}

/** The terms after the bar, as factors. */
export function absorbedTermsOf({ formula }: FrameChoices, { absorbed }: Roles): Factor[][] {
  return (formula.absorbed ?? []).map((term) =>
    term.map((atom) => absorbed.find((each) => each.atom.key === categoryAtom(atom).key) as Factor),
  );
}
