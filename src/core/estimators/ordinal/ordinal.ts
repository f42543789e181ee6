import { once } from '../../base/memoize';
import { isRefusal } from '../../base/refusal';
import { clip, pIs } from '../../base/wording';
import { classIndices } from '../../design/classes';
import { labelOf } from '../../design/columns/columns';
import { sourcesOf } from '../../design/variable';
import { type Link, logLink } from '../../family/links';
import { mostClasses } from '../../family/multinomial';
import { ordinalFamily } from '../../family/ordinal';
import { averageMean } from '../../inference/effects/averages';
import type { Average } from '../../inference/fit';
import { addScaled, finiteOrNull, joinSparse, moveSparse, sum, toSparse } from '../../linalg/vector';
import type { Report } from '../../report/report';
import { whyNotLikelihood } from '../common-obstacles';
import type { Estimator } from '../estimator';
import { driftingTerm, likelihoodFit } from '../likelihood/likelihood-fit';
import { maximize, predictorOf, withBaseline } from '../likelihood/maximum';
import { applyPredictor } from '../new-rows';
import { refuseTarget } from '../regression/target';
import { chanceBetween, driftOverThresholds, ordinalProblem } from './problem';

/** With fewer, the score test of proportional odds rejects far too often. */
const leastRowsPerAnswer = 10;

/** Ordered answers, with a threshold between each two (McCullagh 1980). */
export const ordinal: Estimator = {
  name: 'ordinal',
  applies: ({ likelihood }) => likelihood.family === ordinalFamily,
  whyNot: whyNotLikelihood,
  design: (store, resolved) => withBaseline(store, resolved),
  fit(posed) {
    const { design, rank, checkpoint } = posed;
    const { model, roles } = design;
    const { classes = [], likelihood } = model;
    if (classes.length < 2 || classes.length > mostClasses)
      return refuseTarget(design, classes.length === 1 ? 'has one' : 'has more');
    const answers = { codes: Uint8Array.from(classIndices(model, roles.target)), size: classes.length };
    const maximum = maximize(posed, ordinalProblem(design, answers, checkpoint));
    if (isRefusal(maximum)) return maximum;
    const common = likelihoodFit(maximum);
    const { estimates, covariance } = maximum;
    const { link } = likelihood;
    const thresholds = maximum.working.subarray(maximum.free.length);
    const ends = [-Infinity, ...thresholds, Infinity];
    const chancesOf = (predictor: Float64Array): Float64Array[] =>
      classes.map((_, at) => predictor.map((own) => chanceBetween(link, ends[at] - own, ends[at + 1] - own)));
    const inLogs = (chances: Float64Array[]): Float64Array[] => chances.map((own) => own.map(Math.log));
    const { length: width } = design.columns;
    const describeThreshold = (threshold: number, at: number): NonNullable<Report['thresholds']>[number] => {
      // The hidden intercept holds what centring the columns has moved.
      const own = { indices: [width + at, 0], values: [1, -1] };
      const variance = rank.estimable[0] && covariance && !maximum.runsOff(own) ? covariance.variance(own) : NaN;
      const name = `${classes[at]}|${classes[at + 1]}`;
      return { name, estimate: threshold - estimates[0], stdError: finiteOrNull(Math.sqrt(variance)) };
    };
    return {
      ...common,
      classes,
      isClassifier: true,
      describe: () => ({ ...common.describe(), details: [clip(classes.join(' < '), 80)], allClasses: classes }),
      predictorInWords: () => link.describe(`a higher ${roles.target.atom.label}`, true),
      otherParameters: () => ({ thresholds: Array.from(thresholds, describeThreshold) }),
      notices() {
        const found =
          classes.length > 2 &&
          design.rowSet.rowCount >= leastRowsPerAnswer * classes.length &&
          driftingTerm(maximum, () => driftOverThresholds(maximum, answers));
        if (!found) return common.notices();
        const message = `${labelOf(found.variables)} does not move every threshold of ${roles.target.atom.label} alike (${pIs(found.pValue)}), so its one coefficient is only an average. Classes let it differ.`;
        const fixes = [{ title: 'Fit the answers as classes', patch: { family: 'multinomial', link: null } }];
        return [{ code: 'odds-not-proportional', message, sources: sourcesOf(found.variables), fixes }];
      },
      onRows: once(() => ({
        outcomes: inLogs(chancesOf(predictorOf(design, design.columns, estimates))).map((predictor, at) => ({
          predictor,
          observed: new Float64Array(answers.codes).map((answer) => Number(answer === at)),
        })),
        link: logLink,
        weights: common.weights,
        deviance: maximum.point.deviance,
      })),
      predict(table) {
        const rows = applyPredictor(posed, estimates, table);
        if (isRefusal(rows)) return rows;
        const means = chancesOf(rows.predictor);
        return { ...rows, means, predictors: inLogs(means) };
      },
      averaging: {
        ...common.averaging,
        averages: (...rows) => averageAnswers(link, thresholds, ...rows),
        variance: (gradient, byThresholds = new Float64Array()) =>
          covariance?.variance(joinSparse(gradient, moveSparse(toSparse(byThresholds), width))) ?? NaN,
      },
    };
  },
};

/** An answer's chance is that of all up to it, less that of all before it. */
function averageAnswers(
  link: Link,
  thresholds: Float64Array,
  predictor: Float64Array,
  shares: Float64Array,
  slopes?: Float64Array,
): Average[] {
  const blank = (): Float64Array => new Float64Array(shares.length);
  const curveUpTo = (end: number): Pick<Link, 'mean' | 'slope' | 'bend'> => ({
    mean: (own) => link.mean(end - own),
    slope: (own) => -link.slope(end - own),
    bend: (own) => link.bend(end - own),
  });
  const upTo = Array.from(thresholds, (end) => averageMean(curveUpTo(end), predictor, shares, slopes));
  const all = [{ value: 0, byPredictor: blank() }, ...upTo, { value: slopes ? 0 : sum(shares), byPredictor: blank() }];
  return all.slice(1).map((upper: Average, at) => {
    const lower: Average = all[at];
    return {
      value: upper.value - lower.value,
      byPredictor: addScaled(upper.byPredictor.slice(), lower.byPredictor, -1),
      bySlope: slopes && addScaled(upper.bySlope?.slice() ?? blank(), lower.bySlope ?? blank(), -1),
      byOthers: thresholds.map((_, other) =>
        other === at ? -sum(upper.byPredictor) : other === at - 1 ? sum(lower.byPredictor) : 0,
      ),
    };
  });
}
