import { isRefusal, type Refusal } from '../../base/refusal';
import { listOf } from '../../base/wording';
import { loggedBy } from '../../design/transforms/logged';
import { logLink } from '../../family/links';
import { columnsOutside } from '../../formula/syntax';
import { averageMean, logOf } from '../../inference/effects/averages';
import { readersOf } from '../../inference/effects/changed-terms';
import { stepsIn } from '../../inference/effects/derivative';
import { difference, type Estimand, scaled } from '../../inference/effects/estimand';
import type { Averaging } from '../../inference/fit';
import { extentOf, product } from '../../linalg/vector';
import { type Column, isNumeric } from '../../table/column';
import type { Describe, EffectJudge } from './judge';
import { scenariosOf, type Splitting, usedValues } from './settings';

/** A number's average slope, and its elasticity. */
export function slopeEffects(judge: EffectJudge, column: Column, split: Splitting | undefined): Describe | Refusal {
  const { fit, fitted } = judge;
  const { name } = column;
  const none =
    (reason: string): Describe =>
    () => ({ slope: null, reason });
  if (!isNumeric(column)) return none(`${name} holds tags, which have no one effect. Read the coefficient of each.`);
  const readers = readersOf(fitted.design, [name]);
  if (!readers.some(({ atom }) => columnsOutside(atom.expression, 'diff').includes(name)))
    return none(
      `${name} enters only by its changes, so its level has no slope. Read the coefficient of ${readers[0].atom.label}.`,
    );
  const steps = readers.filter((spec) => stepsIn(spec, fitted.design.store.table, name));
  const asTheyAre = scenariosOf(undefined, [], undefined);
  const whole = steps.length ? [] : fit.slopes(name, asTheyAre);
  if (isRefusal(whole)) return whole;
  const stepped = (steps.length ? steps : readers).map(({ atom }) => atom.label);
  if (whole.length === 0) return none(`${name} enters through steps (${listOf(stepped, 3)}), so it has no slope.`);
  const parts = split ? fit.slopes(name, scenariosOf(undefined, [], split)) : [];
  if (isRefusal(parts)) return parts;

  const { averaging, likelihood, classes } = fitted.fit;
  const { logged } = fitted.design.model;
  const values = usedValues(fit.design, column);
  /** The average derivative by log(x): each row's slope times its x. */
  const byLog = ({ averages, ...rest }: Averaging): Estimand[] | undefined => {
    if (column.type === 'date' || !(extentOf(values).low > 0)) return undefined;
    const found = fit.slopes(name, asTheyAre, {
      ...rest,
      averages: (predictor, shares, slopes) => averages(predictor, product(shares, values), slopes),
    });
    return isRefusal(found) || !Number.isFinite(found[0][0].value) ? undefined : found[0];
  };
  const isLogged = readers.every(({ atom }) => loggedBy(atom)?.shift === 0);
  const semi = isLogged || logged ? byLog(averaging) : undefined;
  const ofLogMean: Averaging = {
    ...averaging,
    isLinear: likelihood.link === logLink,
    averages: (...rows) => [averageMean(logOf(likelihood.link), ...rows)],
  };
  const ofMean = logged || classes ? undefined : byLog(ofLogMean)?.[0];
  const elasticity = logged && semi ? scaled(semi[0], Math.log(logged.base)) : ofMean;
  const changes = (layer: number): Estimand[] => parts.slice(1).map((own) => difference(own[layer], parts[0][layer]));
  return (layer, mayDiffer) => ({
    slope: judge.test(whole[0][layer], false),
    slopes: split && parts.map((own, at) => ({ name: split.levels[at].name, ...judge.test(own[layer], false) })),
    elasticity: elasticity && { ...judge.test(elasticity, false), ratio: null, ratioLow: null, ratioHigh: null },
    perPercent: isLogged && semi ? judge.test(scaled(semi[layer], Math.log(1.01)), false) : undefined,
    differs: split && mayDiffer ? judge.jointTest(changes(layer)) : undefined,
  });
}
