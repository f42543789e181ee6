import { memoize, once } from '../../base/memoize';
import type { Notice, NoticeCode } from '../../base/notice';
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

/** Why a figure, or its error, is missing or in doubt. */
export type Doubt = 'not-estimable' | 'set-by-penalty' | 'errors-withheld' | 'separation' | 'undefined';

/** Turns the estimands about one column into figures, with delta-method errors, and remembers what it had to leave out. */
export class EffectJudge {
  readonly doubts = new Set<Doubt>();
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
    const {
      fit: { covariance, settlesUndetermined },
      firstReport,
    } = this.fitted;
    const nothing = (doubt: Doubt): Estimated => (
      this.doubts.add(doubt),
      { estimate: null, stdError: null, low: null, high: null }
    );
    const { value } = estimand;
    const gradient = gradientOf(estimand);
    if (!Number.isFinite(value)) return nothing('undefined');
    if (this.isUnbounded && (!hasLimit || firstReport.coefficients?.every(({ unbounded }) => unbounded)))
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
    const {
      fit: { covariance },
      design,
    } = this.fitted;
    const figure = this.estimate(estimand, hasLimit, false);
    const { estimate, stdError, low, high } = figure;
    const base = design.model.logged?.base;
    const [ratio, ratioLow, ratioHigh] = [estimate, low, high].map((value) =>
      value === null || !base ? null : finiteOrNull(base ** value),
    );
    const pValue =
      covariance && estimate !== null && stdError !== null
        ? fTail((estimate / stdError) ** 2, 1, this.dfOf(estimand))
        : null;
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
    const { dependencies } = this.fitted.report;
    const related = dependencies
      .filter(({ cause }) => cause !== 'dummy-trap')
      .toSorted((a, b) => Number(b.sources.includes(name)) - Number(a.sources.includes(name)));
    const own = related.filter(({ sources }) => sources.includes(name));
    const cause =
      listOf(
        (own.length ? own : related).map(({ title }) => title),
        2,
      ) || 'it needs a column that was omitted, such as that of an empty cell';
    const texts: Record<Doubt, [NoticeCode, string]> = {
      'not-estimable': ['not-estimable', `The data do not determine every effect of ${name}: ${cause}.`],
      undefined: [
        'not-estimable',
        `Some effects of ${name} have no number, because a term or its slope is not defined in every row.`,
      ],
      'set-by-penalty': ['set-by-penalty', `The penalty, not the data, sets some effects of ${name}: ${cause}.`],
      'errors-withheld': [
        'errors-withheld',
        `Some effects of ${name} have no errors: they rest on levels that occur within one cluster only.`,
      ],
      separation: [
        'errors-withheld',
        `${name} separates the target, so its effects have no errors, and no number where they have no limit.`,
      ],
    };
    return [...this.doubts].map((doubt) => ({ code: texts[doubt][0], message: texts[doubt][1], sources: [name] }));
  }
}

/** An effect on one outcome. `mayDiffer` is whether the model lets it differ by the splitting column. */
export type Describe = (layer: number, mayDiffer: boolean) => Omit<Effect, 'name' | 'column'>;
