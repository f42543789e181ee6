import { findName, suggestName } from '../base/names';
import { isRefusal, refuse, type Refusal } from '../base/notice';
import { listOf } from '../base/wording';
import { expandFormula, type Atom, type Terms } from '../formula/terms';
import { extentOf } from '../linalg/vector';
import { codingOf, columnPatch, type Coding, type Model } from '../model/model';
import { checkWidth, createColumns, labelOf, type Columns, type DesignColumn } from './columns';
import { refuseNoRows } from './gaps';
import { splitTerms } from './pieces';
import { allOf, castRoles, type Roles } from './roles';
import { isFactor, type Factor, type Variable } from './variable';
import type { VariableStore } from './variable-store';

/** A model after it has met the data. */
export interface Design extends Columns {
  store: VariableStore;
  model: Model;
  formula: Terms;
  coding: Coding;
  /** The variables on all rows of the table. */
  unrestricted: Roles;
  /** The variables on the rows used. */
  roles: Roles;
  terms: Variable[][];
  /** For each factor, the level that is left out wherever the factor is reduced. */
  droppedLevels: Map<Factor, number>;
  omitted: DesignColumn[];
}

/** `alsoPresent` names variables that are not in the model but must be present in its rows. */
export function buildDesign(store: VariableStore, model: Model, alsoPresent: Variable[] = []): Design | Refusal {
  const formula = checkChoices(store, model) ?? expandFormula(model.formula ?? '', store.scope(model));
  if (isRefusal(formula)) return formula;
  const unrestricted = castRoles(store, formula, model);
  if (isRefusal(unrestricted)) return unrestricted;
  const { target, predictors, offsets, weights, frequency, cluster } = unrestricted;
  const rowSet = store.rowSet(
    [...allOf(unrestricted), ...alsoPresent],
    [weights, frequency].filter((weight) => weight !== undefined),
  );
  if (rowSet.rowCount === 0) return refuseNoRows(store, model, rowSet, unrestricted);
  const roles: Roles = {
    target: rowSet.restrict(target),
    predictors: predictors.map((variable) => rowSet.restrict(variable)),
    offsets: offsets.map((variable) => rowSet.restrict(variable)),
    weights: weights && rowSet.restrict(weights),
    frequency: frequency && rowSet.restrict(frequency),
    cluster: cluster && rowSet.restrict(cluster),
  };

  const byKey = new Map(roles.predictors.map((variable) => [variable.atom.key, variable]));
  const terms = formula.terms.map((term) => term.map(({ key }) => byKey.get(key) as Variable));
  const coding = codingOf(model);
  const pieces = splitTerms(terms, formula.intercept, coding);
  const droppedLevels =
    checkWidth(pieces, coding) ??
    checkMagnitudes(roles, terms) ??
    chooseDroppedLevels(store, model, roles.predictors.filter(isFactor));
  if (isRefusal(droppedLevels)) return droppedLevels;
  const all = createColumns(rowSet, pieces, coding, (factor) => droppedLevels.get(factor) ?? 0);
  const omitted = findOmitted(all, model);
  if (isRefusal(omitted)) return omitted;
  const columns = omitted.size ? all.filter((column) => !omitted.has(column)) : all;
  if (columns.length === 0)
    return refuse('empty-design', 'The model has no columns. Add a term, or keep the intercept.');
  return {
    store,
    model,
    formula,
    coding,
    unrestricted,
    roles,
    terms,
    droppedLevels,
    rowSet,
    columns,
    omitted: [...omitted],
    eliminateAbove: store.eliminateAbove,
  };
}

/** Refuses choices for a column that the file does not have. A reference level may also name a term, such as C(x). */
export function checkChoices(store: VariableStore, model: Model): Refusal | undefined {
  const { names } = store.table.layout;
  const stray = model.columns?.find(({ name }) => findName(names, name) < 0 && !/^(C|factor|as\.factor)\(/.test(name));
  if (!stray) return undefined;
  const fixes = [
    {
      title: `Forget the choices for ${stray.name}`,
      patch: { columns: model.columns?.filter((choice) => choice !== stray) },
    },
  ];
  return refuse(
    'unknown-column',
    `The file has no column ${stray.name}, for which the model has choices. ${suggestName(names, stray.name)}`,
    { fixes },
  );
}

/** The name under which the model keeps a factor's reference level. */
export function choiceName({ sources, label }: Atom): string {
  return sources.length === 1 ? sources[0] : label;
}

function chooseDroppedLevels(store: VariableStore, model: Model, factors: Factor[]): Map<Factor, number> | Refusal {
  const { names } = store.table.layout;
  const dropped = new Map<Factor, number>();
  for (const factor of factors) {
    const { atom, levels } = factor;
    const choice = model.columns?.findLast(
      ({ name, reference }) =>
        reference !== undefined &&
        (name.replaceAll(' ', '') === atom.label.replaceAll(' ', '') ||
          names[findName(names, name)] === choiceName(atom)),
    );
    const wanted = choice?.reference;
    let level =
      wanted === undefined ? (codingOf(model) === 'sum' ? levels.length - 1 : 0) : findName(levels, wanted.trim());
    if (level < 0 && wanted?.trim()) level = levels.indexOf(String(Number(wanted)));
    if (choice && level < 0) {
      const fixes = [
        { title: 'Use the default reference level', patch: columnPatch(model, choice.name, { reference: undefined }) },
      ];
      return refuse(
        'unknown-level',
        `${atom.label} has no level ${wanted} in the rows used. ${suggestName(levels, wanted ?? '')}`,
        { fixes },
      );
    }
    dropped.set(factor, level);
  }
  return dropped;
}

function findOmitted(columns: DesignColumn[], { omit = [] }: Model): Set<DesignColumn> | Refusal {
  if (omit.length === 0) return new Set();
  const byName = new Map(columns.map((column) => [column.name, column]));
  const unknown = omit.filter((name) => !byName.has(name));
  if (unknown.length === 0) return new Set(omit.map((name) => byName.get(name) as DesignColumn));
  const fixes = [
    { title: `Stop omitting ${listOf(unknown, 2)}`, patch: { omit: omit.filter((name) => byName.has(name)) } },
  ];
  return refuse(
    'unknown-design-column',
    `The design has no column ${unknown[0]} to omit. ${suggestName([...byName.keys()], unknown[0])}`,
    { fixes },
  );
}

/** Sums of squares of such values would overflow or vanish, and every result with them. */
function checkMagnitudes({ target, offsets }: Roles, terms: Variable[][]): Refusal | undefined {
  for (const term of [[target], ...terms, ...offsets.map((offset) => [offset])]) {
    const sizes = term.flatMap((variable) =>
      isFactor(variable) ? [] : Math.max(-extentOf(variable.values).low, extentOf(variable.values).high),
    );
    const size = sizes.reduce((a, b) => a * b, 1);
    if (sizes.includes(0) || (size < 1e70 && size > 1e-70)) continue;
    return refuse(
      'extreme-values',
      `${labelOf(term)} has values too ${size > 1 ? 'large (past 1e70)' : 'small (all under 1e-70)'} to fit. Rescale it, or take its logarithm.`,
    );
  }
  return undefined;
}
