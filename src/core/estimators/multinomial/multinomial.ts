import { once } from '../../base/memoize';
import { isRefusal } from '../../base/refusal';
import { clip } from '../../base/wording';
import { classesInOrder, factsOf, indicatorOf } from '../../design/classes';
import { choiceName } from '../../design/columns/references';
import { familyFix } from '../../family/families';
import { mostClasses } from '../../family/multinomial';
import { ordinalFamily } from '../../family/ordinal';
import { type Scored, weightOf } from '../../inference/scored';
import { concatenate, product, sum } from '../../linalg/vector';
import { columnPatch } from '../../model/patch';
import { noJackknife, noLeverage, notAbsorbable, whyNotNormalEquation } from '../common-obstacles';
import { scoredOf } from '../regression/held-out';
import { poseRegression, regressionKind } from '../regression/kind';
import { regressionFit } from '../regression/regression-fit';
import { prepareResponse } from '../regression/response';
import { likelihoodStatistics, spansConstant } from '../regression/statistics';
import { averageChances } from './averages';
import { inLayers } from './layered-rank';

/** A predictor for each class: the design once for each, on the rows once for each. */
export const multinomial = regressionKind({
  name: 'multinomial',
  applies: ({ likelihood }) => !!likelihood.family.target.isPerClass,

  whyNot(feature, { classes = [] }) {
    if (feature === 'offset')
      return {
        code: 'formula-syntax',
        reason: 'An offset that every class shares changes no probability',
        change: 'remove it',
      };
    if (feature === 'leverage') return noLeverage;
    if (feature === 'jackknife') return noJackknife;
    if (feature !== 'absorbing') return whyNotNormalEquation(feature);
    return notAbsorbable('multinomial regression', {
      title: `Fit ${classes[1]} against the rest`,
      patch: { positive: classes[1] },
    });
  },

  pose(design, rank, checkpoint) {
    const { classes: layers = [] } = design.model;
    if (layers.length < 2 || layers.length > Math.min(mostClasses, design.rowSet.rowCount / 2))
      return poseRegression(design, rank);
    const y = concatenate(layers.map((_, at) => indicatorOf(design.roles.target, layers, at)));
    const response = prepareResponse(design, { y, layers });
    const layered = inLayers({ design, rank }, layers, checkpoint);
    if (isRefusal(layered)) return layered;
    return isRefusal(response)
      ? response
      : { ...layered, response, single: { design, rank }, parameterCount: layered.rank.rank };
  },

  assemble(solved, checkpoint) {
    const statistics = once(() => {
      const centered = spansConstant(solved);
      const scored = scoredOf(solved.response, solved.solution);
      return { ...likelihoodStatistics(solved, centered, nullDeviance(scored, centered)), dfResidual: null };
    });
    const common = regressionFit(solved, statistics, checkpoint);
    const { design, response } = solved;
    const { likelihood, layers: classes = [] } = response;
    const referenceClass = classes[design.model.referenceClass ?? -1] as string | undefined;
    return {
      ...common,
      classes,
      isClassifier: true,
      residuals: undefined,
      notices() {
        const { target } = design.roles;
        const ordered = ordinalFamily.target.suits(factsOf(target)) && classesInOrder(design.model, target, classes);
        if (!ordered) return common.notices();
        const message = `The classes of ${target.atom.label} have an order (${clip(ordered.join(' < '), 80)}). An ordinal model uses that, and has one coefficient for each column.`;
        return [
          ...common.notices(),
          {
            code: 'ordered-classes',
            message,
            sources: target.atom.sources,
            fixes: [familyFix(ordinalFamily, design.model.stored)],
          },
        ];
      },

      describe() {
        const details = referenceClass === undefined ? [] : [`each class against ${referenceClass}`];
        return {
          ...common.describe(),
          details,
          notes: { target: trapOfTarget(referenceClass) },
          allClasses: classes,
          referenceClass,
        };
      },
      predictorInWords: (column) =>
        likelihood.link.describe(
          `${design.columns[column].class} against ${referenceClass ?? 'the classes on average'}`,
          true,
        ),
      averaging: {
        ...common.averaging,
        averages: (predictor, shares, slopes) =>
          averageChances(likelihood.means(predictor), classes.length, shares, slopes),
        columnsFor(whole, rank) {
          const layered = inLayers({ design: whole, rank }, classes, checkpoint);
          return isRefusal(layered) ? undefined : { columns: layered.design.columns, rank: layered.rank };
        },
      },
      alternatives: () =>
        classes.map((name, index) => ({
          title: `against the class ${name}`,
          model: { ...design.model, referenceClass: index },
          patch: columnPatch(design.model.stored, choiceName(design.roles.target.atom), { reference: name }),
          isCurrent: name === referenceClass,
          isOffered: referenceClass !== undefined,
        })),
    };
  },
});

function nullDeviance(scored: Scored, centered: boolean): number {
  const total = weightOf(scored);
  const counts = scored.outcomes.map(({ observed }) => sum(product(observed, scored.weights)));
  return -2 * sum(counts.map((count) => count * Math.log(centered ? count / total : 1 / counts.length)));
}

/** The dummy trap of a target with several classes, and how this fit gets out of it. */
function trapOfTarget(referenceClass: string | undefined): string {
  const trap =
    'The probabilities sum to 1, so adding the same to a coefficient in every class changes none of them (the dummy trap of the target).';
  return referenceClass === undefined
    ? `${trap} The penalty settles that, so every class keeps its coefficients: a reference class would change the predictions.`
    : `${trap} So ${referenceClass} is held at 0; any other reference class gives the same predictions.`;
}
