import type { Checkpoint } from '../../base/checkpoint';
import type { Notice } from '../../base/notice';
import { listOf } from '../../base/wording';
import { removalFix } from '../../design/common-fixes';
import type { FrameChoices } from '../../design/frame-choices';
import { noFilter } from '../../design/rows/row-filter';
import type { Variable } from '../../design/variable';
import type { Column } from '../../table/column';
import type { Survey } from '../survey';

export function leakNotices(
  survey: Survey,
  target: Variable,
  columns: Column[],
  checkpoint: Checkpoint,
  model?: FrameChoices,
): Notice[] {
  const { label } = target.atom;
  const screen = survey.leaksOf(target, model?.filter ?? noFilter);
  const leaks = columns.flatMap((column) => (checkpoint('Checking dependencies'), screen(column) ?? []));
  if (leaks.length === 0) return [];
  leaks.sort((a, b) => b.share - a.share);
  const shares = leaks.map(({ what, share }) => `${what} (${Math.floor(100 * share + 1e-6)}%)`);
  const message = `Nearly all of ${label} is explained by ${listOf(shares, 4)}${leaks.length > 1 ? ', each' : ''} alone. If that would not be known beforehand, it gives the target away: remove it.`;
  const names = leaks.map(({ name }) => name);
  const fixes = model && names.slice(0, 3).map((name) => removalFix(model, name));
  return [{ code: 'possible-leak', message, sources: names, fixes }];
}
