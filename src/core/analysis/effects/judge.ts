import { memoize, once } from '../../base/memoize';
import type { Notice } from '../../base/notice';
import { listOf } from '../../base/wording';
import { holdsAny, readersOf } from '../../inference/effects/changed-terms';
import { difference, type Estimand, gradientOf, logRatio, mixture, scaled } from '../../inference/effects/estimand';
import type { Counterfactuals } from '../../inference/effects/scenarios';
import { Cholesky } from '../../linalg/cholesky';
import { criticalValue, fTail } from '../../linalg/distributions';
import { denseGram } from '../../linalg/gram';
import { dot, finiteOrNull, type Sparse } from '../../linalg/vector';
import type { Contrast, Effect, Estimated, Tested } from '../../report/effects';
import type { FittedModel } from '../fit';

/** Each pair of estimands in a joint test costs a variance. */
const mostJoint = 60;
/** An estimand with less of its variance apart from the others' repeats them. */
const leastOwnShare = 1e-8;

/** Why a figure, or its error, is missing or in doubt, and the notice that says so. */
const doubtCodes = {
  'not-estimable': 'not-estimable',
  undefined: 'not-estimable',
  'set-by-penalty': 'set-by-penalty',
  'errors-withheld': 'errors-withheld',
  separation: 'errors-withheld',
} as const;
type Doubt = keyof typeof doubtCodes;

/** Turns the estimands about one column into figures, with delta-method errors, and remembers what it had to leave out. */
export class EffectJudge {
  private readonly doubts = new Set<Doubt>();
  private readonly isUnbounded: boolean;
  private readonly varianceOf: (estimand: Estimand, isMean: boolean) => number;
  private readonly dfOf: (estimand: Estimand) => number;
  private readonly criticals = new Map<number, number>();

  constructor(
    readonly fitted: FittedModel,
    readonly fit: Counterfactuals,
    name: string,
  ) {
    const { coefficients } = fitted;
    const { columns, covariance, averaging } = fitted.fit;
    const specs = readersOf(fit.design, [name]);
    this.isUnbounded = coefficients.some(
      ({ unbounded }, column) => unbounded && holdsAny(columns[column].piece, specs),
    );

    const byName = once(() => new Map(columns.map((column, at) => [column.name, at])));
    // The gradient may also be by omitted columns, whose coefficients are fixed.
    const inDesign = (gradient: Sparse): Sparse => {
      if (fit.columns === columns) return gradient;
      const places = gradient.indices.map((column) => byName().get(fit.columns[column].name));
      return {
        indices: places.filter((place) => place !== undefined),
        values: gradient.values.filter((_, at) => places[at] !== undefined),
      };
    };
    this.dfOf = (estimand) => covariance?.dfOf?.(inDesign(gradientOf(estimand))) ?? covariance?.df ?? NaN;
    this.varianceOf = (estimand, isMean) => averaging.variance(inDesign(gradientOf(estimand)), estimand.byRow, isMean);
  }

  /** Under separation a level's mean has a limit, but a slope or a curve has none. */
  estimate(estimand: Estimand, hasLimit = true, isMean = true): Estimated {
    const { covariance, settlesUndetermined } = this.fitted.fit;
    const nothing = (doubt: Doubt): Estimated => {
      this.doubts.add(doubt);
      return { estimate: null, stdError: null, low: null, high: null };
    };
    const { value } = estimand;
    const gradient = gradientOf(estimand);
    if (!Number.isFinite(value)) return nothing('undefined');
    if (this.isUnbounded && (!hasLimit || this.fitted.firstReport.coefficients?.every(({ unbounded }) => unbounded)))
      return nothing('separation');
    if (!(estimand.isDetermined ?? !this.fit.breaksRelation(gradient))) {
      if (!settlesUndetermined) return nothing('not-estimable');
      this.doubts.add('set-by-penalty');
    }
    const variance = this.isUnbounded ? NaN : this.varianceOf(estimand, isMean);
    if (covariance && Number.isNaN(variance)) this.doubts.add(this.isUnbounded ? 'separation' : 'errors-withheld');
    const stdError = variance > 0 ? Math.sqrt(variance) : NaN;
    const df = variance > 0 ? this.dfOf(estimand) : NaN;
    const critical = df > 0 ? memoize(this.criticals, df, () => criticalValue(df)) : NaN;
    const [low, high] = [-1, 1].map((sign) => finiteOrNull(value + sign * critical * stdError));
    return { estimate: value + 0, stdError: finiteOrNull(stdError), low, high };
  }

