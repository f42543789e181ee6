import { createColumns } from '../../design/columns';
import type { Design } from '../../design/design';
import { splitTerms } from '../../design/pieces';
import { isFactor, type Variable } from '../../design/variable';

/** How a script gets from the data row set to the design matrix. */
export interface DesignPlan {
  /** Each block of columns is the product of its parts. The intercept has none. */
  blocks: BlockPart[][];
  /** Every column's name, where the names of the parts would not give them. */
  names?: string[];
  omitted: string[];
}

export type BlockPart =
  { kind: 'number' | 'one-hot'; name: string } | { kind: 'treatment' | 'sum'; name: string; dropped: string };

export function planDesign(design: Design, nameOf: (variable: Variable) => string): DesignPlan {
  const { rowSet, terms, roles } = design;
  const { formula, coding, droppedLevels } = design.model;
  const pieces = splitTerms(terms, formula.intercept, coding);
  const columns = createColumns(rowSet, pieces, coding, (factor) => droppedLevels.get(factor) ?? 0);
  const blocks = [...new Set(columns.map(({ piece }) => piece))].map(({ variables, full }) =>
    variables.map((variable): BlockPart => {
      const name = nameOf(variable);
      if (!isFactor(variable)) return { kind: 'number', name };
      if (coding === 'one-hot' || full.includes(variable)) return { kind: 'one-hot', name };
      return { kind: coding, name, dropped: variable.levels[droppedLevels.get(variable) ?? 0] };
    }),
  );
  const names = columns.map(({ name }) => name);
  // Backticks and primes are what tells colliding names apart.
  const isRenamed =
    names.some((name) => /[`′]/.test(name)) ||
    roles.predictors.some((variable) => nameOf(variable) !== variable.atom.label);
  return { blocks, names: isRenamed ? names : undefined, omitted: design.omitted.map(({ name }) => name) };
}

export function usesPart({ blocks }: DesignPlan, kind: BlockPart['kind']): boolean {
  return blocks.some((parts) => parts.some((part) => part.kind === kind));
}
