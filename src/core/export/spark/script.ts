import { isRefusal, type Refusal } from '../../base/refusal';
import { range, unit } from '../../linalg/vector';
import { spellAlpha } from '../code/remarks';
import { type Paragraph, paragraphs, pythonList, pythonString, withoutStrings } from '../literal';
import type { FitPlan } from '../plan/fit-plan';
import type { ScriptPlan } from '../plan/script-plan';
import { pythonPrinting } from '../python/script';
import { sqlCombination, type SqlVariables } from '../sql/variable';
import { sparkCells } from './cells';
import { sparkColumns } from './columns';
import { sparkEstimate, sparkEstimator } from './estimator';
import { sparkRows } from './rows';

/** A script for spark-submit. All that touches a row is a column expression, so rows never reach the driver. */
export function sparkScript(plan: ScriptPlan): string | Refusal {
  const { heading, names } = plan;
  const cells = sparkCells(plan);
  if (isRefusal(cells)) return cells;
  const columns = sparkColumns(plan);
  const rows = sparkRows(plan, columns.scope);
  const estimator = sparkEstimator(plan.fit);
  const fitting = sparkFit(estimator, plan, rows.variables);
  const steps = [...cells, ...columns.steps, ...rows.steps, ...fitting, pythonPrinting(names, names)];
  const code = withoutStrings(steps);
  const imports = [
    /\bnp\./.test(code) && 'import numpy as np',
    ...[
      'from pyspark.ml.feature import VectorAssembler',
      `from pyspark.ml.${estimator === 'LogisticRegression' ? 'classification' : 'regression'} import ${estimator}`,
    ].sort(),
    `from pyspark.sql import SparkSession${code.includes('Window.') ? ', Window' : ''}`,
    'from pyspark.sql import functions as F',
  ];
  const remarks = [heading, '#', '# Run it with spark-submit, which chooses the master.'];
  return paragraphs([remarks, 'import sys', imports, ...steps], /^def /);
}

/** Leaves `fit`, and `coefficients` for all the design's columns. */
function sparkFit(estimator: string, plan: ScriptPlan, variables: SqlVariables): Paragraph[] {
  const { design, fit, names } = plan;
  const { penalty, hasFreeIntercept, dependent } = fit;
  const left = new Set(dependent);
  const kept = range(design.columns.length).filter((at) => !left.has(names[at]) && (at > 0 || !hasFreeIntercept));
  const entries = kept.map(
    (at) => `    ${pythonString(names[at])}: ${pythonString(sqlCombination(design, unit(at), variables).join(''))},`,
  );
  const numbers = kept.filter((at) => design.columns[at].block.values).map((at) => names[at]);
  return [
    [
      "# Spark's own encoders would order levels by their frequency and drop the last, so the columns are written out.",
      'columns = {',
      entries,
      '}',
      'columns = {name: F.expr(sql).cast("double") for name, sql in columns.items()}',
    ],
    ['def average(column):', '    return F.sum(F.col("weight") * column) / F.sum("weight")'],
    conditioning(numbers, fit),
    [
      'inputs = [f"column{at}" for at in range(len(columns))]',
      'working = [(column - centre.get(name, 0)) / scale.get(name, 1) for name, column in columns.items()]',
      `rows = data.select("label", "weight", ${fit.hasOffset ? '"offset", ' : ''}*(column.alias(name) for column, name in zip(working, inputs)))`,
      'rows = VectorAssembler(inputCols=inputs, outputCol="features").transform(rows).drop(*inputs).cache()',
    ],
    penalty && spellAlpha(penalty, 'python'),
    sparkEstimate(estimator, plan),
    [
      '# The coefficients, in the units of the columns.',
      `coefficients = dict.fromkeys(${pythonList(names)}, 0.0)`,
      'coefficients.update((name, value / scale.get(name, 1)) for name, value in zip(columns, fit.coefficients.toArray()))',
      hasFreeIntercept &&
        `coefficients[${pythonString(names[0])}] = fit.intercept - sum(coefficients[name] * centre[name] for name in centre)`,
    ],
    shortest(plan),
    chooseAmongTies(plan),
  ];
}

/** Leaves `centre` and `scale`, for the columns that have them. */
function conditioning(numbers: string[], { penalty, hasFreeIntercept }: FitPlan): Paragraph {
  if (numbers.length === 0) return ['centre, scale = {}, {}'];
  const scaled = penalty ? penalty.standardized : numbers;
  return [
    `# Centre number columns${scaled.length > 0 ? `, and bring them to unit population SD${penalty ? ' for the penalty' : ''}` : ''}. Spark's solvers then keep more digits.`,
    `numbers = ${pythonList(numbers)}`,
    'centre = dict(zip(numbers, data.agg(*(average(columns[name]) for name in numbers)).first()))',
    scaled.length > 0 && `scaled = ${scaled.length === numbers.length ? 'numbers' : pythonList(scaled)}`,
    scaled.length > 0 &&
      'variances = data.agg(*(average((columns[name] - centre[name]) ** 2) for name in scaled)).first()',
    `scale = ${scaled.length > 0 ? '{name: variance**0.5 or 1 for name, variance in zip(scaled, variances)}' : '{}'}`,
    !hasFreeIntercept && 'centre = {}  # Only an intercept can make up for a shift.',
  ];
}

function shortest({ fit, fitted, names }: ScriptPlan): Paragraph {
  if (fit.dependent.length === 0) return [];
  const relations = fitted.rank.nullVectors.map(
    ({ indices, values }) =>
      `    {${indices.map((column, at) => `${pythonString(names[column])}: ${values[at]}`).join(', ')}},`,
  );
  return [
    '# These weighted sums of columns are 0, so many coefficient vectors give this fit. Take the shortest, as Fullrank does.',
    'relations = [',
    relations,
    ']',
    'involved = list({name: None for relation in relations for name in relation})',
    'null_space = np.linalg.qr([[relation.get(name, 0) for relation in relations] for name in involved])[0]',
    'found = np.array([coefficients[name] for name in involved])',
    'coefficients.update(zip(involved, found - null_space @ (null_space.T @ found)))',
  ];
}

function chooseAmongTies({ fit: { tied, hasFreeIntercept } }: ScriptPlan): Paragraph {
  if (tied.length === 0) return [];
  return [
    "# In Fullrank's rows this lasso has many solutions: these columns can trade weight at no cost.",
    "# Take Fullrank's split if it has the same fit and the same penalty here. Otherwise Spark's own stands.",
    `chosen = {**coefficients, ${tied.map(({ name, estimate }) => `${pythonString(name)}: ${estimate}`).join(', ')}}`,
    `fits = [sum(value * ${hasFreeIntercept ? 'columns.get(name, F.lit(1))' : 'columns[name]'} for name, value in each.items()) for each in (chosen, coefficients)]`,
    'gap, size = data.agg(F.max(F.abs(fits[0] - fits[1])), F.max(F.abs(fits[1]))).first()',
    'sizes = [sum(abs(each[name]) * scale.get(name, 1) for name in columns) for each in (chosen, coefficients)]',
    'if gap <= 1e-5 * size and np.isclose(*sizes, rtol=1e-4):',
    '    coefficients = chosen',
  ];
}
