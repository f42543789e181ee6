import type { ErrorKind } from '../../inference/errors/kinds';
import { type Paragraph, pythonList } from '../literal';
import { inEachClass } from '../plan/fit-plan';
import { positionsIn, type ScriptPlan } from '../plan/script-plan';
import { byClass } from './result';

/** Whether statsmodels' own errors are Fullrank's. Two ways, it corrects each part by its own count of clusters. */
export function hasOwnErrors({ fit: { isLeastSquares, errors }, design }: ScriptPlan): boolean {
  return !errors?.isRobust || (isLeastSquares && !design.roles.secondCluster);
}

/** Leaves `standard_errors`, given a statsmodels `fit` of these columns. */
export function standardErrors(plan: ScriptPlan, columns: string[]): Paragraph {
  const { errors, tested, layers } = plan.fit;
  if (!errors) return [];
  const labels = inEachClass(columns, plan.fit);
  const positions = positionsIn(labels, tested);
  const classical = layers ? 'pd.DataFrame(np.asarray(fit.bse), labels, classes)' : 'fit.bse.set_axis(labels)';
  return [
    hasOwnErrors(plan)
      ? `standard_errors = ${classical}  # fit.summary() has the tests and intervals.`
      : sandwich(errors, plan),
    layers && byClass('standard_errors'),
    tested.length < labels.length && '# The data do not determine the others.',
    positions && `standard_errors = standard_errors.iloc[${pythonList(positions)}]`,
  ];
}

/** A statsmodels GLM reads HC1 and HC3 as HC0, does not vouch for clusters with weights, and uses the observed information. */
function sandwich(errors: ErrorKind, { fit: { layers, isLeastSquares }, design }: ScriptPlan): Paragraph {
  const freedom = layers ? '(len(data) - fit.params.size)' : 'fit.df_resid';
  const squares = '(influence**2).sum(axis=0)';
  const isTwoWay = !!design.roles.secondCluster;
  const variances = {
    hc1: [`variances = ${squares} * len(data) / ${freedom}`],
    hc3: ['influence /= 1 - fit.get_hat_matrix_diag(observed=False)[:, None]', `variances = ${squares}`],
    cluster: [
      'meat = lambda *ways: (pd.DataFrame(influence).groupby(list(ways)).sum() ** 2).sum().to_numpy()',
      `variances = ${isTwoWay ? 'np.maximum(meat(clusters) + meat(others) - meat(clusters, others), 0)' : 'meat(clusters)'}`,
      `count = ${isTwoWay ? 'min(clusters.max(), others.max())' : 'clusters.max()'} + 1`,
      `variances = variances * count / (count - 1) * (len(data) - 1) / ${freedom}`,
    ],
  }[errors.name];
  return [
    `# ${errors.title} errors. Those in fit.summary() are classical.`,
    isLeastSquares
      ? 'influence = (model.wexog * np.asarray(fit.wresid)[:, None]) @ np.asarray(fit.normalized_cov_params)'
      : `influence = model.score_obs(${layers ? 'fit.params.to_numpy().ravel("F")' : 'fit.params'}) @ fit.cov_params().to_numpy()`,
    variances,
    `standard_errors = ${layers ? 'pd.DataFrame(np.sqrt(variances).reshape(len(classes), -1).T, labels, classes)' : 'pd.Series(np.sqrt(variances), index=labels)'}`,
  ];
}
