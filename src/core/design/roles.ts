import { columnAtom, type Atom, type Terms } from '../formula/terms';
import { indicesWhere } from '../linalg/codes';
import { clusterOf, type Model, type Patch } from '../model/model';
import { findName, suggestName } from '../model/names';
import { isRefusal, refuse, type Refusal } from '../model/notice';
import { linesOf } from '../model/wording';
import { linesOfRows } from '../table/table';
import type { Study } from './study';
import { isFactor, withMissingLevel, type NumberVariable, type Variable } from './variable';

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
export function castRoles(study: Study, terms: Terms, model: Model): Roles | Refusal {
  const each = (atoms: Atom[]): Variable[] | Refusal => {
    const variables = atoms.map((atom) => study.variable(atom, model));
    return variables.find(isRefusal) ?? (variables as Variable[]);
  };
  const target = study.variable(terms.target, model);
  if (isRefusal(target)) return target;
  const found = each([...new Map(terms.terms.flat().map((atom) => [atom.key, atom])).values()]);
  if (isRefusal(found)) return found;
  const offsets = each(terms.offsets);
  if (isRefusal(offsets)) return offsets;
  const weights = weightColumn(study, model, 'weights');
  if (isRefusal(weights)) return weights;
  const frequency = weightColumn(study, model, 'frequency');
  if (isRefusal(frequency)) return frequency;
  const cluster = optionColumn(study, model, clusterOf(model), 'clusters', { se: null });
  if (isRefusal(cluster)) return cluster;
  const predictors = found.map((variable) =>
    model.missing === 'level' && isFactor(variable) && variable.hasGaps ? withMissingLevel(variable) : variable,
  );
  return { target, predictors, offsets: offsets as NumberVariable[], weights, frequency, cluster };
}

function optionColumn(
  study: Study,
  model: Model,
  name: string | undefined,
  role: string,
  patch: Patch,
): Variable | Refusal | undefined {
  if (name === undefined) return undefined;
  const { names } = study.table.layout;
  const index = findName(names, name);
  if (index >= 0) return study.variable(columnAtom(names[index]), model);
  return refuse('unknown-column', `The file has no column ${name} for the ${role}. ${suggestName(names, name)}`, {
    fixes: [{ title: `Use no ${role}`, patch }],
  });
}

function weightColumn(
  study: Study,
  model: Model,
  option: 'weights' | 'frequency',
): NumberVariable | Refusal | undefined {
  const role = option === 'weights' ? 'weights' : 'frequencies';
  const variable = optionColumn(study, model, model[option], role, { [option]: null });
  if (!variable || isRefusal(variable)) return variable;
  const fixes = [{ title: `Use no ${role}`, patch: { [option]: null } }];
  const { label } = variable.atom;
  if (isFactor(variable))
    return refuse('bad-weights', `The ${role} must be numbers, but ${label} is a category. Choose another column.`, {
      fixes,
    });
  const negative = indicesWhere(variable.values.length, (row) => variable.values[row] < 0);
  if (negative.length === 0) return variable;
  const lines = linesOfRows(study.table, negative.subarray(0, 5));
  return refuse(
    'bad-weights',
    `The ${role} cannot be negative, but ${label} is on ${linesOf(lines, negative.length)}. Correct it, or choose another column.`,
    { line: lines[0], fixes },
  );
}
