import { isFactor, type Variable } from '../../design/variable';
import { clusterVariables } from '../../inference/errors/clustered';
import { callOf, fillLines, type Paragraph, pythonString } from '../literal';
import type { ScriptPlan } from '../plan/script-plan';
import { chained, sparkSql } from '../sql/dialect';
import { sqlExpression } from '../sql/expression';
import { sqlCategory, sqlCondition, sqlNumber, type SqlScope } from '../sql/operand';
import {
  sqlBrokenRelations,
  sqlFactor,
  sqlInputs,
  type SqlVariable,
  sqlVariable,
  type SqlVariables,
} from '../sql/variable';
import { SparkNames } from './columns';

/** Leaves `data`: the rows used, with `label`, `weight`, `offset` and a column for each variable. */
export function sparkRows(plan: ScriptPlan, scope: SqlScope): { steps: Paragraph[]; variables: SqlVariables } {
  const { design, fit, fitted } = plan;
  const { roles } = design;
  const names = new SparkNames();
  const selected: string[] = [];
  const keep = (sql: string, label: string): string => {
    const name = sparkSql.name(names.after(label));
    selected.push(`${sql} AS ${name}`);
    return name;
  };
  const present: string[] = [];
  const stage = ({ value, parts, ...variable }: SqlVariable, isNumber: boolean): SqlVariable => {
    const name = keep(value, variable.label);
    present.push(isNumber ? `ABS(${name}) < ${sparkSql.infinity}` : `${name} IS NOT NULL`);
    return { ...variable, value: name, parts: parts?.map((part, at) => keep(part, `${variable.label} ${at + 1}`)) };
  };
  const staged = (variable: Variable): SqlVariable => stage(sqlVariable(variable, false, scope), !isFactor(variable));
  const variables: SqlVariables = new Map(
    [...sqlInputs(scope)].map(([key, variable]) => [key, stage(variable, !variable.isUnseen)]),
  );
  const { classes, positive } = design.model;
  const { atom, lessons } = roles.target;
  // Classes are a category, even if they are numbers.
  const category = classes && sqlCategory(sqlExpression(atom.expression, lessons, scope), classes, scope);
  const target = category ? stage(sqlFactor(atom.label, ...category), false) : staged(roles.target);
  const weights = [roles.weights, roles.frequency].flatMap((each) => (each ? staged(each).value : []));
  const counts = fit.hasTrials && atom.expression.kind === 'call' ? atom.expression.inputs : [];
  const trials = counts.map((count) => sqlNumber(sqlExpression(count, lessons, scope), scope)).join(' + ');
  if (trials) weights.push(keep(trials, 'trials'));
  // A row without a cluster is no row of the fit.
  clusterVariables(design).forEach(staged);
  const offset = roles.offsets.map(({ atom }) => variables.get(atom.key)?.value).join(' + ');
  const y = target.literals ? `(${target.value} = ${target.literals[positive]})` : target.value;
  const added = [
    `DOUBLE(${y})${offset && !fit.hasOffset ? ` - (${offset})` : ''} AS \`label\``,
    `DOUBLE(${weights.join(' * ') || '1'}) AS \`weight\``,
    ...(fit.hasOffset ? [`DOUBLE(${offset}) AS \`offset\``] : []),
  ];
  const tests = fillLines([...new Set(present)], 'AND').map((line) => pythonString(`${line} `));
  const { where } = design.model.filter;
  const categories = [...variables.values(), ...(classes?.length === 2 ? [target] : [])];
  const broken = fit.penalty ? [] : sqlBrokenRelations(design, fitted.rank, variables);
  const steps = [
    [
      where &&
        `data = data.where(${pythonString(sqlCondition(sqlExpression(where.atom.expression, where.lessons, scope), scope))})`,
      callOf('data = data.selectExpr', selected.map(pythonString), 4),
      callOf('data = data.where', tests.join('\n'), 4),
      callOf('data = data.selectExpr', ['*', ...added].map(pythonString), 4),
      'data = data.where("weight <> 0").cache()',
    ],
    unseenLevels(categories),
    [
      `if data.count() != ${design.rowSet.rowCount}:`,
      `    print(f"# Fitting {data.count()} rows, where Fullrank used ${design.rowSet.rowCount}.", file=sys.stderr)`,
      broken.length > 0 && "# Some columns depended on others in Fullrank's rows, and are left out of the fit below.",
      broken.length > 0 && `breaks_relation = ${pythonString(chained(broken, ' OR '))}`,
      broken.length > 0 &&
        'assert data.where(breaks_relation).isEmpty(), "These rows tell apart columns that Fullrank could not. Fit more rows there."',
    ],
  ];
  return { steps, variables };
}

function unseenLevels(variables: SqlVariable[]): Paragraph {
  const entries = variables.flatMap(({ label, value, isUnseen }) =>
    isUnseen ? `    (${[label, value, isUnseen(value)].map(pythonString).join(', ')}),` : [],
  );
  if (entries.length === 0) return [];
  return [
    "# A level that Fullrank's rows lacked has no column, and must not pass for the reference level.",
    'leave_out_new_levels = False',
    'categories = [',
    entries,
    ']',
    'if leave_out_new_levels:',
    '    data = data.where(" AND ".join(f"NOT ({is_new})" for _, _, is_new in categories))',
    'examples = data.selectExpr(*(f"MAX(IF({is_new}, {value}, NULL))" for _, value, is_new in categories)).first()',
    'for (name, _, _), level in zip(categories, examples):',
    '    assert level is None, f"{name} has the level {level!r}, which Fullrank did not see. Fit more rows there, or set leave_out_new_levels."',
  ];
}
