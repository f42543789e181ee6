import { once } from '../../base/memoize';
import { isRefusal } from '../../base/refusal';
import { clip } from '../../base/wording';
import { classesInOrder, factsOf, indicatorOf } from '../../design/classes';
import { choiceName } from '../../design/columns/references';
import { familyFix } from '../../family/families';
import { mostClasses } from '../../family/multinomial';
import { ordinalFamily } from '../../family/ordinal';
import type { Average } from '../../inference/fit';
import { type Scored, weightOf } from '../../inference/scored';
import { addScaled, concatenate, dot, product, sum } from '../../linalg/vector';
import { columnPatch } from '../../model/patch';
import { noJackknife, noLeverage, notAbsorbable, type Obstacles, whyNotNormalEquation } from '../common-obstacles';
import { scoredOf } from '../regression/held-out';
import { poseRegression, regressionKind } from '../regression/kind';
import { regressionFit } from '../regression/regression-fit';
import { prepareResponse, splitLayers } from '../regression/response';
import { likelihoodStatistics, spansConstant } from '../regression/statistics';
import { inLayers } from './layers';

/** A predictor for each class: the design once for each, on the rows once for each. */
export const multinomial = regressionKind({
  name: 'multinomial',
  applies: ({ likelihood }) => !!likelihood.family.target.isPerClass,

  whyNot(feature, { classes = [] }) {
    const againstRest = { title: `Fit ${classes[1]} against the rest`, patch: { positive: classes[1] } };
    const obstacles: Obstacles = {
      offset: {
        code: 'formula-syntax',
        reason: 'An offset that every class shares changes no probability',
        change: 'remove it',
      },
      leverage: noLeverage,
      jackknife: noJackknife,
      absorbing: notAbsorbable('multinomial regression', againstRest),
    };
    return obstacles[feature] ?? whyNotNormalEquation(feature);
  },

  pose(single) {
    const { design } = single;
    const { classes: layers = [] } = design.model;
    if (layers.length < 2 || layers.length > Math.min(mostClasses, design.rowSet.rowCount / 2))
      return poseRegression(single);
    const y = concatenate(layers.map((_, at) => indicatorOf(design.roles.target, layers, at)));
    const response = prepareResponse(design, { y, layers });
    const layered = inLayers(single, layers);
    if (isRefusal(layered)) return layered;
    return isRefusal(response) ? response : { ...layered, response, single, parameterCount: layered.rank.rank };
  },

  assemble(solved) {
    const statistics = once(() => {
      const centered = spansConstant(solved);
      const scored = scoredOf(solved.response, solved.solution);
      return { ...likelihoodStatistics(solved, centered, nullDeviance(scored, centered)), dfResidual: null };
    });
    const common = regressionFit(solved, statistics);
    const { design, response, checkpoint } = solved;
    const { likelihood, layers: classes = [] } = response;
    const referenceClass = classes[design.model.referenceClass ?? -1] as string | undefined;
    const against = referenceClass ?? 'the classes on average';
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
        const fixes = [familyFix(ordinalFamily, design.model.stored)];
        return [...common.notices(), { code: 'ordered-classes', message, sources: target.atom.sources, fixes }];
      },

      describe() {
        const details = referenceClass === undefined ? [] : [`each class against ${referenceClass}`];
        const notes = { target: trapOfTarget(referenceClass) };
        return { ...common.describe(), details, notes, allClasses: classes, referenceClass };
      },
      predictorInWords: (column) =>
        likelihood.link.describe(`${design.columns[column].class} against ${against}`, true),
      averaging: {
        ...common.averaging,
        averages: (predictor, shares, slopes) =>
          averageChances(likelihood.means(predictor), classes.length, shares, slopes),
        columnsFor(whole, rank) {
          const layered = inLayers({ design: whole, rank, checkpoint }, classes);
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

/** ∂p_c/∂η_l = p_c(δ − p_l), so a class's slope is p_c(d_c − Σ p_l d_l). */
function averageChances(chances: Float64Array, count: number, shares: Float64Array, slopes?: Float64Array): Average[] {
  const byClass = splitLayers(chances, count);
  const usual = slopes && splitLayers(product(chances, slopes), count).reduce((total, each) => addScaled(total, each));
  const leads = usual && splitLayers(slopes, count).map((own) => addScaled(own.slice(), usual, -1));
  return byClass.map((own, index) => {
    const weighed = product(own, shares);
    const moves = byClass.map((other, at) =>
      weighed.map((weight, row) => weight * (Number(at === index) - other[row])),
    );
    if (!leads) return { value: sum(weighed), byPredictor: concatenate(moves) };
    const bends = moves.map((move, at) =>
      move.map((value, row) => value * leads[index][row] - weighed[row] * byClass[at][row] * leads[at][row]),
    );
    return { value: dot(weighed, leads[index]), byPredictor: concatenate(bends), bySlope: concatenate(moves) };
  });
}
