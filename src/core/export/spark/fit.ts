import { range, unit } from '../../linalg/vector';
import { comment, type Paragraph, pythonList, pythonString } from '../literal';
import type { FitPlan } from '../plan/fit-plan';
import type { ScriptPlan } from '../plan/script-plan';
import { sqlCombination } from '../sql/combination';
import type { SqlVariables } from '../sql/variable';
import { sparkEstimate, sparkEstimator } from './estimator';

/** Leaves `fit`, and `coefficients` for all the design's columns. */
export function sparkFit(plan: ScriptPlan, variables: SqlVariables): { estimator: string; steps: Paragraph[] } {
  const { design, fit, printing } = plan;
  const { penalty, hasFreeIntercept, dependent } = fit;
  const left = new Set(dependent);
  const kept = range(design.columns.length).filter(
    (at) => !left.has(printing.names[at]) && (at > 0 || !hasFreeIntercept),
  );
  const entries = kept.map(
    (at) =>
      `    ${pythonString(printing.names[at])}: ${pythonString(sqlCombination(design, unit(at), variables).join(''))},`,
  );
  const numbers = kept.filter((at) => design.columns[at].block.values).map((at) => printing.names[at]);
  const estimator = sparkEstimator(fit);
  const steps = [
    [
      "# Spark's own encoders would order levels by their frequency and drop the last, so the columns are written out.",
      'columns = {',
      ...entries,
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
    penalty
      ? [
          comment(`Minimise ${penalty.objective}.`),
          `alpha = ${penalty.alpha}${penalty.isCrossValidated ? "  # Chosen by Fullrank's cross-validation." : ''}`,
        ]
      : [],
    sparkEstimate(estimator, plan),
    [
      '# The coefficients, in the units of the columns.',
      `coefficients = dict.fromkeys(${pythonList(printing.names)}, 0.0)`,
      'coefficients.update((name, value / scale.get(name, 1)) for name, value in zip(columns, fit.coefficients.toArray()))',
      hasFreeIntercept &&
        `coefficients[${pythonString(printing.names[0])}] = fit.intercept - sum(coefficients[name] * centre[name] for name in centre)`,
    ],
    shortest(plan),
    chooseAmongTies(plan),
  ];
  return { estimator, steps };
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

function shortest({ fit, fitted, printing: { names } }: ScriptPlan): Paragraph {
  if (fit.dependent.length === 0) return [];
  const relations = fitted.rank.nullVectors.map(
    ({ indices, values }) =>
      `    {${indices.map((column, at) => `${pythonString(names[column])}: ${values[at]}`).join(', ')}},`,
  );
  return [
    '# These weighted sums of columns are 0, so many coefficient vectors give this fit. Take the shortest, as Fullrank does.',
    'relations = [',
    ...relations,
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
