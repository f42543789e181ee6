import { suggestName } from '../base/names';
import { type Fix, isRefusal, type Refusal, refuse } from '../base/refusal';
import { clip, listOf } from '../base/wording';
import { coxFamily } from '../family/durations';
import { againstTheRest, families, suitedFamily } from '../family/families';
import type { Family, LinkOption, TargetFacts } from '../family/family';
import { type Likelihood, likelihoodOf } from '../family/likelihood';
import { identityLink } from '../family/links';
import { mostClasses } from '../family/multinomial';
import { quoteText } from '../formula/tokens';
import type { Model } from '../model/model';
import { columnPatch } from '../model/patch';
import type { Logged } from '../report/effects';
import { inScaleOrder } from '../table/grammar/scales';
import { choiceName, findLevel, namesAtom } from './columns/references';
import { byLevel } from './conditions';
import type { FrameChoices } from './frame-choices';
import type { Roles } from './roles';
import { loggedBy } from './transforms/logged';
import { isFactor, type NumberVariable, type Variable } from './variable';

/** How a model reads its target. */
export interface TargetChoices {
  likelihood: Likelihood;
  /** In their order, if the target is read as classes. */
  classes?: string[];
  /** Which of them counts as 1, or −1 where each has a predictor of its own or none was chosen among several. */
  positive: number;
  /** Where each class has a predictor: the one whose predictor is 0, if any is. */
  referenceClass?: number;
  /** If the model is of a logarithm's mean, so that predictions can be given in the original units too. */
  logged?: Logged;
}

export function chooseTarget({ stored, scope }: FrameChoices, roles: Roles): TargetChoices | Refusal {
  const { target, weights } = roles;
  const named = chooseFamily(stored, roles);
  if (isRefusal(named)) return named;
  const isDuration = !isFactor(target) && !!target.isDuration;
  if (isDuration !== (named === coxFamily))
    return refuse('unsuitable-target', `${named.title} needs ${named.target.needs}, and not ${target.atom.label}.`, {
      fixes: [{ title: 'Choose the family from the target', patch: { family: null, link: null } }],
    });
  const family = stored.positive === undefined ? named : againstTheRest(named);
  const option = chooseLink(stored, family);
  if (isRefusal(option)) return option;
  const classes = classesOf(target, family, !!weights);
  const likelihood = likelihoodOf(family, option, classes?.length);
  if (!classes)
    return { likelihood, positive: 1, logged: likelihood.link === identityLink ? loggedBy(target.atom) : undefined };

  if (family.target.isOrdered) {
    const ordered = classesInOrder({ stored, scope }, target, classes);
    return ordered ? { likelihood, classes: ordered, positive: -1 } : askForOrder(stored, target, classes);
  }
  const choice = stored.columns?.findLast(
    ({ name, reference }) => reference !== undefined && namesAtom(name, target.atom, scope),
  );
  // A reference that was chosen for the column as a predictor may be stale, and then says nothing.
  const reference = Math.max(0, choice?.reference === undefined ? 0 : findLevel(classes, choice.reference));
  if (family.target.isPerClass) return { likelihood, classes, positive: -1, referenceClass: reference };
  if (stored.positive === undefined || classes.length < 2)
    return { likelihood, classes, positive: classes.length === 2 ? 1 : -1 };
  const positive = findLevel(classes, stored.positive);
  if (positive >= 0) return { likelihood, classes, positive };
  const title = classes.length === 2 ? `Count ${classes[1]} as 1` : 'Fit every class';
  const message = `${target.atom.label} has no class ${stored.positive}. Its classes are ${listOf(classes)}.`;
  return refuse('unknown-level', message, { fixes: [{ title, patch: { positive: null } }] });
}

/** The order of numbers, one that the user gave, or that of a usual scale. Two other classes stay as they are sorted. */
export function classesInOrder(
  { stored, scope }: Pick<FrameChoices, 'stored' | 'scope'>,
  target: Variable,
  classes: string[],
): string[] | undefined {
  const { expression } = target.atom;
  const order = stored.columns?.find(({ name }) => namesAtom(name, target.atom, scope))?.order ?? [];
  const isStated =
    expression.kind === 'call' ? expression.options.length > 0 : classes.every((name) => order.includes(name));
  if (!isFactor(target) || isStated) return classes;
  return inScaleOrder(classes) ?? (classes.length < 3 ? classes : undefined);
}

