import { pythonList, pythonString, type Paragraph } from '../literal';
import { usesPart, type BlockPart, type DesignPlan } from '../plan/design-plan';

/** Leaves `X`, the design matrix. */
export function pythonDesign(plan: DesignPlan): Paragraph[] {
  const { blocks, names, omitted } = plan;
  return [
    [usesPart(plan, 'one-hot') && oneHot],
    [usesPart(plan, 'treatment') && treatment],
    [usesPart(plan, 'sum') && sumCoded],
    [blocks.some((parts) => parts.length > 1) && interact],
    [
      '# The design matrix.',
      'X = pd.concat([',
      ...blocks.map((parts) => `    ${parts.length ? parts.map(spell).reduce(cross) : intercept},`),
      '], axis=1)',
      names && `X.columns = ${pythonList(names)}`,
      omitted.length > 0 && `X = X.drop(columns=${pythonList(omitted)})`,
    ],
  ];
}

function spell(part: BlockPart): string {
  const name = pythonString(part.name);
  switch (part.kind) {
    case 'number':
      return `data[[${name}]]`;
    case 'one-hot':
      return `one_hot(data[${name}])`;
    case 'treatment':
      return `treatment(data[${name}], reference=${pythonString(part.dropped)})`;
    case 'sum':
      return `sum_coded(data[${name}], omit=${pythonString(part.dropped)})`;
  }
}

function cross(left: string, right: string): string {
  return `interact(${left}, ${right})`;
}

const intercept = 'pd.DataFrame({"Intercept": 1.0}, index=data.index)';

const oneHot = `def one_hot(factor):
    """An indicator for every level."""
    columns = pd.get_dummies(factor, dtype=float)
    return columns.set_axis([f"{factor.name}[{level}]" for level in columns], axis=1)`;

const treatment = `def treatment(factor, reference):
    """An indicator for every level but the reference."""
    columns = pd.get_dummies(factor, dtype=float).drop(columns=reference)
    return columns.set_axis([f"{factor.name}[T.{level}]" for level in columns], axis=1)`;

const sumCoded = `def sum_coded(factor, omit):
    """For every level but one: 1 in its rows, and -1 in those of the omitted level."""
    columns = pd.get_dummies(factor, dtype=float)
    columns = columns.drop(columns=omit).sub(columns[omit], axis=0)
    return columns.set_axis([f"{factor.name}[S.{level}]" for level in columns], axis=1)`;

const interact = `def interact(left, right):
    """The product of every pair of columns."""
    pairs = [(x * y).rename(f"{a}:{b}") for b, y in right.items() for a, x in left.items()]
    return pd.concat(pairs, axis=1)`;
