import { findName, suggestName } from '../base/names';
import { isRefusal, refuse, type Refusal } from '../base/notice';
import { linesOf } from '../base/wording';
import { columnAtom, type Atom, type Terms } from '../formula/terms';
import { indicesWhere } from '../linalg/codes';
import { clusterOf, type Model, type Patch } from '../model/model';
import { linesOfRows } from '../table/table';
import { isFactor, withMissingLevel, type NumberVariable, type Variable } from './variable';
import type { VariableStore } from './variable-store';

/** The variables of a model, by the part that they play. */
export interface Roles {
  target: Variable;
  /** The predictors, each once. */
  predictors: Variable[];
  offsets: NumberVariable[];
  weights?: NumberVariable;
  frequency?: NumberVariable;
  cluster?: Variable;
}

export function allOf({ target, predictors, offsets, weights, frequency, cluster }: Roles): Variable[] {
  return [target, ...predictors, ...offsets, weights, frequency, cluster].filter((variable) => variable !== undefined);
}

/** Evaluates everything that the model reads, on all rows of the table. */
export function castRoles(store: VariableStore, terms: Terms, model: Model): Roles | Refusal {
  const each = (atoms: Atom[]): Variable[] | Refusal => {
    const variables = atoms.map((atom) => store.variable(atom, model));
    return variables.find(isRefusal) ?? (variables as Variable[]);
  };
  const target = store.variable(terms.target, model);
  if (isRefusal(target)) return target;
  const found = each([...new Map(terms.terms.flat().map((atom) => [atom.key, atom])).values()]);
  if (isRefusal(found)) return found;
  const offsets = each(terms.offsets);
  if (isRefusal(offsets)) return offsets;
  const weights = weightColumn(store, model, 'weights');
  if (isRefusal(weights)) return weights;
  const frequency = weightColumn(store, model, 'frequency');
  if (isRefusal(frequency)) return frequency;
  const cluster = optionColumn(store, model, clusterOf(model), 'clusters', { se: null });
  if (isRefusal(cluster)) return cluster;
  const predictors = found.map((variable) =>
    model.missing === 'level' && isFactor(variable) && variable.hasGaps ? withMissingLevel(variable) : variable,
  );
  return { target, predictors, offsets: offsets as NumberVariable[], weights, frequency, cluster };
}

function optionColumn(
  store: VariableStore,
  model: Model,
  name: string | undefined,
  role: string,
  patch: Patch,
): Variable | Refusal | undefined {
  if (name === undefined) return undefined;
  const { names } = store.table.layout;
  const index = findName(names, name);
  if (index >= 0) return store.variable(columnAtom(names[index]), model);
  return refuse('unknown-column', `The file has no column ${name} for the ${role}. ${suggestName(names, name)}`, {
    fixes: [{ title: `Use no ${role}`, patch }],
  });
}

function weightColumn(
  store: VariableStore,
  model: Model,
  option: 'weights' | 'frequency',
): NumberVariable | Refusal | undefined {
  const role = option === 'weights' ? 'weights' : 'frequencies';
  const variable = optionColumn(store, model, model[option], role, { [option]: null });
  if (!variable || isRefusal(variable)) return variable;
  const fixes = [{ title: `Use no ${role}`, patch: { [option]: null } }];
  const { label } = variable.atom;
  if (isFactor(variable))
    return refuse('bad-weights', `The ${role} must be numbers, but ${label} is a category. Choose another column.`, {
      fixes,
    });
  const negative = indicesWhere(variable.values.length, (row) => variable.values[row] < 0);
  if (negative.length === 0) return variable;
  const lines = linesOfRows(store.table, negative.subarray(0, 5));
  return refuse(
    'bad-weights',
    `The ${role} cannot be negative, but ${label} is on ${linesOf(lines, negative.length)}. Correct it, or choose another column.`,
    { line: lines[0], fixes },
  );
}
