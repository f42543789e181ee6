import type { Checkpoint } from '../base/checkpoint';
import { isRefusal, type Refusal, refuse, refuseFor } from '../base/refusal';
import { listOf } from '../base/wording';
import { type Design, layOut } from '../design/design';
import { frameChoices, hasSamplingWeights, type Resolved, resolveOnRows } from '../design/resolve';
import { isFactor, type Variable } from '../design/variable';
import type { VariableStore } from '../design/variable-store';
import { type FoundDependency, modelDependencies } from '../findings/dependencies';
import type { Survey } from '../findings/survey';
import { errorKindOf, errorUsages } from '../inference/errors/kinds';
import type { Fit } from '../inference/fit';
import type { Model } from '../model/model';
import { errorsOf } from '../model/options';
import { decideRank, type Rank } from '../rank/rank';
import type { Estimator } from './estimator';
import { estimatorOf } from './estimators';
import { obstaclesTo, resolvedOf, whyNot, withSoundFixes } from './obstacles';

/** A design, with the kind of model that it is for. */
export interface ModelDesign extends Design {
  estimator: Estimator;
}

/**
 * Takes a model from the user's choices to its design, and picks its estimator. `alsoPresent` names variables that are
 * not in the model but must be present in its rows.
 */
export function resolveModel(store: VariableStore, stored: Model, alsoPresent: Variable[] = []): ModelDesign | Refusal {
  const named = checkErrors(stored) ?? frameChoices(store, stored);
  if (isRefusal(named)) return named;
  // The gaps of a column of clusters must cost no rows in a kind of model that has no errors.
  const unclustered = { ...named, cluster: null, secondCluster: null };
  const first = resolveOnRows(store, unclustered, alsoPresent);
  if (isRefusal(first)) return first;
  const isSampled = errorsOf(stored).kind === 'classical' && hasSamplingWeights({ ...first.frame, model: first.model });
  const byWeights = isSampled ? 'hc1' : undefined;
  const usual = whyNot('sandwich', first.model) ? 'classical' : byWeights;
  const errors = whyNot('errors', first.model) ? undefined : errorsOf({ ...stored, se: stored.se ?? usual }).kind;
  const withErrors = (found: Resolved | Refusal): Resolved | Refusal =>
    isRefusal(found) ? found : { ...found, model: { ...found.model, errors } };
  const choices = errorKindOf({ errors })?.isClustered ? named : unclustered;
  const onRows = (informative?: Variable): Resolved | Refusal =>
    withErrors(resolveOnRows(store, choices, alsoPresent, informative));
  const resolved = named.cluster === null ? withErrors(first) : onRows();
  if (isRefusal(resolved)) return resolved;
  const estimator = estimatorOf(resolved.model);
  const design = estimator.design?.(store, resolved, onRows) ?? layOut(store, resolved);
  return isRefusal(design) ? { error: withSoundFixes(resolved, design.error) } : { ...design, estimator };
}

function checkErrors(stored: Model): Refusal | undefined {
  const { kind, cluster } = errorsOf(stored);
  const known = errorKindOf({ errors: kind });
  if (known && (known.isClustered ? cluster : cluster === undefined)) return undefined;
  const message = `There are no standard errors called ${stored.se}. The kinds are ${listOf(errorUsages, 10)}.`;
  return refuse('invalid-model', message, { fixes: [{ title: 'Use the default errors', patch: { se: null } }] });
}

/** The target's cross products are taken in the same pass over the rows, since a fit is likely to follow. */
export function rankOf(design: Design, checkpoint: Checkpoint): Rank {
  const { rowSet, roles, projection } = design;
  const { target, offsets, weights, frequency } = roles;
  const isPlain = !isFactor(target) && offsets.length === 0 && !weights && !frequency && !projection;
  return decideRank(design, checkpoint, isPlain ? [rowSet.shift(rowSet.block([], [target])).centred] : []);
}

export function dependenciesOf(
  design: ModelDesign,
  rank: Rank,
  checkpoint: Checkpoint,
  survey?: Survey,
): FoundDependency[] {
  const found =
    design.estimator.dependencies?.(design, rank, checkpoint, survey) ??
    modelDependencies(design, rank, checkpoint, survey);
  return found.map(({ cause, describe }) => ({
    cause,
    describe() {
      const dependency = withSoundFixes(resolvedOf(design), describe());
      const columns = dependency.columns.map((column) => column - (design.hidden ?? 0));
      return { ...dependency, columns: columns.filter((column) => column >= 0) };
    },
  }));
}

export function fitDesign(design: ModelDesign, rank: Rank, checkpoint: Checkpoint): Fit | Refusal {
  const obstacle = obstaclesTo(design.model).at(0);
  const fit = obstacle ? refuseFor(obstacle) : design.estimator.fit({ design, rank, checkpoint });
  return isRefusal(fit) ? { error: withSoundFixes(resolvedOf(design), fit.error) } : fit;
}
