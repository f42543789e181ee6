import type { Checkpoint } from '../../base/checkpoint';
import type { Notice } from '../../base/notice';
import { formatNumber, listOf } from '../../base/wording';
import { sourcesOfColumns } from '../../design/columns/columns';
import { reducedFactors } from '../../design/columns/pieces';
import { ridgeFix } from '../../design/common-fixes';
import type { Design } from '../../design/design';
import { isFactor } from '../../design/variable';
import { collapseFix } from '../../findings/group-fixes';
import type { Survey } from '../../findings/survey';
import { range } from '../../linalg/vector';
import type { Penalty } from '../../model/options';
import { spreadOf } from '../../rank/near';
import { decideRank } from '../../rank/rank';
import { findDependentSets } from '../../rank/sets';
import { columnsByPiece } from '../../rank/structure';
import type { Dependency } from '../../report/dependency';
import type { Regression } from '../regression/regression';
import { tiedParts } from './elastic-net';

export function notUnique(
  { design, response }: Regression,
  interchangeable: number[],
  checkpoint: Checkpoint,
): Notice | undefined {
  if (interchangeable.length === 0) return undefined;
  const names = [...interchangeable].sort((a, b) => a - b).map((index) => design.columns[index].name);
  const sources = sourcesOfColumns(design.columns, interchangeable);
  const shift = `This lasso solution is one of many: weight can move among ${listOf(names)} with the same predictions and penalty`;
  if (isTiedWithinFactors(design, interchangeable, checkpoint))
    return {
      code: 'not-unique',
      message: `${shift}. The differences between ${response.layers ? 'classes and between ' : ''}levels stay the same.`,
      sources,
      isExpected: true,
    };
  return {
    code: 'not-unique',
    message: `${shift}, so which of them are zero is arbitrary. An elastic net has one solution.`,
    sources,
    fixes: [{ title: 'Switch to elastic net', patch: { penalty: { kind: 'elastic-net' } } }],
  };
}

/** Whether the only relations among these columns are that all of a factor's indicators sum to the intercept. */
function isTiedWithinFactors(design: Design, tied: number[], checkpoint: Checkpoint): boolean {
  return tiedParts(design, tied).every((part) =>
    findDependentSets(part, decideRank(part, checkpoint), checkpoint).every(({ cause }) => cause === 'dummy-trap'),
  );
}

export function unequalScales(design: Design, checkpoint: Checkpoint): Notice | undefined {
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
  return {
    code: 'unequal-scales',
    message,
    sources: sourcesOfColumns(plain, [wide, narrow]),
    fixes: [{ title: 'Standardise', patch: { penalty: { standardize: true } } }],
  };
}

export function penalizedDrop(design: Design): Notice | undefined {
  const reduced = reducedFactors([...columnsByPiece(design.columns).keys()], design.roles.predictors.filter(isFactor));
  if (reduced.length === 0) return undefined;
  const message =
    'Under a penalty the predictions depend on which level is dropped, and nothing requires dropping one. Keep all levels.';
  return {
    code: 'penalized-drop',
    message,
    sources: reduced.flatMap(({ atom }) => atom.sources),
    fixes: [{ title: 'Keep all levels', patch: { coding: 'one-hot', omit: null } }],
  };
}

/** Indicators from which a level was dropped before the file was written, under a penalty. */
export function droppedLevels(design: Design, { groups, gappyGroups }: Survey): Notice | undefined {
  const plain = new Set(
    design.terms.flatMap(([{ atom }, other]) => (!other && atom.expression.kind === 'column' ? atom.label : [])),
  );
  const short = groups().filter(
    (group) =>
      group.other &&
      group.columns.every((name) => plain.has(name)) &&
      gappyGroups().every((each) => each.group !== group),
  );
  if (short.length === 0) return undefined;
  const names = listOf(
    short.map(({ name }) => name),
    4,
  );
  const message = `One level was dropped from the indicators of ${names}. The predictions depend on which, since a penalty shrinks the others towards it.`;
  const fix = collapseFix(
    `Restore the dropped level${short.length > 1 ? 's' : ''}`,
    short,
    design.model.stored,
    design,
  );
  return {
    code: 'level-dropped',
    message,
    sources: short.flatMap(({ columns }) => columns),
    count: short.length,
    fixes: [fix],
  };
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
