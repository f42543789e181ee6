import type { Checkpoint } from '../../base/checkpoint';
import { once } from '../../base/memoize';
import { findName, suggestName } from '../../base/names';
import type { Notice } from '../../base/notice';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { plural } from '../../base/wording';
import { formulaPatch } from '../../design/common-fixes';
import type { Design } from '../../design/design';
import { sourcesOf } from '../../design/variable';
import { identityLink } from '../../family/links';
import type { Atom } from '../../formula/atom';
import { Counterfactuals } from '../../inference/effects/scenarios';
import type { Effect, EffectChoice, EffectScale } from '../../report/effects';
import type { Column } from '../../table/column';
import { columnNamed } from '../../table/table';
import type { FittedModel } from '../fit';
import { EffectJudge } from './judge';
import { levelEffects } from './levels';
import { effectNames, levelSettings, splitting, type Splitting, withMadeFactors } from './settings';
import { slopeEffects } from './slopes';

const mostSplits = 50;
export interface Effects {
  effects: Effect[];
  notices: Notice[];
}

/** The effects of every column of the model, and of each category that it makes of a number; or of the one chosen. */
export function findEffects(fitted: FittedModel, choice: EffectChoice, checkpoint: Checkpoint): Effects | Refusal {
  const { design, rank } = fitted;
  if (fitted.fit.unfinished?.isUnbounded === false)
    return refuse('not-converged', 'The fit did not converge, so its effects would mean nothing.');
  const [of, by] = [choice.of, choice.by].map((name) => matchColumn(design, name));
  if (isRefusal(of)) return of;
  if (isRefusal(by)) return by;
  if (of !== undefined && of === by) return refuse('usage', `${of} cannot be split by itself. Choose another column.`);
  const plain = once(() => new Counterfactuals(design, rank, fitted.fit, checkpoint));
  const made = once(() => new Counterfactuals(withMadeFactors(design), rank, fitted.fit, checkpoint));
  const all: Effects = { effects: [], notices: [] };
  for (const name of of === undefined ? effectNames(design) : [of]) {
    const fit = [name, by ?? name].every((each) => design.store.table.names.includes(each)) ? plain() : made();
    const { table } = fit.design.store;
    const split = by === undefined || by === name ? undefined : splitting(fit.design, columnNamed(table, by));
    if (split && split.levels.length > mostSplits) {
      const message = `${by} has ${plural(split.levels.length, 'level')}, and an effect can be split by ${mostSplits} at most. Pool rare levels.`;
      return refuse('too-wide', message);
    }
    const found = effectOf(new EffectJudge(fitted, fit, name), columnNamed(table, name), split);
    if (isRefusal(found)) return found;
    all.effects.push(...found.effects);
    all.notices.push(...found.notices);
  }
  return all;
}

function matchColumn(design: Design, written: string | undefined): string | Refusal | undefined {
  if (written === undefined) return undefined;
  const names = effectNames(design);
  const term = design.roles.predictors.find(({ atom }) => atom.label === written && atom.sources.length === 1);
  const name = names[findName(names, written)] ?? term?.atom.sources[0];
  if (name !== undefined) return name;
  if (findName(sourcesOf(design.roles.absorbed), written) >= 0)
    return refuse('not-absorbable', `${written} is absorbed, so its levels are not told apart. Put it before the bar.`);
  return refuse('unknown-column', `No term of the model holds a column ${written}. ${suggestName(names, written)}`);
}

function effectOf(judge: EffectJudge, column: Column, split: Splitting | undefined): Effects | Refusal {
  const { fitted, fit } = judge;
  const { name } = column;
  const settings = column.type === 'tags' ? undefined : levelSettings(fit.design, name);
  const describe = settings ? levelEffects(judge, column, settings, split) : slopeEffects(judge, column, split);
  if (isRefusal(describe)) return describe;
  const forced = split && noInteraction(fitted.design, name, split.column.name);
  const effects = (fitted.fit.classes ?? [undefined]).map((own, layer): Effect => ({
    name: own === undefined ? name : `${own}: ${name}`,
    column: name,
    class: own,
    by: split?.column.name,
    ...describe(layer, !forced),
    isForcedEqual: forced && true,
  }));
  const notices = judge.notices(name);
  const { shortened } = effects[0];
  const reason = notices.map(({ message }) => message).join(' ') || undefined;
  if (shortened) notices.push({ code: 'many-levels', message: shortened, sources: [name] });
  if (forced) notices.push(forced);
  return { effects: effects.map((effect) => ({ ...effect, reason: effect.reason ?? reason })), notices };
}

export function effectScale({ design: { roles, model }, fit }: FittedModel): EffectScale {
  return {
    outcome: fit.event === undefined ? roles.target.atom.label : `the probability of ${fit.event}`,
    isProbability: !!fit.likelihood.family.target.takesTrials || !!model.classes || fit.event !== undefined,
    logged: model.logged,
  };
}

/** A split by a column that shares no term with this one shows only what the model assumes. */
function noInteraction(design: Design, name: string, by: string): Notice | undefined {
  const reads = (column: string) => (atom: Atom) => atom.label === column || atom.sources.includes(column);
  const { terms } = design.model.formula;
  if (terms.some((term) => term.some(reads(name)) && term.some(reads(by)))) return undefined;
  const [own, others] = [name, by].map((column) => terms.filter((term) => term.length === 1 && reads(column)(term[0])));
  const crossed = own.flatMap((term) => others.map((other) => [...term, ...other]));
  const patch = formulaPatch(design.model, (all) => ({ ...all, terms: [...all.terms, ...crossed] }));
  const message = `No term holds both ${name} and ${by}, so the model forces the effect to be the same in each${design.model.likelihood.link === identityLink ? '' : ', on the scale of its link'}. To learn whether it differs, add their interaction.`;
  const fixes = crossed.length ? [{ title: `Add ${name}:${by}`, patch }] : [];
  return { code: 'no-interaction', message, sources: [name, by], fixes };
}
