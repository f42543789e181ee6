import type { FittedModel } from '../../analysis/analyze';
import { isRefusal } from '../../base/notice';
import { allOf } from '../../design/roles';
import { columnNamed, isFactor, type Factor, type Variable } from '../../design/variable';
import type { Expression } from '../../formula/syntax';
import { isNumeric, type Column, type NumberColumn } from '../../table/column';
import { parseNumber } from '../../table/grammar/numbers';
import { cleanCell } from '../../table/split/rows';
import { choicesByColumn } from '../../table/table';
import { literalPattern } from '../literal';

/** How a script gets from the text of the cells to a data row set of the model's variables on the rows used. */
export interface DataPlan {
  /** In the file's order. */
  sources: Source[];
  derived: { name: string; expression: Expression }[];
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
  const choices = choicesByColumn(table.layout.names, model);
  const sources = table.columns.flatMap((column, index): Source[] => {
    if (!read.has(column.name)) return [];
    const { na = model.read?.na ?? [], merge = [] } = choices[index] ?? {};
    const missing = [...(column.missing > 0 ? [''] : []), ...column.missingTokens.map(({ text }) => text)];
    if (isNumeric(column)) return [{ column, missing, sentinels: sentinelsOf(column, na), merges: [], accented: [] }];
    const merges = merge.map(({ into, levels }) => ({ into: cleanCell(into), levels: levels.map(cleanCell) }));
    const texts = new Set([...column.levels, ...missing, ...merges.flatMap(({ levels }) => levels)]);
    const accented = [...texts].filter((text) => text.normalize('NFD') !== text);
    return [{ column, missing, sentinels: [], merges, accented }];
  });

  const names = new Map<string, string>();
  const taken = new Set(read);
  const derived: DataPlan['derived'] = [];
  for (const { atom } of variables) {
    if (names.has(atom.key)) continue;
    const { expression } = atom;
    let name = expression.kind === 'column' ? expression.name : atom.label;
    if (expression.kind !== 'column') {
      while (taken.has(name)) name += '_';
      taken.add(name);
      derived.push({ name, expression });
    }
    names.set(atom.key, name);
  }
  const nameOf = ({ atom }: Variable): string => names.get(atom.key) ?? atom.label;

  const keepsGaps = (variable: Variable): boolean =>
    model.missing === 'level' && isFactor(variable) && roles.predictors.includes(variable);
  const planFactor = (factor: Factor, everyRow: Factor): FactorPlan => {
    const plain = store.variable(factor.atom, model);
    const gaps = !isRefusal(plain) && keepsGaps(factor) && plain.hasGaps ? everyRow.levels.at(-1) : undefined;
    return {
      name: nameOf(factor),
      levels: factor.levels.filter((level) => level !== gaps),
      isNumeric: factor.atom.sources.every((name) => isNumeric(columnNamed(table, name))),
      missingLevel: factor.levels.find((level) => level === gaps),
    };
  };
  const everyRow = [unrestricted.target, ...unrestricted.predictors];
  const factors = [roles.target, ...roles.predictors].flatMap((variable, index) =>
    isFactor(variable) ? planFactor(variable, everyRow[index] as Factor) : [],
  );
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

function sentinelsOf({ type, decimal, missing }: NumberColumn, na: string[]): number[] {
  if (type !== 'number' || missing === 0) return [];
  return na.flatMap((token) => parseNumber(cleanCell(token), decimal)?.value ?? []).filter(Number.isFinite);
}

/** Whether a column of numbers holds more than the language's own conversion reads. */
export function isFormatted({ column }: Source): boolean {
  return column.type === 'number' && (!column.isPlain || column.unreadable !== undefined);
}

/** A regular expression for the currency and percent signs in a column, or '' if it has none. */
export function unitPattern({ units }: NumberColumn): string {
  // A cell may have a sign on each side, and its unit is then the two joined.
  const signs = units.flatMap((unit) => unit.match(/[A-Z]{3}|[A-Z]{0,2}\p{Sc}|%|kr\.?|.+/gu) ?? []);
  return [...new Set(signs)]
    .sort((a, b) => b.length - a.length)
    .map(literalPattern)
    .join('|');
}

/** The time zones that Fullrank knows by name, with their offsets. */
export const namedZones = 'est-05 edt-04 mst-07 mdt-06 pst-08 pdt-07 cet+01 cest+02 eet+02 eest+03 jst+09'
  .split(' ')
  .map((zone) => [zone.slice(0, -3), zone.slice(-3)]);
