import type { Checkpoint } from '../../base/checkpoint';
import { findName, suggestName } from '../../base/names';
import type { Notice } from '../../base/notice';
import { isRefusal, refuse, type Refusal } from '../../base/refusal';
import { formatCount, listOf, plural } from '../../base/wording';
import type { Design } from '../../design/design';
import { sourcesOf } from '../../design/variable';
import { readersOf, type Scenarios } from '../../inference/effects/changed-terms';
import { difference, holm, type Estimand } from '../../inference/effects/estimand';
import { Counterfactuals } from '../../inference/effects/scenarios';
import { range } from '../../linalg/vector';
import type { Effect, EffectChoice, EffectScale } from '../../report/effects';
import { isNumeric, type Column } from '../../table/column';
import { columnNamed } from '../../table/table';
import type { FittedModel } from '../fit';
import { EffectJudge } from './judge';
import { effectColumns, levelSettings, splitSettings, type LevelSetting } from './settings';

/** With more levels, each is compared with the reference only. */
const mostPaired = 50;
const mostSplits = 50;
/** Rows times scenarios, where each scenario takes a pass over the rows. */
const mostWork = 2e8;

export interface Effects {
  effects: Effect[];
  notices: Notice[];
}

/** The effects of every column of the model, or of the one chosen. */
export function findEffects(fitted: FittedModel, choice: EffectChoice, checkpoint: Checkpoint): Effects | Refusal {
  const { design, rank } = fitted;
  if (fitted.fit.unfinished?.isUnbounded === false)
    return refuse('not-converged', 'The fit did not converge, so its effects would mean nothing.');
  const [of, by] = [choice.of, choice.by].map((name) => matchColumn(design, name));
  if (isRefusal(of)) return of;
  if (isRefusal(by)) return by;
  if (of && of === by) return refuse('usage', `${of.name} cannot be split by itself. Choose another column.`);
  const split = by && { column: by, levels: splitSettings(design, by) };
  if (split && split.levels.length > mostSplits)
    return refuse(
      'too-wide',
      `${by.name} has ${plural(split.levels.length, 'level')}, and an effect can be split by ${mostSplits} at most. Pool rare levels.`,
    );

  const fit = new Counterfactuals(design, rank, fitted.fit, checkpoint);
  const all: Effects = { effects: [], notices: [] };
  for (const column of of ? [of] : effectColumns(design).map((name) => columnNamed(design.store.table, name))) {
    const found = effectOf(fitted, fit, column, column === by ? undefined : split);
    if (isRefusal(found)) return found;
    all.effects.push(...found.effects);
    all.notices.push(...found.notices);
  }
  return all;
}

function matchColumn(design: Design, written: string | undefined): Column | Refusal | undefined {
  if (written === undefined) return undefined;
  const names = effectColumns(design);
  const term = design.roles.predictors.find(({ atom }) => atom.label === written && atom.sources.length === 1);
  const name = names[findName(names, written)] ?? term?.atom.sources[0];
  if (name !== undefined) return columnNamed(design.store.table, name);
  if (findName(sourcesOf(design.roles.absorbed), written) >= 0)
    return refuse('not-absorbable', `${written} is absorbed, so its levels are not told apart. Put it before the bar.`);
  return refuse('unknown-column', `No term of the model holds a column ${written}. ${suggestName(names, written)}`);
}

export interface Splitting {
  column: Column;
  levels: LevelSetting[];
}

/** Every one of some cells of a column, under each level of the splitting one in turn. */
export function scenariosOf(column: Column | undefined, cells: number[], split: Splitting | undefined): Scenarios {
  const own = column ? cells.map((cell) => [cell]) : [[]];
  return {
    columns: [column ?? [], split?.column ?? []].flat(),
    cells: split ? split.levels.flatMap(({ cell }) => own.map((first) => [...first, cell])) : own,
  };
}

function effectOf(
  fitted: FittedModel,
  fit: Counterfactuals,
  column: Column,
  split: Splitting | undefined,
): Effects | Refusal {
  const { name } = column;
  const judge = new EffectJudge(fitted, fit, name);
  const settings = column.type === 'tags' ? undefined : levelSettings(fitted.design, name);
  const describe = settings
    ? levelEffects(fitted, fit, judge, column, settings, split)
    : slopeEffects(fit, judge, column, split);
  if (isRefusal(describe)) return describe;
  const effects = (fitted.fit.classes ?? [undefined]).map((own, layer): Effect => ({
    name: own === undefined ? name : `${own}: ${name}`,
    column: name,
    class: own,
    by: split?.column.name,
    ...describe(layer),
  }));
  const notices = judge.notices(name);
  const { shortened } = effects[0];
  const reason = notices.map(({ message }) => message).join(' ') || undefined;
  return {
    effects: effects.map((effect) => ({ ...effect, reason: effect.reason ?? reason })),
    notices: shortened ? [...notices, { code: 'many-levels', message: shortened, sources: [name] }] : notices,
  };
}

