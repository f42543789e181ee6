import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { formatNumber, listOf } from '../../base/wording';
import { type Columns, sourcesOfColumns } from '../../design/columns/columns';
import { reducedFactors } from '../../design/columns/pieces';
import { ridgeFix } from '../../design/common-fixes';
import type { Design } from '../../design/design';
import { isFactor } from '../../design/variable';
import { collapseFix } from '../../findings/group-fixes';
import type { Survey } from '../../findings/survey';
import { byLayer } from '../../linalg/block-matrix';
import { range } from '../../linalg/vector';
import type { Penalty } from '../../model/options';
import { spreadOf } from '../../rank/near';
import { decideRank } from '../../rank/rank';
import { findDependentSets } from '../../rank/sets';
import { columnsByPiece } from '../../rank/structure';
import type { Dependency } from '../../report/dependency';
import type { Posed } from '../estimator';
import type { Solved } from '../regression/regression';

export function notUnique({ design, response, solution, checkpoint }: Solved): Notice | undefined {
  const tied = [...(solution.tied ?? [])];
  if (tied.length === 0) return undefined;
  const names = tied.toSorted((a, b) => a - b).map((index) => design.columns[index].name);
  const sources = sourcesOfColumns(design.columns, tied);
  const shift = `This lasso solution is one of many: weight can move among ${listOf(names)} with the same predictions and penalty`;
  const hasOnlyTraps = (part: Columns): boolean =>
    findDependentSets(part, decideRank(part, checkpoint), checkpoint).every(({ cause }) => cause === 'dummy-trap');
  if (tiedParts(design, tied).every(hasOnlyTraps)) {
    const message = `${shift}. The differences between ${response.layers ? 'classes and between ' : ''}levels stay the same.`;
    return { code: 'not-unique', message, sources, isExpected: true };
  }
  const message = `${shift}, so which of them are zero is arbitrary. An elastic net has one solution.`;
  const fixes: Fix[] = [{ title: 'Switch to elastic net', patch: { penalty: { kind: 'elastic-net' } } }];
  return { code: 'not-unique', message, sources, fixes };
}

/** The tied columns of each layer, beside its intercept. */
export function tiedParts(design: Design, tied: number[]): Columns[] {
  const members = new Set(tied);
  const chosen = design.columns.filter(({ piece }, column) => piece.term < 0 || members.has(column));
  return byLayer(chosen).map(({ columns }) => ({ ...design, columns }));
}

export function unequalScales({ design, checkpoint }: Posed): Notice | undefined {
  if (design.model.penalty.standardize) return undefined;
  const plain = design.columns.filter(({ block }) => block.values && !block.codes);
  const deviations = plain.map((column) => Math.sqrt(spreadOf(design, column, checkpoint)));
  const order = range(plain.length)
    .filter((index) => deviations[index] > 0)
    .sort((a, b) => deviations[a] - deviations[b]);
  const narrow = order[0];
  const wide = order[order.length - 1];
  if (order.length < 2 || deviations[wide] < 10 * deviations[narrow]) return undefined;
  const message = `${plain[wide].name} varies ${formatNumber(deviations[wide] / deviations[narrow], 2)} times as much as ${plain[narrow].name}, so the penalty shrinks ${plain[narrow].name} far more. Standardise to treat them alike.`;
  const fixes = [{ title: 'Standardise', patch: { penalty: { standardize: true } } }];
  return { code: 'unequal-scales', message, sources: sourcesOfColumns(plain, [wide, narrow]), fixes };
}

export function penalizedDrop(design: Design): Notice | undefined {
  const reduced = reducedFactors([...columnsByPiece(design.columns).keys()], design.roles.predictors.filter(isFactor));
  if (reduced.length === 0) return undefined;
  const message =
    'Under a penalty the predictions depend on which level is dropped, and nothing requires dropping one. Keep all levels.';
  const fixes: Fix[] = [{ title: 'Keep all levels', patch: { coding: 'one-hot', omit: null } }];
  return { code: 'penalized-drop', message, sources: reduced.flatMap(({ atom }) => atom.sources), fixes };
}

/** Indicators from which a level was dropped before the file was written, under a penalty. */
export function droppedLevels(design: Design, { groups, gappyGroups }: Survey): Notice | undefined {
  const plain = new Set(
    design.terms.flatMap(([{ atom }, other]) => (!other && atom.expression.kind === 'column' ? atom.label : [])),
  );
  const short = groups()
    .filter(({ other, columns }) => other && columns.every((name) => plain.has(name)))
    .filter((group) => gappyGroups().every((each) => each.group !== group));
  if (short.length === 0) return undefined;
  const names = short.map(({ name }) => name);
  const message = `One level was dropped from the indicators of ${listOf(names, 4)}. The predictions depend on which, since a penalty shrinks the others towards it.`;
  const title = `Restore the dropped level${short.length > 1 ? 's' : ''}`;
  const fixes = [collapseFix(title, short, design.model.stored, design)];
  const sources = short.flatMap(({ columns }) => columns);
  return { code: 'level-dropped', message, sources, count: short.length, fixes };
}

/** Under a penalty a dependency does no harm, and a level is best kept. */
export function underPenalty(dependency: Dependency, statement: string, { lassoShare }: Penalty): Dependency {
  const isTrap = dependency.cause === 'one-hot-group' || dependency.cause === 'dummy-trap';
  return {
    ...dependency,
    severity: 'information',
    isExpected: isTrap || undefined,
    message: `${statement} ${penaltyAdvice(isTrap, lassoShare === 1)}`,
    fixes: dependency.fixes.filter((fix) => fix !== ridgeFix),
  };
}

function penaltyAdvice(isTrap: boolean, isLasso: boolean): string {
  if (isTrap && isLasso)
    return 'Keep all levels: dropping one would change the predictions. Lasso settles the differences between levels, though it may be arbitrary which of them are zero.';
  if (isTrap)
    return 'The penalty settles their coefficients, so keep all levels: dropping one would change the predictions.';
  return `${isLasso ? 'Lasso chooses among them, perhaps arbitrarily,' : 'The penalty settles the coefficients,'} but how it shares the effect says nothing about the data.`;
}
