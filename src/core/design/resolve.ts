import { findName, suggestName } from '../base/names';
import { isRefusal, type Refusal, refuse } from '../base/refusal';
import type { Scope } from '../formula/scope';
import { expandFormula } from '../formula/terms';
import type { Coding, Model } from '../model/model';
import { codingOf, errorsOf, type Penalty, penaltyOf } from '../model/options';
import type { Patch } from '../model/patch';
import type { Table } from '../table/table';
import { chooseTarget, factsOf, type TargetChoices } from './classes';
import { chooseDroppedLevels } from './columns/references';
import type { FrameChoices } from './frame-choices';
import { buildFrame, type ModelFrame, weightRoles } from './model-frame';
import { buildFilter } from './rows/build-filter';
import { withIndicators } from './rows/fill';
import { noFilter } from './rows/row-filter';
import { transforms } from './transforms/transforms';
import { type Factor, isFactor, type NumberVariable, type Variable } from './variable';
import type { VariableStore } from './variable-store';

/** A model with no absent key and no unmatched name. */
export interface ResolvedModel extends FrameChoices, TargetChoices {
  coding: Coding;
  omit: string[];
  /** For each factor, the level that is left out wherever the factor is reduced. */
  droppedLevels: Map<Factor, number>;
  /** Without one, its α is 0. */
  penalty: Penalty;
  solver: NonNullable<Model['solver']>;
  /** The name of a kind of error. Absent if the fit is to have none. */
  errors?: string;
}

export interface Resolved {
  model: ResolvedModel;
  frame: ModelFrame;
}

/** Fills in the defaults. The levels and the family depend on the rows used. */
export function resolveOnRows(
  store: VariableStore,
  choices: FrameChoices,
  alsoPresent: Variable[],
  informative?: Variable,
): Resolved | Refusal {
  const { stored } = choices;
  const frame = buildFrame(store, choices, alsoPresent, informative);
  if (isRefusal(frame)) return frame;
  const formula = { ...choices.formula, terms: withIndicators(choices.formula.terms, frame.roles) };
  const target = chooseTarget(choices, frame.roles);
  if (isRefusal(target)) return target;
  const coding = codingOf(stored);
  const droppedLevels = chooseDroppedLevels(choices, coding, frame.roles.predictors.filter(isFactor));
  if (isRefusal(droppedLevels)) return droppedLevels;
  const { omit = [], solver = 'auto' } = stored;
  const model = { ...choices, formula, ...target, coding, omit, droppedLevels, penalty: penaltyOf(stored), solver };
  return { model, frame };
}

/** The columns that `.` stands for under a model, which may still lack its formula. */
export function scopeOf(store: VariableStore, stored: Model): Scope {
  const { names } = store.table;
  const busy = [stored.weights, stored.frequency, errorsOf(stored).cluster, errorsOf(stored).secondCluster];
  return store.scope(busy.flatMap((name) => (name === undefined ? [] : (names[findName(names, name)] ?? []))));
}

/** Refuses choices for a column that the file does not have. A reference level may also name a term, such as C(x). */
export function checkChoices({ names }: Table, stored: Model): Refusal | undefined {
  const isTerm = (name: string): boolean =>
    transforms.some((each) => [each.name, ...(each.aliases ?? [])].some((spelling) => name.startsWith(`${spelling}(`)));
  const stray = stored.columns?.find(({ name }) => findName(names, name) < 0 && !isTerm(name));
  if (!stray) return undefined;
  const patch = { columns: stored.columns?.filter((choice) => choice !== stray) };
  const message = `The file has no column ${stray.name}, for which the model has choices. ${suggestName(names, stray.name)}`;
  return refuse('unknown-column', message, { fixes: [{ title: `Forget the choices for ${stray.name}`, patch }] });
}

/** Matches the names of a model with those of the file. */
export function frameChoices(store: VariableStore, stored: Model): FrameChoices | Refusal {
  const stray = checkChoices(store.table, stored);
  if (stray) return stray;
  const scope = scopeOf(store, stored);
  const formulaText = stored.formula ?? '';
  const formula = expandFormula(formulaText, scope);
  if (isRefusal(formula)) return formula;
  const unknown = [stored.time, stored.unit].some((name) => name !== undefined && findName(scope.names, name) < 0);
  const filter = unknown ? noFilter : buildFilter(store, stored, scope);
  if (isRefusal(filter)) return filter;
  const match = (name: string | undefined, role: string, patch: Patch): string | null | Refusal =>
    name === undefined
      ? null
      : (scope.names[findName(scope.names, name)] ??
        refuse('unknown-column', `The file has no column ${name} for the ${role}. ${suggestName(scope.names, name)}`, {
          fixes: [{ title: `Use no ${role}`, patch }],
        }));
  const matched = {
    time: match(stored.time, 'time', { time: null }),
    unit: match(stored.unit, 'units', { unit: null }),
    foldsBy: match(stored.foldsBy, 'folds', { foldsBy: null }),
    weights: match(stored.weights, weightRoles.weights, { weights: null }),
    frequency: match(stored.frequency, weightRoles.frequency, { frequency: null }),
    cluster: match(errorsOf(stored).cluster, 'clusters', { se: null }),
    secondCluster: match(errorsOf(stored).secondCluster, 'second clusters', { secondCluster: null }),
  };
  const refusal = Object.values(matched).find(isRefusal);
  if (refusal) return refusal;
  const columns = matched as Pick<FrameChoices, keyof typeof matched>;
  if (columns.secondCluster === columns.cluster) columns.secondCluster = null;
  if (columns.time === null) columns.foldsBy ??= columns.cluster ?? columns.unit;
  const gapsAreLevel = (stored.missing ?? 'drop') !== 'drop';
  return { stored, scope, formulaText, formula, filter, gapsAreLevel, ...columns };
}

type Weighted = Pick<Resolved, 'model'> & Pick<Resolved['frame'], 'roles'>;

const leastSurvey = { rows: 100, weight: 10 };

/** Weights that are not whole cannot count trials. On single outcomes of a class or a count they are a survey's. */
export function hasSamplingWeights(weighted: Weighted): boolean {
  return weightsOnOutcomes(weighted)?.values.every(Number.isInteger) === false;
}

/** A long table of counts has some small ones. A survey's whole weights are all large. */
export function mayHaveSamplingWeights(weighted: Weighted): boolean {
  const weights = weightsOnOutcomes(weighted);
  return !!weights && weights.values.length >= leastSurvey.rows && weights.extent.low >= leastSurvey.weight;
}

function weightsOnOutcomes({ model, roles }: Weighted): NumberVariable | undefined {
  const { weights, target } = roles;
  if (!weights || model.likelihood.family.estimatesDispersion) return undefined;
  const facts = factsOf(target);
  return model.classes || facts.kind === 'duration' || (facts.kind === 'number' && facts.isWhole) ? weights : undefined;
}
