import type { FittedModel } from '../../analysis/fit';
import { multiplyInto } from '../../linalg/multiply';
import { dot, mean, minus } from '../../linalg/vector';
import type { Context } from '../code/operand';
import { spellOffset, spellTarget, spellWeights } from '../code/variable';
import { argumentsOf, type Paragraph, paragraphs, pythonList } from '../literal';
import type { FitPlan } from '../plan/fit-plan';
import { independentColumns } from '../plan/formula-plan';
import type { Obstacle } from '../targets';
import { Encoder } from './encoding';
import { pythonStrings } from './patsy';
import { type Estimator, minimumNorm, pythonLabels, pythonPenalty } from './result';

export function sklearnFit(context: Context): Estimator {
  const { design, fit: plan } = context.plan;
  const { penalty, dependent, tied } = plan;
  const columns = independentColumns(context.plan);
  const fitsIntercept = plan.hasFreeIntercept && columns.length > 1;
  const encoder = new Encoder(context);
  const { text, labels } = encoder.encode(columns, !fitsIntercept);
  const complete = dependent.length > 0 ? encoder.encode(design.columns, true) : undefined;
  const derivation = encoder.derivation();
  const derived = derivation.length > 0 ? 'derive(data)' : 'data';
  const { name, options } = chooseEstimator(plan);
  const isScaled = !!penalty?.standardized.length;
  const scaler = penalty ? fitsIntercept && 'with_std=False' : fitsIntercept ? '' : 'with_mean=False';
  const stages = [
    derivation.length > 0 && '("derive", FunctionTransformer(derive))',
    '("encode", encode)',
    isScaled &&
      `("standardize", FunctionTransformer(lambda columns: columns / scale.to_numpy()${fitsIntercept ? '[1:]' : ''}))`,
    scaler !== false && `("scale", StandardScaler(${scaler})),  # It helps the solver, and changes no prediction.`,
    `("model", ${name}(${argumentsOf(...options, !fitsIntercept && 'fit_intercept=False')}))`,
  ].flatMap((stage) => (stage ? `    ${stage.includes('#') ? stage : `${stage},`}` : []));
  const hasOffsets = design.roles.offsets.length > 0;
  const weights = plan.hasOffset ? 'exposure' : plan.isWeighted && 'weights';
  const steps = [
    derivation,
    hasOffsets ? withOffset(context) : [],
    [`encode = ${text}`, pythonLabels(labels)],
    response(context),
    [
      (isScaled || tied.length > 0) &&
        `X = pd.DataFrame(encode.fit_transform(${derived}), columns=labels${fitsIntercept ? '[1:]' : ''})`,
      (isScaled || tied.length > 0) && fitsIntercept && 'X.insert(0, labels[0], 1.0)',
    ],
    ...(penalty ? pythonPenalty(plan, penalty) : []),
    [
      name === 'LogisticRegression' &&
        !!penalty?.l1Ratio &&
        'assert LogisticRegression().l1_ratio == 0, "Before 1.8, scikit-learn would ignore l1_ratio"',
      `fit = ${hasOffsets ? 'PipelineWithOffset' : 'Pipeline'}([`,
      ...stages,
      `]).fit(${argumentsOf('data, y', weights && `model__sample_weight=${weights}`)})`,
      !context.plan.reading.isPlain &&
        `fit.steps.insert(0, ("clean", FunctionTransformer(clean)))  # So that it takes the file's own columns.`,
    ],
    [
      '# The coefficients, in the units of the columns.',
      `slopes = fit["model"].coef_.ravel()${penalty ? '' : ' / fit["scale"].scale_'}`,
      `coefficients = pd.Series(${fitsIntercept ? 'np.append(fit["model"].intercept_ - fit["scale"].mean_ @ slopes, slopes)' : 'slopes'}, index=labels)${isScaled ? ' / scale' : ''}`,
    ],
    chooseAmongTies(plan),
    complete
      ? minimumNorm(plan, [
          `X = ${complete.text}.fit_transform(${derived})`,
          `X = pd.DataFrame(X, columns=${pythonList(complete.labels)})`,
        ])
      : [],
  ];
  const code = paragraphs([...steps, ...context.definitions.paragraphs()]).replace(pythonStrings, '');
  const imports = Object.entries({
    base: ['BaseEstimator', 'TransformerMixin'],
    compose: ['make_column_transformer'],
    linear_model: [name],
    pipeline: ['Pipeline'],
    preprocessing: ['FunctionTransformer', 'OneHotEncoder', 'StandardScaler'],
  }).map(([module, all]) => {
    const used = all.filter((each) => code.includes(each));
    return used.length > 0 && `from sklearn.${module} import ${used.join(', ')}`;
  });
  return { imports, steps, labels: complete?.labels ?? labels };
}

/** Leaves `y` and, where the model has them, `weights` and `exposure`. */
function response(context: Context): Paragraph {
  const { isWeighted, hasOffset, likelihood } = context.plan.fit;
  const offset = spellOffset(context);
  // Dividing the target by e^offset divides a deviance with variance μ^p by e^((2 − p) offset).
  const power = 2 - Math.log2(likelihood.family.variance(2));
  return [
    `y = ${spellTarget(context).text}`,
    isWeighted && `weights = ${spellWeights(context)}`,
    offset && `offset = ${offset}`,
    offset && !hasOffset && 'y = y - offset',
    hasOffset && '# An offset is a fit of the rate, weighted by the exposure.',
    hasOffset &&
      `y, exposure = y / np.exp(offset), ${isWeighted ? 'weights * ' : ''}np.exp(${power === 1 ? '' : `${power} * `}offset)`,
  ];
}

