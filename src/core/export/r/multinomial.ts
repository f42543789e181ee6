import type { Context } from '../code/operand';
import { spellLabels } from '../code/remarks';
import { argumentsOf, callOf, type Paragraph, rVector } from '../literal';
import { inEachClass } from '../plan/fit-plan';
import { rSandwich, rStandardErrors } from './errors';
import { rNullSpace } from './fit';
import { rData, type RFormula } from './formula';
import { rClassLoss, rClassNames, rClassTarget, rMinimize } from './solver';

/** Leaves `fit`, `coefficients` for one class after another, and `standard_errors`. */
export function rMultinomial(formula: RFormula, context: Context): Paragraph[] {
  const plan = context.fit;
  const { dependent, isWeighted, layers, likelihood } = plan;
  const isDeficient = dependent.length > 0;
  const classCount = (layers?.classes.length ?? 0) + 1;
  const weightCount = (formula.labels.length + 1) * classCount;
  const options = argumentsOf(
    rData(formula, context),
    weightCount > 1000 && `MaxNWts = ${weightCount}`,
    'maxit = 1000, trace = FALSE, model = TRUE',
  );
  const [matrix, kept] = isDeficient ? ['independent', 'kept'] : ['X', 'labels'];
  return [
    [
      callOf(`fit <- ${likelihood.family.spelling.r}`, [formula.text, options], 2),
      'frame <- fit$model',
      `X <- model.matrix(${argumentsOf('terms(fit)', 'frame', formula.hasContrasts && 'contrasts')})`,
      'stopifnot(nrow(X) == nrow(data))',
      spellLabels(formula.labels, 'r'),
      'colnames(X) <- labels',
      rClassTarget(plan),
      isWeighted && 'weights <- model.weights(frame)',
      isDeficient && `dependent <- ${rVector(dependent)}`,
      isDeficient && 'kept <- setdiff(labels, dependent)\nindependent <- X[, kept, drop = FALSE]',
    ],
    ...rClassLoss(plan, matrix),
    ...rMinimize(),
    [
      '# multinom() stops short of the optimum, far short if columns differ in size. Find it, and put it into the fit.',
      `estimates <- minimize(loss, numeric(length(${kept}) * length(classes)))`,
      'coefficients <- matrix(0, length(labels), length(classes), dimnames = list(labels, classes))',
      `coefficients[${kept}, ] <- estimates`,
      'call <- fit$call',
      `fit <- update(fit, Wts = c(rbind(0, ${classCount > 2 ? 'cbind(0, coefficients)' : 'coefficients'})), maxit = 0)`,
      'fit$call <- call',
    ],
    standardErrors(formula, context, matrix, kept),
    isDeficient && [
      '# Many coefficient vectors give this fit. Take the shortest, as Fullrank does.',
      rNullSpace(plan),
      'coefficients[c(involved, dependent), ] <- qr.resid(null_space, coefficients[c(involved, dependent), , drop = FALSE])',
    ],
    [`coefficients <- setNames(c(coefficients), ${rClassNames('labels')})`],
  ];
}

function standardErrors({ labels }: RFormula, context: Context, matrix: string, kept: string): Paragraph {
  const plan = context.fit;
  const { errors, dependent } = plan;
  if (!errors) return [];
  const estimated = labels.filter((label) => !dependent.includes(label));
  return [
    'at <- loss(estimates)',
    'covariance <- chol2inv(chol(at$information()))',
    errors.isRobust && [
      `# ${errors.title} errors. Those in summary(fit) are classical.`,
      `influence <- do.call(cbind, lapply(seq_along(classes), function(j) at$residuals[, j] * ${matrix})) %*% covariance`,
      rSandwich('(nrow(data) - length(estimates))', context),
    ],
    rStandardErrors('covariance', rClassNames(kept), inEachClass(estimated, plan), context),
  ];
}