  test(estimand: Estimand, hasLimit = true): Tested {
    const figure = this.estimate(estimand, hasLimit, false);
    const { estimate, stdError, low, high } = figure;
    const base = this.fitted.design.model.logged?.base;
    const [ratio, ratioLow, ratioHigh] = [estimate, low, high].map((value) =>
      value === null || !base ? null : finiteOrNull(base ** value),
    );
    const pValue = stdError === null ? null : fTail((estimand.value / stdError) ** 2, 1, this.dfOf(estimand));
    return { ...figure, pValue, ratio, ratioLow, ratioHigh };
  }

  /** The ratio of two means less 1, with the interval of its logarithm. A logged target's is that of its original. */
  lift(a: Estimand, b: Estimand): Contrast['lift'] {
    const base = this.fitted.design.model.logged?.base;
    if (!base && !(a.value > 0 && b.value > 0)) return undefined;
    const figure = this.estimate(base ? scaled(difference(a, b), Math.log(base)) : logRatio(a, b), true, !base);
    const [estimate, low, high] = [figure.estimate, figure.low, figure.high].map((log) =>
      log === null ? null : finiteOrNull(Math.expm1(log)),
    );
    return estimate === null ? undefined : { estimate, low, high };
  }

  /** Wald's test that all of these are zero. Those that the data do not determine, or that repeat others, count in no df. */
  jointTest(all: Estimand[]): Effect['differs'] {
    const known =
      all.length > mostJoint ? [] : all.filter((each) => this.estimate(each, false, false).stdError !== null);
    const variances = known.map((each) => this.varianceOf(each, false));
    const covariance = denseGram(known.length, (a, b) => {
      const [p, q] = [a, b].map((at) => Math.sqrt(variances[at]));
      return this.varianceOf(mixture(known[a], 1 / p, known[b], 1 / q), false) / 2 - 1;
    });
    const cholesky = new Cholesky(covariance, this.fit.checkpoint, (_, pivot) => pivot > leastOwnShare);
    const scores = Float64Array.from(known, ({ value }, at) => value / Math.sqrt(variances[at]));
    const df = cholesky.rank;
    if (df === 0) return undefined;
    const { statistic, pValue } = this.fitted.fit.jointTest(dot(scores, cholesky.solve(scores)), df);
    return { statistic, df, pValue };
  }

  notices(name: string): Notice[] {
    const related = this.fitted.report.dependencies.filter(({ cause }) => cause !== 'dummy-trap');
    const own = related.filter(({ sources }) => sources.includes(name));
    const titles = (own.length ? own : related).map(({ title }) => title);
    const cause = listOf(titles, 2) || 'it needs a column that was omitted, such as that of an empty cell';
    const messages: Record<Doubt, string> = {
      'not-estimable': `The data do not determine every effect of ${name}: ${cause}.`,
      undefined: `Some effects of ${name} have no number, because a term or its slope is not defined in every row.`,
      'set-by-penalty': `The penalty, not the data, sets some effects of ${name}: ${cause}.`,
      'errors-withheld': `Some effects of ${name} have no errors: they rest on levels that occur within one cluster only.`,
      separation: `${name} separates the target, so its effects have no errors, and no number where they have no limit.`,
    };
    return [...this.doubts].map((doubt) => ({ code: doubtCodes[doubt], message: messages[doubt], sources: [name] }));
  }
}

/** An effect on one outcome. `mayDiffer` is whether the model lets it differ by the splitting column. */
export type Describe = (layer: number, mayDiffer: boolean) => Omit<Effect, 'name' | 'column'>;
