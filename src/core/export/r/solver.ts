import { argumentsOf, type Paragraph, rVector } from '../literal';
import type { FitPlan, PenaltyPlan } from '../plan/fit-plan';
import { rFamily } from './formula';

// Newton's method in base R, for the fits that no library has or takes all the way to the optimum.

/** Defines `minimize`, which takes a loss as `rMeanLoss` and `rClassLoss` write it. */
export function rMinimize(penalty?: PenaltyPlan): Paragraph[] {
  const hasCorners = !!penalty?.l1Ratio;
  const terms = `${penalty ? ' + sum(l2 * b^2) / 2' : ''}${hasCorners ? ' + sum(l1 * abs(b))' : ''}`;
  const pull = `at$score${penalty ? ' - l2 * b' : ''}`;
  return [
    hasCorners && lassoStep,
    [
      "# Newton's method from b. A step is halved until it does no harm.",
      `minimize <- function(${argumentsOf('loss', 'b', penalty && 'l2', hasCorners && 'l1')}) {`,
      `  objective <- function(b) loss(b)$value${terms}`,
      '  for (iteration in 1:1000) {',
      '    at <- loss(b)',
      `    curvature <- at$information()${penalty ? ' + diag(l2, length(b))' : ''}`,
      penalty && '    diag(curvature) <- diag(curvature) * (1 + 1e-12)  # Columns may be dependent.',
      `    step <- ${hasCorners ? `lasso_step(curvature, ${pull}, l1, b)` : `solve(curvature, ${pull}, tol = 0)`}`,
      '    before <- objective(b)',
      '    stopifnot(is.finite(c(before, step)))',
      '    while (!isTRUE(objective(b + step) <= before + 1e-14 * abs(before))) step <- step / 2',
      '    b <- b + step',
      '    if (before - objective(b) <= 1e-15 * abs(before)) return(b)',
      '  }',
      '  stop("The fit did not converge")',
      '}',
    ],
  ];
}

const lassoStep = `# The step that minimises a quadratic plus sum(l1 * abs(b)). Coefficients leave and join the active set one at a time.
lasso_step <- function(curvature, pull, l1, start) {
  b <- start
  signs <- sign(b)
  for (pass in seq_len(100 * length(b))) {
    active <- signs != 0 | l1 == 0
    left <- pull - drop(curvature %*% (b - start)) - l1 * signs
    move <- numeric(length(b))
    if (any(active)) move[active] <- solve(curvature[active, active], left[active], tol = 0)
    room <- ifelse(l1 > 0 & move * signs < 0, -b / move, Inf)
    b <- b + min(room, 1) * move
    if (min(room) < 1) {
      b[which.min(room)] <- signs[which.min(room)] <- 0
      next
    }
    left <- pull - drop(curvature %*% (b - start))
    excess <- ifelse(active, 0, abs(left) / l1 - 1)
    if (max(excess) < 1e-9) return(b - start)
    signs[which.max(excess)] <- sign(left[which.max(excess)])
  }
  stop("The fit did not converge")
}`;

/** Defines `loss` for a family with one predictor, given `y` and the plan's `weights` and `offset`. */
export function rMeanLoss({ likelihood, isWeighted, hasOffset }: FitPlan, matrix: string): Paragraph {
  return [
    `family <- ${rFamily(likelihood)}`,
    '# Half the deviance, with its downward slope and its expected curvature.',
    'loss <- function(b) {',
    `  predictor <- drop(${matrix} %*% b)${hasOffset ? ' + offset' : ''}`,
    '  mu <- family$linkinv(predictor)',
    '  if (!family$valideta(predictor) || !family$validmu(mu)) return(list(value = Inf))',
    `  rate <- ${isWeighted ? 'weights * ' : ''}family$mu.eta(predictor) / family$variance(mu)`,
    '  list(',
    `    value = sum(family$dev.resids(y, mu, ${isWeighted ? 'weights' : '1'})) / 2, score = drop(crossprod(${matrix}, rate * (y - mu))),`,
    `    information = function() crossprod(${matrix}, rate * family$mu.eta(predictor) * ${matrix})`,
    '  )',
    '}',
  ];
}

/** Defines `log_chances` and `loss` for a predictor for each class, given `y`, a column for each class. */
export function rClassLoss({ layers, isWeighted }: FitPlan, matrix: string): Paragraph[] {
  const hasReference = layers?.reference !== undefined;
  const weighted = isWeighted ? 'weights * ' : '';
  const predictors = 'X %*% matrix(b, ncol(X))';
  const own = hasReference ? '[, -1, drop = FALSE]' : '';
  return [
    [
      'log_chances <- function(X, b) {',
      `  predictors <- ${hasReference ? `cbind(0, ${predictors})` : predictors}`,
      '  predictors <- predictors - apply(predictors, 1, max)',
      '  predictors - log(rowSums(exp(predictors)))',
      '}',
    ],
    [
      '# Half the deviance, with its downward slope and its curvature. b has the coefficients of one class after another.',
      'loss <- function(b) {',
      `  logs <- log_chances(${matrix}, b)`,
      `  p <- exp(logs)${own}`,
      `  residuals <- ${weighted}(y${own} - p)`,
      `  block <- function(k, j) crossprod(${matrix}, ${weighted}p[, j] * ((j == k) - p[, k]) * ${matrix})`,
      '  list(',
      `    value = -sum(${weighted}y * logs), residuals = residuals, score = c(crossprod(${matrix}, residuals)),`,
      '    information = function() do.call(rbind, lapply(1:ncol(p), function(j) do.call(cbind, lapply(1:ncol(p), block, j))))',
      '  )',
      '}',
    ],
  ];
}

/** Leaves `classes`, those that have coefficients, and `y`, given the model's `frame`. */
export function rClassTarget({ layers }: FitPlan): Paragraph {
  return [
    `classes <- ${rVector(layers?.classes ?? [])}`,
    'y <- diag(nlevels(model.response(frame)))[model.response(frame), ]  # A column for each class.',
  ];
}

/** The names of the coefficients of some columns, for each of `classes`. */
export function rClassNames(labels: string): string {
  return `paste0(rep(classes, each = length(${labels})), ": ", ${labels})`;
}
