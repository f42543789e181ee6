import { limits } from '../../base/limits';
import { refuse, type Refusal } from '../../base/refusal';
import { formatCount, listOf, plural } from '../../base/wording';
import { range, sum } from '../../linalg/vector';
import type { Coding } from '../../model/model';
import { absorbFix } from '../common-fixes';
import type { ResolvedModel } from '../resolve';
import { labelOf, type Columns } from './columns';
import { pieceWidth, type Piece } from './pieces';
import { isSumCoded } from './references';

/** Whether these pieces can be factorised: one of plain indicators as a diagonal, and the others densely. */
export function fitsLimits(pieces: Piece[], coding: Coding): boolean {
  const isDiagonal = ({ numbers, factors, full }: Piece): boolean =>
    numbers.length === 0 && factors.every((factor) => full.includes(factor) || !isSumCoded(factor, coding));
  const run = Math.max(0, ...pieces.filter(isDiagonal).map(pieceWidth));
  const dense = sum(pieces.map(pieceWidth)) - run;
  return run <= limits.levels && dense <= limits.denseColumns && run * dense <= limits.crossCells;
}

/** Refuses a design that is too wide, before anything is allocated for it. */
export function checkWidth(
  pieces: Piece[],
  model: ResolvedModel,
  { rowSet, projection }: Omit<Columns, 'columns'>,
): Refusal | undefined {
  const { coding, formula } = model;
  const widths = pieces.map(pieceWidth);
  const total = sum(widths);
  // What a projection leaves of a column is stored in full.
  const most = Math.min(limits.denseColumns, Math.floor(limits.withinCells / rowSet.rowCount));
  if (projection ? total <= most : fitsLimits(pieces, coding)) return undefined;
  const widest = range(pieces.length)
    .sort((a, b) => widths[b] - widths[a])
    .slice(0, 2)
    .filter((index) => widths[index] > 1);
  const blamed = widest.map((index) => `${labelOf(pieces[index].variables)} has ${plural(widths[index], 'column')}`);
  const large = widest.filter((index, at) => pieces[index].numbers.length === 0 && (at === 0 || widths[index] > 100));
  const limit = projection
    ? `Beside absorbed factors the limit is ${formatCount(most)} for so many rows.`
    : `The limit is one factor of up to ${formatCount(limits.levels)} levels, not under sum coding, beside ${formatCount(limits.denseColumns)} other columns, with the product of the two at most ${formatCount(limits.crossCells)}.`;
  const advice = `${large.length ? 'Absorb the large factors after a bar, remove' : 'Remove'} a term, or pool rare levels.`;
  const message = `The design would have ${plural(total, 'column')}${blamed.length ? `: ${listOf(blamed)}` : ''}. ${limit} ${advice}`;
  const terms = large.map((index) => formula.terms[pieces[index].term]);
  return refuse('too-wide', message, { fixes: terms.length ? [absorbFix(model, terms)] : undefined });
}
