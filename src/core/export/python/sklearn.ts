import type { Context } from '../code/operand';
import { spellLabels } from '../code/remarks';
import { spellOffset, spellTarget, spellWeights } from '../code/variable';
import { argumentsOf, type Paragraph, pythonList, pythonString, withoutStrings } from '../literal';
import type { FitPlan } from '../plan/fit-plan';
import { independentColumns } from '../plan/formula-plan';
import { Encoder } from './encoding';
import { byClass, minimumNorm, pythonClasses, type PythonFit, pythonPenalty } from './script';

export function sklearnFit(context: Context): PythonFit {
  const { design, fit: plan } = context;
  const { penalty, dependent, tied } = plan;
  const columns = independentColumns(context);
  const fitsIntercept = plan.hasFreeIntercept && columns.length > 1;
  const encoder = new Encoder(context);
  const { text, labels } = encoder.encode(columns, !fitsIntercept);
  const complete = dependent.length > 0 ? encoder.encode(design.columns, true) : undefined;
  const derivation = encoder.derivation();
  const derived = derivation ? 'derive(data)' : 'data';
  const [name, options] = chooseEstimator(plan);
  const isScaled = !!penalty?.standardized.length;
  const scaler = penalty ? fitsIntercept && 'with_std=False' : fitsIntercept ? '' : 'with_mean=False';
  const stages = [
    derivation && '("derive", FunctionTransformer(derive))',
    '("encode", encode)',
    isScaled &&
      `("standardize", FunctionTransformer(lambda columns: columns / scale.to_numpy()${fitsIntercept ? '[1:]' : ''}))`,
    scaler !== false && `("scale", StandardScaler(${scaler})),  # It helps the solver, and changes no prediction.`,
    `("model", ${name}(${argumentsOf(options, !fitsIntercept && 'fit_intercept=False')}))`,
  ].flatMap((stage) => (stage ? `    ${stage.includes('#') ? stage : `${stage},`}` : []));
  const hasOffsets = design.roles.offsets.length > 0;
  const isSaga = name === 'LogisticRegression' && !!penalty?.l1Ratio;
  const shrinks = isSaga && plan.isWeighted;
  const hasShares = name === 'LogisticRegression' && !design.model.classes;
  const steps = [
    derivation,
    hasOffsets && withOffset(context),
    [`encode = ${text}`, spellLabels(labels, 'python')],
    response(context),
    (isScaled || tied.length > 0) && [
      `X = pd.DataFrame(encode.fit_transform(${derived}), columns=labels${fitsIntercept ? '[1:]' : ''})`,
      fitsIntercept && 'X.insert(0, labels[0], 1.0)',
    ],
    ...(penalty ? pythonPenalty(plan, penalty) : []),
    [
      isSaga && 'assert LogisticRegression().l1_ratio == 0, "Before 1.8, scikit-learn would ignore l1_ratio"',
      shrinks && "heaviest = weights.max()  # SAGA's steps are safe for weights up to 1.",
      `fit = ${hasOffsets ? 'PipelineWithOffset' : 'Pipeline'}([`,
      stages,
      hasShares
        ? `]).fit(${asOutcomes(plan)}${shrinks ? ' / heaviest' : ''}\n)`
        : `]).fit(${argumentsOf('data, y', (plan.hasOffset || plan.isWeighted) && `model__sample_weight=${plan.hasOffset ? 'exposure' : 'weights'}${shrinks ? ' / heaviest' : ''}`)})`,
      !context.reading.isPlain &&
        `fit.steps.insert(0, ("clean", FunctionTransformer(clean)))  # So that it takes the file's own columns.`,
    ],
    readCoefficients(plan, fitsIntercept),
    [plan.layers && !complete && byClass('coefficients')],
    chooseAmongTies(plan),
    complete &&
      minimumNorm(plan, [
        `X = ${complete.text}.fit_transform(${derived})`,
        `X = pd.DataFrame(X, columns=${pythonList(complete.labels)})`,
      ]),
    [plan.layers && complete && byClass('coefficients')],
  ];
  const code = withoutStrings([...steps, ...context.definitions.paragraphs()]);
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
  const { isWeighted, hasOffset, likelihood, layers } = context.fit;
  const classes = layers && context.design.model.classes;
  const offset = spellOffset(context);
  // Dividing the target by e^offset divides a deviance with variance μ^p by e^((2 − p) offset).
  const power = 2 - Math.log2(likelihood.family.variance(2));
  return [
    `y = ${classes ? pythonClasses(classes, classes, context) : spellTarget(context).text}`,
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
    !context.reading.isPlain && '        data = clean(data)',
    `        return without_offset ${context.fit.hasOffset ? `* np.exp(${offset})` : `+ ${offset}`}`,
  ];
}

