import { isRefusal, type Refusal } from '../../base/refusal';
import { formatCount, plural } from '../../base/wording';
import type { Design } from '../../design/design';
import { difference, type Estimand, holm } from '../../inference/effects/estimand';
import { finiteOrNull, range } from '../../linalg/vector';
import type { LevelMean } from '../../report/effects';
import { type Column, isNumeric } from '../../table/column';
import type { Describe, EffectJudge } from './judge';
import { type LevelSettings, scenariosOf, type Splitting } from './settings';

/** With more levels, each is compared with the reference only. */
const mostPaired = 50;
/** Rows times scenarios, where each scenario takes a pass over the rows. */
const mostWork = 2e8;

/** A category's adjusted means and their differences. A number of only 0 and 1 has its difference as its slope too. */
export function levelEffects(
  judge: EffectJudge,
  column: Column,
  settings: LevelSettings,
  split: Splitting | undefined,
): Describe | Refusal {
  const { levels: all } = settings;
  const groups = split?.levels.map(({ name }) => name) ?? [undefined];
  const most = mostLevels(judge, column, split);
  const reference = all[settings.reference];
  const commonest = new Set([reference, ...all.toSorted((a, b) => b.count - a.count).slice(0, most - 1)]);
  const shown = range(all.length).filter((at) => all.length <= most || commonest.has(all[at]));
  const levels = shown.map((at) => all[at]);
  const cells = levels.map(({ cell }) => cell);
  const estimands = judge.fit.means(scenariosOf(column, cells, split));
  if (isRefusal(estimands)) return estimands;
  const isFlagged = isNumeric(column) && cells.join() === '0,1';
  const unsplit = isFlagged && split ? judge.fit.means(scenariosOf(column, cells, undefined)) : estimands;
  if (isRefusal(unsplit)) return unsplit;

  const places = range(levels.length);
  const base = levels.indexOf(reference);
  const others = places.filter((other) => other !== base);
  const isShort = all.length > mostPaired;
  const pairs = isShort
    ? others.map((other) => [other, base])
    : places.flatMap((earlier) => places.slice(earlier + 1).map((later) => [later, earlier]));
  const which = levels.length < all.length ? `the ${formatCount(levels.length)} commonest are` : 'each is';
  const named = (name: string, within?: string): string => (within === undefined ? name : `${name} | ${within}`);
  const { outcomes } = judge.fitted.fit.onRows();
  return (layer, mayDiffer) => {
    const meanAt = (group: number, level: number): Estimand => estimands[group * levels.length + level][layer];
    const gapAt = (group: number, level: number, from = base): Estimand =>
      difference(meanAt(group, level), meanAt(group, from));
    const contrasts = groups.flatMap((within, group) =>
      pairs.map(([a, b]) => ({
        name: named(`${levels[a].name} - ${levels[b].name}`, within),
        levels: [levels[a].name, levels[b].name] as [string, string],
        within,
        ...judge.test(gapAt(group, a, b)),
        lift: judge.lift(meanAt(group, a), meanAt(group, b)),
      })),
    );
    const adjusted = holm(contrasts.map(({ pValue }) => pValue));
    const rawAt = rawMeans(judge.fit.design, outcomes[layer].observed, settings, split);
    const changes = (): Estimand[] =>
      range(groups.length - 1).flatMap((group) =>
        others.map((level) => difference(gapAt(group + 1, level), gapAt(0, level))),
      );
    return {
      means: groups.flatMap((within, group) =>
        levels.map(({ name }, level) => ({
          name: named(name, within),
          level: name,
          within,
          ...judge.estimate(meanAt(group, level)),
          ...rawAt(group, shown[level]),
        })),
      ),
      contrasts: contrasts.map((contrast, index) => ({ ...contrast, adjustedPValue: adjusted[index] })),
      reference: reference.name,
      slope: isFlagged ? judge.test(difference(unsplit[1][layer], unsplit[0][layer])) : undefined,
      slopes: isFlagged
        ? split?.levels.map(({ name }, group) => ({ name, ...judge.test(gapAt(group, 1, 0)) }))
        : undefined,
      differs: split && mayDiffer ? judge.jointTest(changes()) : undefined,
      shortened: isShort
        ? `${column.name} has ${plural(all.length, 'level')}, too many for all pairs, so ${which} compared with ${reference.name} only.`
        : undefined,
    };
  };
}

function mostLevels({ fitted, fit }: EffectJudge, column: Column, split: Splitting | undefined): number {
  const { covariance, averaging, classes } = fitted.fit;
  // A clustered error across levels of a large factor takes a pass over the rows, too.
  const spansLevels = covariance?.clusters && fitted.rank.matrix.run.count > 0;
  if (fit.isQuick([column.name, split?.column.name ?? []].flat()) && !spansLevels) return Infinity;
  const work = fit.design.rowSet.rowCount * (split?.levels.length ?? 1) * (classes?.length ?? 1) ** 2;
  return Math.max(mostPaired, Math.floor((averaging.ownEffects ? mostWork / 10 : mostWork) / work));
}

/** The rows of each level and their plain mean, within each level of a splitting category. */
function rawMeans(
  { roles }: Design,
  observed: Float64Array,
  { levels, places }: LevelSettings,
  split: Splitting | undefined,
): (group: number, level: number) => Pick<LevelMean, 'count' | 'raw'> {
  const own = places();
  const groups = split?.places?.();
  const stride = levels.length + 1;
  const [counts, totals] = [0, 1].map(() => new Float64Array(stride * (1 + (split?.levels.length ?? 0))));
  for (let row = 0; row < own.length; row++) {
    const cell = own[row] + (groups ? stride * groups[row] : 0);
    const frequency = roles.frequency ? roles.frequency.values[row] : 1;
    counts[cell] += frequency;
    totals[cell] += frequency * observed[row];
  }
  return (group, level) => {
    const cell = level + (groups ? stride * group : 0);
    return { count: counts[cell], raw: finiteOrNull(totals[cell] / counts[cell]) };
  };
}