function withOffset(context: Context): Paragraph {
  const offset = spellOffset(context);
  return [
    'class PipelineWithOffset(Pipeline):',
    '    def predict(self, data):',
    '        without_offset = super().predict(data)',
    !context.plan.reading.isPlain && '        data = clean(data)',
    `        return without_offset ${context.plan.fit.hasOffset ? `* np.exp(${offset})` : `+ ${offset}`}`,
  ];
}

function chooseAmongTies({ tied, penalty, hasFreeIntercept }: FitPlan): Paragraph {
  if (tied.length === 0) return [];
  return [
    '# This lasso has many solutions: these columns can trade weight at no cost.',
    "# Take Fullrank's split, after checking that it has the same fit and the same penalty.",
    `tied = ${pythonList(tied.map(({ name }) => name))}`,
    'chosen = coefficients.copy()',
    `chosen[tied] = ${pythonList(tied.map(({ estimate }) => estimate))}`,
    'assert np.allclose(X @ chosen, X @ coefficients, rtol=0, atol=1e-5 * (X @ chosen).abs().max())',
    `sizes = [(${penalty?.standardized.length ? 'scale * ' : ''}each)${hasFreeIntercept ? '.iloc[1:]' : ''}.abs().sum() for each in (chosen, coefficients)]`,
    'assert np.isclose(*sizes, rtol=1e-4)',
    'coefficients = chosen',
  ];
}

function chooseEstimator({ likelihood, penalty, isWeighted, hasOffset }: FitPlan): {
  name: string;
  options: Paragraph;
} {
  const { sklearn: name = '' } = likelihood.family.spelling;
  const total = hasOffset ? 'exposure.sum()' : isWeighted ? 'weights.sum()' : 'len(y)';
  // The α of deviance + α‖θ‖², from which each estimator's own parameter follows.
  const strength = penalty?.isPerRow ? `(alpha * ${isWeighted ? 'weights.sum()' : 'len(y)'})` : 'alpha';
  const newton = 'solver="newton-cholesky", tol=1e-10, max_iter=1000';
  if (!likelihood.isLeastSquares && name !== 'LogisticRegression') {
    const alpha = penalty ? `${strength} / ${total}` : '0';
    return { name, options: [`alpha=${alpha}`, newton] };
  }
  if (name === 'LogisticRegression') {
    const solver = penalty?.l1Ratio
      ? `l1_ratio=${penalty.l1Ratio}, solver="saga", tol=1e-10, max_iter=1_000_000, random_state=0`
      : newton;
    return { name, options: [`C=${penalty ? `1 / ${strength}` : 'np.inf'}`, solver] };
  }
  if (!penalty) return { name, options: ['tol=1e-14'] };
  if (penalty.l1Ratio === 0) return { name: 'Ridge', options: [`alpha=${strength}`, 'solver="cholesky"'] };
  const isLasso = penalty.l1Ratio === 1;
  return {
    name: isLasso ? 'Lasso' : 'ElasticNet',
    options: ['alpha=alpha', !isLasso && `l1_ratio=${penalty.l1Ratio}`, 'tol=1e-13, max_iter=1_000_000'],
  };
}

export function sklearnObstacle(fitted: FittedModel, plan: FitPlan): Obstacle | undefined {
  const { penalty, hasOffset, hasFreeIntercept } = plan;
  const { family, link, isLeastSquares } = plan.likelihood;
  const isLogistic = family.spelling.sklearn === 'LogisticRegression';
  if (!family.spelling.sklearn || link !== family.links[0].link)
    return {
      reason: `scikit-learn has no ${family.title} with the ${link.name} link`,
      change: 'choose another family',
    };
  if (isLogistic && hasOffset)
    return { reason: "scikit-learn's logistic regression takes no offset", change: 'remove the offset' };
  if (penalty && hasFreeIntercept && fitted.design.columns.length === 1)
    return { reason: 'scikit-learn needs a column to penalise', change: 'remove the penalty' };
  if (!penalty?.l1Ratio || isLeastSquares) return undefined;
  if (!isLogistic)
    return { reason: `scikit-learn has no lasso or elastic net for ${family.title}`, change: 'use ridge' };
  if (suitsSaga(fitted, plan)) return undefined;
  return {
    reason:
      "scikit-learn's solver for a logistic lasso or elastic net does not converge on columns of such different sizes",
    change: 'standardise them and keep a free intercept',
  };
}

/** SAGA takes one step size for every column, so its passes grow with the square of the ratio of their sizes. */
function suitsSaga({ design: { columns, rowSet } }: FittedModel, { penalty, hasFreeIntercept }: FitPlan): boolean {
  const standardized = new Set(penalty?.standardized);
  const sizes = columns.map((column) => {
    if (!column.block.values) return 1;
    const values = multiplyInto(new Float64Array(rowSet.rowCount), [column], Float64Array.of(1));
    const centred = minus(values, mean(values));
    const given = hasFreeIntercept ? centred : values;
    return (
      Math.sqrt(dot(given, given) / (standardized.has(column.name) ? dot(centred, centred) : rowSet.rowCount)) || 1
    );
  });
  return Math.max(...sizes) <= 30 * Math.min(...sizes);
}
