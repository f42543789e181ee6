import type { FittedModel } from '../../analysis/fit';
import { byColumn } from '../../base/names';
import { allOf } from '../../design/model-frame';
import { isFactor, type Factor, type Variable } from '../../design/variable';
import { isNumeric, type Column, type NumberColumn } from '../../table/column';
import { cleanCell } from '../../table/split/rows';
import { columnNamed } from '../../table/table';

/** How a script gets from the text of the cells to a data row set of the model's variables on the rows used. */
export interface DataPlan {
  /** In the file's order. */
  sources: Source[];
  derived: { name: string; variable: Variable }[];
  /** The variables that a row must have. */
  required: string[];
  mayBeInfinite: boolean;
  /** The weights that are zero in some row. */
  positive: string[];
  rowCount: number;
  factors: FactorPlan[];
  target: string;
  /** The class that counts as 1. */
  positiveClass?: string | number;
  offsets: string[];
  weights?: string;
  frequency?: string;
  cluster?: string;
  /** A variable's column in the data row set. */
  nameOf: (variable: Variable) => string;
}

/** A column of the file that the model reads. */
export interface Source {
  column: Column;
  /** The texts that mean missing and occur in it. */
  missing: string[];
  /** Numbers that mean missing however they are written. */
  sentinels: number[];
  merges: { into: string; levels: string[] }[];
  /** Its texts that Unicode can spell in two ways. */
  accented: string[];
}

export interface FactorPlan {
  name: string;
  /** Without the level for gaps. */
  levels: string[];
  /** Whether the levels are labels for its distinct numbers, in ascending order. */
  isNumeric: boolean;
  missingLevel?: string;
}

export function planData({ design, regression }: FittedModel): DataPlan {
  const { store, model, roles, unrestricted } = design;
  const { table } = store;
  const variables = allOf(roles);
  const read = new Set(variables.flatMap(({ atom }) => atom.sources));
  const choices = byColumn(table.names, design.spec.reading.columns);
  const sources = table.columns.flatMap((column, index): Source[] => {
    if (!read.has(column.name)) return [];
    const { merge = [] } = choices[index] ?? {};
    const missing = [...(column.missing > 0 ? [''] : []), ...column.missingTokens.map(({ text }) => text)];
    if (isNumeric(column))
      return [
        {
          column,
          missing,
          sentinels: column.missing > 0 ? column.sentinels.filter(Number.isFinite) : [],
          merges: [],
          accented: [],
        },
      ];
    const merges = merge.map(({ into, levels }) => ({ into: cleanCell(into), levels: levels.map(cleanCell) }));
    const texts = new Set([...column.levels, ...missing, ...merges.flatMap(({ levels }) => levels)]);
    const accented = [...texts].filter((text) => text.normalize('NFD') !== text);
    return [{ column, missing, sentinels: [], merges, accented }];
  });

  const names = new Map<string, string>();
  const taken = new Set(read);
  const derived: DataPlan['derived'] = [];
  for (const variable of variables) {
    const { atom } = variable;
    if (names.has(atom.key)) continue;
    const { expression } = atom;
    let name = expression.kind === 'column' ? expression.name : atom.label;
    if (expression.kind !== 'column') {
      while (taken.has(name)) name += '_';
      taken.add(name);
      derived.push({ name, variable });
    }
    names.set(atom.key, name);
  }
  const nameOf = ({ atom }: Variable): string => names.get(atom.key) ?? atom.label;

  const keepsGaps = (variable: Variable): boolean =>
    model.gapsAreLevel && isFactor(variable) && roles.predictors.includes(variable);
  const planFactor = (factor: Factor): FactorPlan => ({
    name: nameOf(factor),
    levels: factor.hasGapLevel ? factor.levels.slice(0, -1) : factor.levels,
    isNumeric: factor.atom.sources.every((name) => isNumeric(columnNamed(table, name))),
    missingLevel: factor.hasGapLevel ? factor.levels.at(-1) : undefined,
  });
  const factors = [roles.target, ...roles.predictors].filter(isFactor).map(planFactor);
  const positiveClass = regression.response.classes?.[1];
  return {
    sources,
    derived,
    required: [...new Set(variables.filter((variable) => !keepsGaps(variable)).map(nameOf))],
    mayBeInfinite:
      allOf(unrestricted).some((variable) => !isFactor(variable) && variable.values.some(isInfinite)) ||
      factors.some((factor) => factor.isNumeric && (factor.missingLevel ?? design.rowSet.rows) !== undefined),
    positive: [unrestricted.weights, unrestricted.frequency].flatMap((weight) =>
      weight?.values.includes(0) ? nameOf(weight) : [],
    ),
    rowCount: design.rowSet.rowCount,
    factors: [...new Map(factors.map((factor) => [factor.name, factor])).values()],
    target: nameOf(roles.target),
    positiveClass: positiveClass === undefined || isFactor(roles.target) ? positiveClass : Number(positiveClass),
    offsets: roles.offsets.map(nameOf),
    weights: roles.weights && nameOf(roles.weights),
    frequency: roles.frequency && nameOf(roles.frequency),
    cluster: roles.cluster && nameOf(roles.cluster),
    nameOf,
  };
}

function isInfinite(value: number): boolean {
  return Math.abs(value) === Infinity;
}

/** Whether the language's own conversion reads a column once its cells are rewritten: no cell is unreadable, and no date has a time. */
export function isSimple({ unreadable, type, hasTimes }: NumberColumn): boolean {
  return !unreadable && (type === 'number' || !hasTimes);
}
