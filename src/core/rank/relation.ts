import { memoize } from '../base/memoize';
import { formatCount } from '../base/wording';
import { type DesignColumn, levelsOfCell } from '../design/columns/columns';
import type { Piece } from '../design/columns/pieces';
import { isFactor } from '../design/variable';
import { addSparse, type Sparse } from '../linalg/vector';

/** Weights of a null vector that differ by less than this share are equal. */
const sameWeight = 1e-9;

/** One cell of a piece: a number column, or the indicator of a level. */
export interface RelationPart {
  piece: Piece;
  cell: number;
  weight: number;
}

/** constant + Σ weight · part = 0 */
export interface Parts {
  constant: number;
  parts: RelationPart[];
}

/**
 * A relation in terms that do not depend on the coding. A factor's weights are taken relative to the one that most
 * rows have, which leaves the levels that a person would mention.
 */
export function relationParts(columns: DesignColumn[], { indices, values }: Sparse): Parts {
  const byPiece = new Map<Piece, Float64Array>();
  for (const at of indices.map((_, position) => position).sort((a, b) => indices[a] - indices[b])) {
    const { piece, block, cells } = columns[indices[at]];
    const weights = memoize(byPiece, piece, () => new Float64Array(block.size));
    addSparse(weights, cells, values[at]);
  }
  const result: Parts = { constant: 0, parts: [] };
  let constantSize = 0;
  for (const [piece, weights] of byPiece) {
    const isIndicator = piece.numbers.length === 0 && piece.factors.length < 2;
    const usual = isIndicator ? commonestWeight(weights, piece.factors[0]?.counts ?? [1]) : 0;
    result.constant += usual;
    constantSize += Math.abs(usual);
    weights.forEach((weight, cell) => {
      if (Math.abs(weight - usual) > sameWeight * Math.abs(usual))
        result.parts.push({ piece, cell, weight: weight - usual });
    });
  }
  if (Math.abs(result.constant) < sameWeight * constantSize) result.constant = 0;
  return result;
}

function commonestWeight(weights: Float64Array, counts: number[]): number {
  const rows = new Map<string, number>();
  let commonest = 0;
  let most = 0;
  weights.forEach((weight, level) => {
    const key = weight.toPrecision(9);
    const count = (rows.get(key) ?? 0) + counts[level];
    rows.set(key, count);
    if (count > most) [commonest, most] = [weight, count];
  });
  return commonest;
}

export function partLabel({ piece, cell }: RelationPart): string {
  const levels = levelsOfCell(piece.factors, cell);
  return piece.variables
    .map((variable) => variable.atom.label + (isFactor(variable) ? `[${levels[piece.factors.indexOf(variable)]}]` : ''))
    .join(':');
}

const partsShown = 8;

/** Solves a relation for the part that gives the simplest equation: `cnt = casual + registered`. */
export function writeEquation({ constant, parts }: Parts, isExact = true): { text: string; subject?: RelationPart } {
  const numeric = parts.filter(({ piece }) => piece.numbers.length > 0);
  const spell = (weight: number): string => shortestDecimal(Math.abs(weight), isExact);
  let best: { cost: number; subject: RelationPart; multiple: number } | undefined;
  for (const subject of (numeric.length ? numeric : parts).slice(-partsShown)) {
    const others = parts.slice(0, 50).filter((part) => part !== subject);
    const own = [constant, ...others.map(({ weight }) => weight)];
    for (let multiple = 1; multiple <= (isExact ? 12 : 1); multiple++) {
      const weights = own.map((weight) => (-multiple * weight) / subject.weight);
      let cost = multiple > 1 ? 4 : 0;
      for (const weight of weights)
        if (!best || cost <= best.cost) cost += spell(weight).length + (weight < 0 ? 1.5 : 0);
      if (!best || cost < best.cost || (cost === best.cost && multiple === 1)) best = { cost, subject, multiple };
    }
  }
  if (!best) return { text: '' };
  const { subject, multiple } = best;
  const scale = -multiple / subject.weight;
  const times = (weight: number, part: RelationPart): string =>
    (spell(weight) === '1' ? '' : `${spell(weight)} × `) + partLabel(part);
  const others = parts.filter((part) => part !== subject);
  const summands = others
    .slice(0, partsShown)
    .map((part) => ({ weight: scale * part.weight, text: times(scale * part.weight, part) }));
  if (constant !== 0) summands.unshift({ weight: scale * constant, text: spell(scale * constant) });
  const lead = summands.findIndex(({ weight }) => weight > 0);
  if (lead > 0) summands.unshift(...summands.splice(lead, 1));
  const right = summands
    .map(({ weight, text }, at) => (at === 0 ? (weight < 0 ? '−' : '') : weight < 0 ? ' − ' : ' + ') + text)
    .join('');
  const more = others.length > partsShown ? ` + … (${formatCount(others.length - partsShown)} more)` : '';
  return { text: `${times(multiple, subject)} ${isExact ? '=' : '≈'} ${right || '0'}${more}`, subject };
}

function shortestDecimal(value: number, isExact: boolean): string {
  const roundedTo = (digits: number): number => Number(value.toPrecision(digits));
  const suffice = (digits: number): boolean => Math.abs(roundedTo(digits) - value) <= (isExact ? 1e-12 : 1e-3) * value;
  if (!suffice(10)) return String(roundedTo(6));
  let digits = 1;
  while (!suffice(digits)) digits++;
  return String(roundedTo(digits));
}
