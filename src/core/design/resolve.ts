import { findName, suggestName } from '../base/names';
import { isRefusal, type Refusal, refuse } from '../base/refusal';
import type { Scope } from '../formula/scope';
import { expandFormula } from '../formula/terms';
import type { Coding, Model } from '../model/model';
import { codingOf, type ErrorKind, errorsOf, type Penalty, penaltyOf } from '../model/options';
import type { Patch } from '../model/patch';
import type { Table } from '../table/table';
import { informativeRows } from './absorbed/absorbed-terms';
import { chooseTarget, type TargetChoices } from './classes';
import { chooseDroppedLevels } from './columns/references';
import { buildFrame, type FrameChoices, type ModelFrame, weightRoles } from './model-frame';
import { buildFilter } from './rows/row-filter';
import { transforms } from './transforms/transforms';
import { type Factor, isFactor, type Variable } from './variable';
import type { VariableStore } from './variable-store';

/** A model with no `auto`, no absent key and no unmatched name. */
export interface ResolvedModel extends FrameChoices, TargetChoices {
  coding: Coding;
  omit: string[];
  /** For each factor, the level that is left out wherever the factor is reduced. */
  droppedLevels: Map<Factor, number>;
  /** Without one, its α is 0. */
  penalty: Penalty;
  solver: 'newton' | 'coordinate-descent' | 'normal-equation' | 'gradient-descent';
  /** A penalised fit has none. */
  errors: ErrorKind | 'none';
}

/** The one place where defaults are filled in and names are matched. The levels and the family depend on the rows used. */
export function resolveModel(
  store: VariableStore,
  stored: Model,
  alsoPresent: Variable[],
): { model: ResolvedModel; frame: ModelFrame } | Refusal {
  const penalty = penaltyOf(stored);
  const choices = checkChoices(store.table, stored) ?? frameChoices(store, stored, penalty);
  if (isRefusal(choices)) return choices;
  const whole = buildFrame(store, choices, alsoPresent);
  if (isRefusal(whole)) return whole;
  const reading = chooseTarget(choices, whole.roles, penalty.alpha !== 0);
  if (isRefusal(reading)) return reading;
  const informative = informativeRows(whole, { ...choices, ...reading }, store.table.rowCount);
  const frame = informative ? buildFrame(store, choices, alsoPresent, informative) : whole;
  if (isRefusal(frame)) return frame;
  const coding = codingOf(stored);
  const droppedLevels = chooseDroppedLevels(choices, coding, frame.roles.predictors.filter(isFactor));
  if (isRefusal(droppedLevels)) return droppedLevels;
  // Fewer rows may have fewer classes.
  const target = informative ? chooseTarget(choices, frame.roles, penalty.alpha !== 0) : reading;
  if (isRefusal(target)) return target;
  const automatic = penalty.alpha !== 0 && penalty.lassoShare > 0 ? 'coordinate-descent' : 'newton';
  const model: ResolvedModel = {
    ...choices,
    coding,
    omit: stored.omit ?? [],
    droppedLevels,
    ...target,
    penalty,
    solver: stored.solver && stored.solver !== 'auto' ? stored.solver : automatic,
    errors: penalty.alpha === 0 ? errorsOf(stored).kind : 'none',
  };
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
  return refuse(
    'unknown-column',
    `The file has no column ${stray.name}, for which the model has choices. ${suggestName(names, stray.name)}`,
    { fixes: [{ title: `Forget the choices for ${stray.name}`, patch }] },
  );
}

function frameChoices(store: VariableStore, stored: Model, { alpha }: Penalty): FrameChoices | Refusal {
  const [scope, formulaText] = [scopeOf(store, stored), stored.formula ?? ''];
  const formula = expandFormula(formulaText, scope);
  if (isRefusal(formula)) return formula;
  const filter = buildFilter(store, stored, scope);
  if (isRefusal(filter)) return filter;
  const match = (name: string | undefined, role: string, patch: Patch): string | null | Refusal =>
    name === undefined
      ? null
      : (scope.names[findName(scope.names, name)] ??
        refuse('unknown-column', `The file has no column ${name} for the ${role}. ${suggestName(scope.names, name)}`, {
          fixes: [{ title: `Use no ${role}`, patch }],
        }));
  const matched = [
    match(stored.weights, weightRoles.weights, { weights: null }),
    match(stored.frequency, weightRoles.frequency, { frequency: null }),
    match(errorsOf(stored).cluster, 'clusters', { se: null }),
    match(errorsOf(stored).secondCluster, 'second clusters', { secondCluster: null }),
  ];
  const [weights, frequency, cluster, second] = matched as (string | null)[];
  const gapsAreLevel = stored.missing === 'level';
  return (
    matched.find(isRefusal) ??
      // A penalised fit has no errors to cluster, so that column's gaps must cost it no rows.
      {
        stored,
        scope,
        formulaText,
        formula,
        filter,
        gapsAreLevel,
        weights,
        frequency,
        cluster: alpha === 0 ? cluster : null,
        secondCluster: alpha === 0 && second !== cluster ? second : null,
        foldsBy: cluster,
      }
  );
}
