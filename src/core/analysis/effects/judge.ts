import { once } from '../../base/memoize';
import type { Notice, NoticeCode } from '../../base/notice';
import { listOf } from '../../base/wording';
import { holdsAny, readersOf } from '../../inference/effects/changed-terms';
import { gradientOf, type Estimand } from '../../inference/effects/estimand';
import type { Counterfactuals } from '../../inference/effects/scenarios';
import type { Averaging } from '../../inference/fit';
import { criticalValue, fTail } from '../../linalg/distributions';
import { finiteOrNull, type Sparse } from '../../linalg/vector';
import type { Estimated, Tested } from '../../report/effects';
import type { FittedModel } from '../fit';

/** Why a figure, or its error, is missing or in doubt. */
export type Doubt = 'not-estimable' | 'set-by-penalty' | 'errors-withheld' | 'separation' | 'undefined';

/** Turns the estimands about one column into figures, with delta-method errors, and remembers what it had to leave out. */
export class EffectJudge {
  readonly doubts = new Set<Doubt>();
  private readonly isUnbounded: boolean;
  private readonly varianceOf: Averaging['variance'];
  private readonly critical: number;

  constructor(
    private readonly fitted: FittedModel,
    private readonly fit: Counterfactuals,
    name: string,
  ) {
    const {
      design,
      firstReport: { coefficients = [] },
    } = fitted;
    const { columns, covariance, averaging } = fitted.fit;
    const specs = readersOf(design, [name]);
    this.isUnbounded = coefficients.some(
      ({ unbounded }, column) => unbounded && holdsAny(columns[column].piece, specs),
    );
    this.critical = covariance ? criticalValue(covariance.df) : NaN;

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
    this.varianceOf = (gradient, byRow, isMean) => averaging.variance(inDesign(gradient), byRow, isMean);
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
    const variance = this.isUnbounded ? NaN : this.varianceOf(gradient, estimand.byRow, isMean);
    if (covariance && Number.isNaN(variance)) this.doubts.add(this.isUnbounded ? 'separation' : 'errors-withheld');
    const stdError = variance > 0 ? Math.sqrt(variance) : NaN;
    const [low, high] = [-1, 1].map((sign) => finiteOrNull(value + sign * this.critical * stdError));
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
      covariance && estimate !== null && stdError !== null ? fTail((estimate / stdError) ** 2, 1, covariance.df) : null;
    return { ...figure, pValue, ratio, ratioLow, ratioHigh };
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