function chooseAmongTies({ tied, penalty, hasFreeIntercept, layers }: FitPlan): Paragraph {
  if (tied.length === 0) return [];
  const inClasses = 'each.to_numpy().reshape(len(classes), -1)';
  const sized = `(${penalty?.standardized.length ? `scale${layers ? '.to_numpy()' : ''} * ` : ''}${layers ? inClasses : 'each'})`;
  return [
    '# This lasso has many solutions: these columns can trade weight at no cost.',
    "# Take Fullrank's split, after checking that it has the same fit and the same penalty.",
    `tied = ${pythonList(tied.map(({ name }) => name))}`,
    'chosen = coefficients.copy()',
    `chosen[tied] = ${pythonList(tied.map(({ estimate }) => estimate))}`,
    `fits = [${layers ? `np.diff(X @ ${inClasses}.T)` : 'X @ each'} for each in (chosen, coefficients)]`,
    'assert np.allclose(*fits, rtol=0, atol=1e-5 * np.abs(fits[0]).max())',
    `sizes = [np.abs(${sized}${hasFreeIntercept ? (layers ? '[:, 1:]' : '.iloc[1:]') : ''}).sum() for each in (chosen, coefficients)]`,
    'assert np.isclose(*sizes, rtol=1e-4)',
    'coefficients = chosen',
  ];
}

function chooseEstimator(plan: FitPlan): [name: string, options: string] {
  const { likelihood, isLeastSquares, penalty, isWeighted, hasOffset } = plan;
  const { sklearn: name = '' } = likelihood.family.spelling;
  const total = isWeighted ? 'weights.sum()' : 'len(y)';
  // The α of deviance + α‖θ‖², from which each estimator's own parameter follows.
  const strength = penalty?.isPerRow ? `(alpha * ${total})` : 'alpha';
  const newton = 'solver="newton-cholesky", tol=1e-10, max_iter=1000';
  if (name === 'LogisticRegression') {
    if (!penalty?.l1Ratio) return [name, `C=${penalty ? `1 / ${strength}` : 'np.inf'}, ${newton}`];
    const saga = 'solver="saga", tol=1e-10, max_iter=1_000_000, random_state=0';
    return [name, `C=${isWeighted ? 'heaviest' : '1'} / ${strength}, l1_ratio=${penalty.l1Ratio}, ${saga}`];
  }
  if (!isLeastSquares)
    return [name, `alpha=${penalty ? `${strength} / ${hasOffset ? 'exposure.sum()' : total}` : '0'}, ${newton}`];
  if (!penalty) return [name, 'tol=1e-14'];
  if (penalty.l1Ratio === 0) return ['Ridge', `alpha=${strength}, solver="cholesky"`];
  if (penalty.l1Ratio === 1) return ['Lasso', 'alpha=alpha, tol=1e-13, max_iter=1_000_000'];
  return ['ElasticNet', `alpha=alpha, l1_ratio=${penalty.l1Ratio}, tol=1e-13, max_iter=1_000_000`];
}

/** LogisticRegression takes classes only, so each row goes in as a success and as a failure, weighted by their shares. */
function asOutcomes({ isWeighted }: FitPlan): string {
  const weights = isWeighted ? 'weights * y, weights * (1 - y)' : 'y, 1 - y';
  return `\n    # Each row is a success and a failure, weighted by their shares.\n    pd.concat([data, data], ignore_index=True), np.repeat([1, 0], len(y)), model__sample_weight=np.append(${weights})`;
}

/** Leaves `coefficients`: a series or, with a predictor for each class, a frame with a column for each. */
function readCoefficients({ penalty, layers }: FitPlan, fitsIntercept: boolean): Paragraph {
  const slopes = `slopes = fit["model"].coef_${layers ? '' : '.ravel()'}${penalty ? '' : ' / fit["scale"].scale_'}`;
  const isScaled = !!penalty?.standardized.length;
  const heading = '# The coefficients, in the units of the columns.';
  const intercept = 'fit["model"].intercept_ - slopes @ fit["scale"].mean_';
  if (!layers)
    return [
      heading,
      slopes,
      `coefficients = pd.Series(${fitsIntercept ? `np.append(${intercept}, slopes)` : 'slopes'}, index=labels)${isScaled ? ' / scale' : ''}`,
    ];
  return [
    heading,
    slopes,
    fitsIntercept && `intercepts = ${intercept}`,
    `coefficients = pd.DataFrame(${fitsIntercept ? 'np.vstack([intercepts - intercepts.mean(), slopes.T])' : 'slopes.T'}, labels, fit.classes_)${isScaled ? '.div(scale, axis=0)' : ''}`,
    `classes = ${pythonList(layers.classes)}`,
    `coefficients = coefficients[classes]${layers.reference === undefined ? '' : `.sub(coefficients[${pythonString(layers.reference)}], axis=0)`}`,
  ];
}