function askForOrder(stored: Model, { atom }: Variable, classes: string[]): Refusal {
  const message = `Nothing says in which order the levels of ${atom.label} are. Put them in order, as in factor(${atom.key}, levels=c(${classes.slice(0, 5).map(quoteText).join(', ')})).`;
  const fixes: Fix[] = [{ title: 'Fit them as classes', patch: { family: null, link: null } }];
  const patch = columnPatch(stored, choiceName(atom), { order: classes });
  if (atom.expression.kind === 'column') fixes.push({ title: `It is ${clip(classes.join(' < '), 60)}`, patch });
  return refuse('unordered-levels', message, { fixes });
}

function chooseFamily({ family = 'auto', link, positive }: Model, { target, offsets }: Roles): Family | Refusal {
  const hasExposure = offsets.some(({ atom }) => /^offset\(log\(/.test(atom.key)) && (link ?? 'log') === 'log';
  if (family === 'auto') return suitedFamily(factsOf(target), positive !== undefined, hasExposure);
  const names = families.map(({ name }) => name);
  if (names.includes(family)) return families[names.indexOf(family)];
  const fixes = [{ title: 'Choose the family from the target', patch: { family: null } }];
  return refuse('unknown-family', `There is no family ${family}. ${suggestName(names, family)}`, { fixes });
}

function chooseLink({ link: name }: Model, { links, title }: Family): LinkOption | Refusal {
  const names = links.map(({ link }) => link.name);
  const fixes = [{ title: `Use the ${names[0]} link`, patch: { link: null } }];
  const option = links[name === undefined ? 0 : names.indexOf(name)];
  return option ?? refuse('unknown-link', `${title} has no ${name} link, only ${listOf(names)}.`, { fixes });
}

/** Numbers between 0 and 1 are shares. Only two of them, with no trials, may as well be the names of two classes. */
function classesOf(target: Variable, family: Family, hasWeights: boolean): string[] | undefined {
  const { target: rule, estimatesDispersion } = family;
  if (isFactor(target)) return rule.classes && target.levels;
  if (rule.classes !== 'always' || target.isTrials) return undefined;
  const { low, high, isWhole, distinct } = factsOf(target);
  const isShare = low >= 0 && high <= 1 && !isWhole && (hasWeights || estimatesDispersion || distinct > 2);
  return (rule.takesTrials && isShare) || distinct > mostClasses ? undefined : distinctValues(target).map(String);
}

export function factsOf(target: Variable): TargetFacts {
  if (isFactor(target))
    return { kind: 'category', distinct: target.levels.length, low: NaN, high: NaN, isWhole: false };
  const { values, extent } = target;
  let row = 0;
  while (row < values.length && Math.floor(values[row]) === values[row]) row++;
  const distinct = distinctValues(target, mostClasses + 1).length;
  const kind = target.isDuration ? 'duration' : target.isTrials ? 'trials' : 'number';
  return { kind, distinct, low: extent.low, high: extent.high, isWhole: row === values.length };
}

/** In order, and no more than `most` of them. */
export function distinctValues({ values, extent: { low, high } }: NumberVariable, most = Infinity): number[] {
  const found = new Set([low, high]);
  for (let row = 0; row < values.length && found.size < most; row++)
    if (+(values[row] !== low) & +(values[row] !== high)) found.add(values[row]);
  return [...found].sort((a, b) => a - b);
}

export function indicatorOf(target: Variable, classes: string[], index: number): Float64Array {
  const [cells, wanted] = isFactor(target) ? [target.codes, index] : [target.values, Number(classes[index])];
  const y = new Float64Array(cells.length);
  for (let row = 0; row < y.length; row++) y[row] = cells[row] === wanted ? 1 : 0;
  return y;
}

/** For each row of a target, its place among the classes that a model tells apart; NaN if it is none of them. */
export function classIndices({ classes = [], positive }: TargetChoices, target: Variable): Float64Array {
  const places = new Map(classes.map((name, at) => [name, positive < 0 ? at : Number(at === positive)]));
  // A class that training lacked is one of the rest, if there is a rest.
  const placeOf = (name: string): number => places.get(name) ?? (positive >= 0 && classes.length > 2 ? 0 : NaN);
  if (!isFactor(target)) return target.values.map((value) => (Number.isFinite(value) ? placeOf(String(value)) : NaN));
  return byLevel(target, target.levels.map(placeOf));
}
