import { memoize } from '../../base/memoize';
import type { DesignColumn } from '../../design/columns/columns';
import { isSumCoded } from '../../design/columns/references';
import type { Design } from '../../design/design';
import { type Factor, isFactor, isFlag, partsOf, type Variable, wholeKey } from '../../design/variable';
import { range } from '../../linalg/vector';
import type { Coding } from '../../model/model';
import type { ScriptPlan } from './script-plan';

/** The terms that make a library build some of a design's columns. */
export interface FormulaPlan {
  hasIntercept: boolean;
  terms: Use[][];
  /** Fullrank's names for the columns, in the library's order. */
  labels: string[];
}

/** A variable in a term. */
export interface Use {
  variable: Variable;
  /** The levels or parts that become columns. Without this the library decides. */
  kept?: number[];
  /** Under sum coding, the level in whose rows each of those columns is −1. */
  against?: number;
}

/** How a library turns terms into columns: for each block of them, in its order, what is crossed. */
export type ColumnRule = (terms: Use[][], hasIntercept: boolean, design: Design) => Use[][];

/** The model's own terms if the library makes just these columns of them, and otherwise terms that list their columns. */
export function planFormula(design: Design, columns: DesignColumn[], rule?: ColumnRule): FormulaPlan {
  const intercept = columns.filter(({ piece }) => piece.term < 0).map(({ name }) => name);
  // Absorbed factors stand in for the intercept, so the other terms are coded as beside one.
  const hasIntercept = intercept.length > 0 || !!design.projection;
  const slopes = columns.slice(intercept.length).map((column) => ({ column, uses: usesOf(design, column) }));
  const names = new Map(slopes.map(({ column, uses }) => [columnKeys(uses)[0], column.name]));
  const attempt = (terms: Use[][]): FormulaPlan | undefined => {
    const keys = (rule ? rule(terms, hasIntercept, design) : terms).flatMap(columnKeys);
    if (keys.length !== slopes.length || new Set(keys).size < keys.length || !keys.every((key) => names.has(key)))
      return undefined;
    const labels = keys.map((key) => names.get(key) as string);
    return { hasIntercept, terms, labels: [...intercept, ...labels] };
  };
  const present = new Set(columns.map(({ piece }) => piece.term));
  const own = design.terms.filter((_, term) => present.has(term));
  const hasLoneLevel = own.flat().some((variable) => isFactor(variable) && variable.levels.length < 2);
  const native = rule && !hasLoneLevel && attempt(own.map((term) => term.map((variable) => ({ variable }))));
  if (native) return native;

  const blocks = new Map<string, Use[][]>();
  for (const { column, uses } of slopes) {
    const key = JSON.stringify([column.piece.term, uses.map(({ variable, against }) => [variable.atom.key, against])]);
    memoize(blocks, key, () => []).push(uses);
  }
  const listed = attempt([...blocks.values()].flatMap(asProducts).sort((a, b) => a.length - b.length));
  if (!listed) throw new Error('The listed terms do not give the columns of the design.');
  return listed;
}

/** The columns that are not combinations of the others. */
export function independentColumns({ design, fit }: ScriptPlan): DesignColumn[] {
  const dependent = new Set(fit.dependent);
  return design.columns.filter(({ name }) => !dependent.has(name));
}

/** How a factor becomes columns where it is not given one for each level. */
export function contrastOf({ model }: Design, factor: Factor): { coding: Coding; dropped: number } {
  const dropped = model.droppedLevels.get(factor) ?? 0;
  if (model.coding === 'one-hot' && !isFlag(factor)) return { coding: 'one-hot', dropped };
  return { coding: isSumCoded(factor, model.coding) ? 'sum' : 'treatment', dropped };
}

/** One column, as the product of one level or part of each variable. */
function usesOf(design: Design, { piece, levels }: DesignColumn): Use[] {
  return piece.variables.map((variable): Use => {
    if (isFactor(variable)) {
      const { coding, dropped } = contrastOf(design, variable);
      const against = coding === 'sum' && !piece.full.includes(variable) ? dropped : undefined;
      return { variable, kept: [levels[piece.factors.indexOf(variable)]], against };
    }
    const whole = design.terms[piece.term].find(({ atom }) => atom.key === wholeKey(variable)) as Variable;
    return { variable: whole, kept: [partsOf(whole).indexOf(variable)] };
  });
}

/** Gathers columns of the same variables into terms, each of which has every combination of its levels and parts. */
function asProducts(columns: Use[][]): Use[][] {
  const choiceOf = (uses: Use[], at: number): number => uses[at].kept?.[0] ?? 0;
  const choices = columns[0].map((_, at) =>
    [...new Set(columns.map((uses) => choiceOf(uses, at)))].sort((a, b) => a - b),
  );
  if (choices.reduce((count, { length }) => count * length, 1) === columns.length) {
    const isWhole = ({ variable }: Use, at: number): boolean =>
      !isFactor(variable) && choices[at].length === partsOf(variable).length;
    return [columns[0].map((use, at) => ({ ...use, kept: isWhole(use, at) ? undefined : choices[at] }))];
  }
  const [fewest] = range(choices.length)
    .filter((at) => choices[at].length > 1)
    .sort((a, b) => choices[a].length - choices[b].length);
  return choices[fewest].flatMap((choice) => asProducts(columns.filter((uses) => choiceOf(uses, fewest) === choice)));
}

/** A key for each column of a block. The first variable changes fastest. */
function columnKeys(uses: Use[]): string[] {
  let columns: string[][] = [[]];
  for (const { variable, against, kept = range(partsOf(variable).length) } of uses) {
    const keys = kept.map((choice) => JSON.stringify([variable.atom.key, choice, against]));
    columns = keys.flatMap((key) => columns.map((earlier) => [...earlier, key]));
  }
  return columns.map((keys) => keys.sort().join());
}

/** Equal for two uses that a formula spells alike. */
export function useKey({ variable, kept, against }: Use): string {
  return JSON.stringify([variable.atom.key, kept, against]);
}

/** Whether the library chooses its columns. */
export function isCoded(use: Use): use is Use & { variable: Factor } {
  return isFactor(use.variable) && !use.kept;
}
