import { neweyWestWindow } from '../../inference/errors/newey-west';
import type { Context } from '../code/operand';
import { spellClusters, spellNumber } from '../code/variable';
import { type Paragraph, rPositions } from '../literal';
import { positionsIn } from '../plan/script-plan';
import { inData } from './data';

/** Leaves `covariance`, given each row's `influence`. `freedom` is the code of n − K. */
export function rSandwich(freedom: string, context: Context): Paragraph {
  const { errors } = context.fit;
  if (errors?.isAlongTime) return rNeweyWest(context);
  if (errors?.name === 'hc3') return 'covariance <- crossprod(influence / (1 - hatvalues(fit)))';
  if (!errors?.isClustered) return `covariance <- crossprod(influence) * nrow(data) / ${freedom}`;
  const [first, second] = spellClusters(context).map(inData);
  const correction = `(nrow(data) - 1) / ${freedom}`;
  if (!second)
    return [
      `sums <- rowsum(influence, ${first})`,
      `covariance <- crossprod(sums) * nrow(sums) / (nrow(sums) - 1) * ${correction}`,
    ];
  return [
    `ways <- lapply(list(${first}, ${second}), function(values) match(values, unique(values)))`,
    'meat <- function(clusters) crossprod(rowsum(influence, clusters))',
    'fewer <- min(sapply(ways, max))',
    'covariance <- meat(ways[[1]]) + meat(ways[[2]]) - meat(paste(ways[[1]], ways[[2]]))',
    `covariance <- covariance * fewer / (fewer - 1) * ${correction}`,
  ];
}

/** Leaves `standard_errors` for the `tested` among the `estimated` coefficients. `names` is the code of the latter. */
export function rStandardErrors(covariance: string, names: string, estimated: string[], context: Context): Paragraph {
  const { tested } = context.fit;
  const positions = positionsIn(estimated, tested);
  const variances = `setNames(diag(${covariance}), ${names})`;
  return [
    tested.length < estimated.length && '# Fullrank gives no error for the others.',
    `standard_errors <- sqrt(${variances}${positions ? `[${rPositions(positions)}]` : ''})`,
  ];
}

/** Leaves `covariance`, given the rows `X` and their `residuals`, both times the root of their weights. */
export function rJackknife(context: Context): Paragraph {
  return [
    `moves <- sapply(split(seq_len(nrow(X)), ${inData(spellClusters(context)[0])}, drop = TRUE), function(own) {`,
    '  qr.coef(qr(crossprod(X[-own, , drop = FALSE]), tol = 1e-11), crossprod(X[own, , drop = FALSE], residuals[own]))',
    '})',
    'moves <- matrix(replace(moves, is.na(moves), 0), ncol(X))',
    `covariance <- tcrossprod(moves) * ${context.fitted.fit.covariance?.df} / ${context.fitted.fit.covariance?.clusters}`,
  ];
}

/** Leaves `covariance`, given each row's `influence`. */
export function rNeweyWest(context: Context): Paragraph {
  const { design, fitted } = context;
  if (!design.roles.time || !fitted.fit.equations) return [];
  const { length, correction } = neweyWestWindow(fitted.fit.equations);
  return [
    `# As sandwich::NeweyWest(lag = ${length - 1}, prewhite = FALSE) on the rows in order, with those at one time summed.`,
    `sums <- rowsum(influence, ${inData(spellNumber(design.roles.time, context).text)})`,
    `running <- apply(rbind(matrix(0, ${length}, ncol(sums)), sums, matrix(0, ${length - 1}, ncol(sums))), 2, cumsum)`,
    `covariance <- crossprod(diff(running, lag = ${length})) / ${length} * ${correction}`,
  ];
}
