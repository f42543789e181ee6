import { isFactor, missingLevel, type TagSet, type Variable } from '../../design/variable';
import { chained, type Dialect } from './dialect';
import { sqlExpression } from './expression';
import { sqlCategory, sqlNumber, type SqlScope } from './operand';

/** A variable of the design in SQL. */
export interface SqlVariable {
  label: string;
  /** Its number or its level; for a curve its input, and for tags their list. It is NULL in a row that lacks it. */
  value: string;
  /** For a factor: what each level is among its values. */
  literals?: string[];
  parts?: string[];
  /** For a factor or tags: a test of whether a value, as `value` gives it, has a level that training lacked. */
  isUnseen?: (value: string) => string;
}

/** Variables by their keys. */
export type SqlVariables = Map<string, SqlVariable>;

/** `hasGapLevel` says that a gap is a level: the last one, or one that training lacked. */
export function sqlVariable(variable: Variable, hasGapLevel: boolean, scope: SqlScope): SqlVariable {
  const { expression, label } = variable.atom;
  const { dialect } = scope;
  const operand = sqlExpression(expression, variable.lessons, scope);
  const filled = (value: string, gap: string): string => (hasGapLevel ? `COALESCE(${value}, ${gap})` : value);
  if (isFactor(variable)) {
    const { levels } = variable;
    const [text, literals] = sqlCategory(operand, variable.hasGapLevel ? levels.slice(0, -1) : levels, scope);
    // The empty text is no level of any column, and this number of hardly any.
    const gap = operand.kind === 'text' ? "''" : '-9e18';
    return sqlFactor(label, filled(text, gap), variable.hasGapLevel ? [...literals, gap] : literals);
  }
  if (variable.tags)
    return { label, ...sqlTags(filled(operand.text, dialect.quote(missingLevel)), variable.tags, dialect) };
  return { label, value: sqlNumber(operand, scope), parts: operand.parts };
}

export function sqlFactor(label: string, value: string, literals: string[]): SqlVariable {
  return { label, value, literals, isUnseen: (own) => `${own} NOT IN (${literals.join(', ')})` };
}

/** Each tag gets a separator of its own on either side, so that it can be looked for whole. */
function sqlTags(cell: string, { separator, names }: TagSet, dialect: Dialect): Omit<SqlVariable, 'label'> {
  const [mark, marks] = [separator, separator + separator].map(dialect.quote);
  const tight = [`  ${separator}`, ` ${separator}`, `${separator}  `, `${separator} `].reduce(
    (text, spaced) => `REPLACE(${text}, ${dialect.quote(spaced)}, ${mark})`,
    cell,
  );
  const value = `(${mark} || REPLACE(${tight}, ${mark}, ${marks}) || ${mark})`;
  const lengthOf = (list: string, name: string): string =>
    `(LENGTH(${list}) - LENGTH(REPLACE(${list}, ${dialect.quote(separator + name + separator)}, ${marks})))`;
  const isUnseen = (list: string): string => {
    const lengths = names.map((name) => lengthOf(list, name));
    return `LENGTH(REPLACE(${list}, ${mark}, '')) > ${chained(lengths, ' + ')}`;
  };
  return { value, parts: names.map((name) => `SIGN${lengthOf(value, name)}`), isUnseen };
}

/** The predictors and offsets of a design. */
export function sqlInputs(scope: SqlScope): SqlVariables {
  const { roles, spec } = scope.design;
  return new Map(
    [...roles.predictors, ...roles.offsets].map((variable, at) => [
      variable.atom.key,
      sqlVariable(variable, spec.variables[at].gap !== 'missing', scope),
    ]),
  );
}