type Describe = (layer: number) => Omit<Effect, 'name' | 'column'>;

function levelEffects(
  { design, rank, fit: { covariance, averaging, classes } }: FittedModel,
  fit: Counterfactuals,
  judge: EffectJudge,
  column: Column,
  { levels: all, reference: at }: NonNullable<ReturnType<typeof levelSettings>>,
  split: Splitting | undefined,
): Describe | Refusal {
  const groups = split?.levels.map(({ name }) => name) ?? [undefined];
  // A clustered error across levels of a large factor takes a pass over the rows, too.
  const isQuick =
    fit.isQuick([column.name, split?.column.name ?? []].flat()) && !(covariance?.clusters && rank.matrix.run.count > 0);
  const most = isQuick
    ? Infinity
    : Math.max(
        mostPaired,
        Math.floor(
          (averaging.ownEffects ? mostWork / 10 : mostWork) /
            (design.rowSet.rowCount * groups.length * (classes?.length ?? 1) ** 2),
        ),
      );
  const reference = all[at];
  const commonest = new Set([reference, ...all.toSorted((a, b) => b.count - a.count).slice(0, most - 1)]);
  const levels = all.length > most ? all.filter((level) => commonest.has(level)) : all;
  const estimands = fit.means(
    scenariosOf(
      column,
      levels.map(({ cell }) => cell),
      split,
    ),
  );
  if (isRefusal(estimands)) return estimands;

  const places = range(levels.length);
  const base = levels.indexOf(reference);
  const isShort = all.length > mostPaired;
  const pairs = isShort
    ? places.filter((other) => other !== base).map((other) => [other, base])
    : places.flatMap((earlier) => places.slice(earlier + 1).map((later) => [later, earlier]));
  const which = levels.length < all.length ? `the ${formatCount(levels.length)} commonest are` : 'each is';
  const named = (name: string, within?: string): string => (within === undefined ? name : `${name} | ${within}`);
  return (layer) => {
    const estimandOf = (group: number, level: number): Estimand => estimands[group * levels.length + level][layer];
    const contrasts = groups.flatMap((within, group) =>
      pairs.map(([a, b]) => ({
        name: named(`${levels[a].name} - ${levels[b].name}`, within),
        levels: [levels[a].name, levels[b].name] as [string, string],
        within,
        ...judge.test(difference(estimandOf(group, a), estimandOf(group, b))),
      })),
    );
    const adjusted = holm(contrasts.map(({ pValue }) => pValue));
    return {
      means: groups.flatMap((within, group) =>
        levels.map(({ name }, level) => ({
          name: named(name, within),
          level: name,
          within,
          ...judge.estimate(estimandOf(group, level)),
        })),
      ),
      contrasts: contrasts.map((contrast, index) => ({ ...contrast, adjustedPValue: adjusted[index] })),
      reference: reference.name,
      shortened: isShort
        ? `${column.name} has ${plural(all.length, 'level')}, too many for all pairs, so ${which} compared with ${reference.name} only.`
        : undefined,
    };
  };
}

function slopeEffects(
  fit: Counterfactuals,
  judge: EffectJudge,
  column: Column,
  split: Splitting | undefined,
): Describe | Refusal {
  const { name } = column;
  if (!isNumeric(column))
    return () => ({
      slope: null,
      reason: `${name} holds tags, which have no one effect. Read the coefficient of each.`,
    });
  const whole = fit.slopes(name, scenariosOf(undefined, [], undefined));
  const parts = split ? fit.slopes(name, scenariosOf(undefined, [], split)) : [];
  if (isRefusal(whole)) return whole;
  if (isRefusal(parts)) return parts;
  if (whole.length === 0) {
    const steps = readersOf(fit.design, [name]).map(({ atom }) => atom.label);
    return () => ({
      slope: null,
      reason: `${name} enters only through steps (${listOf(steps, 3)}), so it has no slope.`,
    });
  }
  return (layer) => ({
    slope: judge.test(whole[0][layer], false),
    slopes: split && parts.map((own, at) => ({ name: split.levels[at].name, ...judge.test(own[layer], false) })),
  });
}

export function effectScale({ design: { roles, model }, fit }: FittedModel): EffectScale {
  return {
    outcome: fit.event === undefined ? roles.target.atom.label : `the probability of ${fit.event}`,
    isProbability: !!fit.likelihood.family.target.takesTrials || !!model.classes,
    logged: model.logged,
  };
}
