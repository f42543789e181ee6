import { rColumn } from '../arithmetic';
import { argumentsOf, rString, rVector, type Paragraph } from '../literal';
import type { DataPlan } from '../plan/data-plan';
import type { FitPlan } from '../plan/fit-plan';
import type { PrintingPlan } from '../plan/script-plan';
import { rFamily } from './family';
import { rPenalized } from './penalized';

/** Fits the model to `X` and prints its coefficients. */
export function rFit(plan: FitPlan, data: DataPlan): Paragraph[] {
  return [...response(plan, data), ...(plan.penalty ? rPenalized(plan, plan.penalty) : unpenalized(plan, data))];
}

/** Leaves `y` and, where the model has them, `weights` and `offset`. */
function response({ repeatsRows, isWeighted, hasOffset }: FitPlan, data: DataPlan): Paragraph[] {
  const { positiveClass, frequency } = data;
  const target = rColumn(data.target);
  const positive = typeof positiveClass === 'string' ? rString(positiveClass) : positiveClass;
  const weights = [data.weights, repeatsRows ? undefined : frequency].filter((name) => name !== undefined);
  return [
    repeatsRows && frequency !== undefined
      ? [
          '# Each row stands for as many rows as its frequency says.',
          `repeats <- rep(seq_len(nrow(data)), ${rColumn(frequency)})`,
          'data <- data[repeats, , drop = FALSE]',
          'X <- X[repeats, , drop = FALSE]',
        ]
      : [],
    [
      `y <- ${positive === undefined ? target : `as.numeric(${target} == ${positive})`}`,
      data.offsets.length > 0 && `offset <- ${data.offsets.map(rColumn).join(' + ')}`,
      data.offsets.length > 0 && !hasOffset && 'y <- y - offset',
      isWeighted && `weights <- ${weights.map(rColumn).join(' * ')}`,
    ],
  ];
}

function unpenalized(plan: FitPlan, data: DataPlan): Paragraph[] {
  const { likelihood, isWeighted, hasOffset, dependent, involved } = plan;
  const matrix = dependent.length ? 'independent' : 'X';
  const given = argumentsOf(`y ~ 0 + ${matrix}`, isWeighted && 'weights = weights', hasOffset && 'offset = offset');
  return [
    [
      ...(dependent.length
        ? [
            '# The dependent columns are combinations of the involved ones, so the fit is the same without them.',
            `dependent <- ${rVector(dependent)}`,
            `involved <- ${rVector(involved)}`,
            'independent <- X[, setdiff(colnames(X), dependent), drop = FALSE]',
          ]
        : []),
      likelihood.isLeastSquares
        ? `fit <- lm(${given}, tol = 1e-14)`
        : `fit <- glm(${given}, family = ${rFamily(likelihood)}, epsilon = 1e-12, maxit = 200)`,
      `coefficients <- setNames(coef(fit), colnames(${matrix}))`,
    ],
    standardErrors(plan, data, matrix),
    dependent.length
      ? [
          '# Many coefficient vectors give this fit. Take the shortest, as Fullrank does.',
          'relations <- qr.coef(qr(X[, involved, drop = FALSE], tol = 1e-14), X[, dependent, drop = FALSE])',
          'null_space <- qr(rbind(relations, -diag(length(dependent))), tol = 1e-14)',
          'coefficients[dependent] <- 0',
          'coefficients[c(involved, dependent)] <- qr.resid(null_space, coefficients[c(involved, dependent)])',
          'coefficients <- coefficients[colnames(X)]',
        ]
      : [],
  ];
}

function standardErrors(
  { errors, isWeighted, withoutErrors, likelihood }: FitPlan,
  data: DataPlan,
  matrix: string,
): Paragraph {
  if (!errors) return [];
  const scores = likelihood.isLeastSquares
    ? `${isWeighted ? 'weights * ' : ''}residuals(fit)`
    : 'weights(fit, "working") * residuals(fit, "working")';
  const influence = `influence <- (${scores} * ${matrix}) %*% summary(fit)$cov.unscaled`;
  const variances = {
    classical: ['variances <- diag(vcov(fit))'],
    hc1: ['# HC1 errors.', influence, 'variances <- colSums(influence^2) * length(y) / df.residual(fit)'],
    hc3: ['# HC3 errors.', influence, 'variances <- colSums((influence / (1 - hatvalues(fit)))^2)'],
    cluster: [
      '# Clustered errors.',
      influence,
      `sums <- rowsum(influence, ${rColumn(data.cluster ?? '')})`,
      'variances <- colSums(sums^2) * nrow(sums) / (nrow(sums) - 1) * (length(y) - 1) / df.residual(fit)',
    ],
  }[errors];
  return [
    ...variances,
    `standard_errors <- setNames(sqrt(variances), colnames(${matrix}))`,
    withoutErrors.length > 0 &&
      `standard_errors <- standard_errors[!names(standard_errors) %in% ${rVector(withoutErrors)}]  # The data do not determine those.`,
  ];
}

export function rPrinting({ escaped }: PrintingPlan): Paragraph {
  const [names, shown] = [0, 1].map((side) => rVector(escaped.map((pair) => pair[side])));
  return [
    escaped.length > 0 &&
      `shown <- replace(colnames(X), match(${names}, colnames(X)), ${shown})  # Control characters would drive the terminal.`,
    `writeLines(sprintf("%s %.10g", ${escaped.length ? 'shown' : 'colnames(X)'}, coefficients), useBytes = TRUE)`,
  ];
}
