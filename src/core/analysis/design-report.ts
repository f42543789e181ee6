import { indicesBy } from '../base/memoize';
import { type DesignColumn, labelOf } from '../design/columns/columns';
import { choiceName, isSumCoded } from '../design/columns/references';
import { type Design, lineOf, shownDesignColumns } from '../design/design';
import { type Factor, sourcesOf } from '../design/variable';
import { entryAt } from '../linalg/block-matrix';
import { range } from '../linalg/vector';
import type { Rank } from '../rank/rank';
import { columnsByPiece } from '../rank/structure';
import type { DesignReport, DesignWindow, WindowPlace } from '../report/design';
import { listLevels } from './table-report';

export function describeDesign(design: Design, { rank }: Rank): DesignReport {
  const { terms } = design;
  const columns = shownDesignColumns(design);
  const { droppedLevels, scope, filter, coding } = design.model;
  const groups = [...indicesBy(columns, ({ piece }) => piece.term)].map(([term, { 0: start, length: count }]) => {
    const { piece } = columns[start];
    const variables = terms[term] ?? [];
    const [factor] = piece.factors;
    const isReduced = variables.length === 1 && factor && piece.full.length === 0;
    const reference = isReduced ? factor.levels[droppedLevels.get(factor) ?? 0] : piece.numbers.at(0)?.reference;
    const isSum = (isReduced && isSumCoded(factor, coding)) || undefined;
    return { term: labelOf(variables), sources: sourcesOf(variables), start, count, reference, isSumCoded: isSum };
  });
  const factors = [...droppedLevels].map(([factor, level]) => ({
    name: factor.atom.label,
    column: choiceName(factor.atom),
    levels: listLevels(factor),
    reference: factor.levels[level],
  }));
  return {
    rows: design.rowSet.rowCount,
    filtered: filter.count || undefined,
    heldOut: filter.heldOut?.length,
    columns: columns.length,
    rank: rank - (design.hidden ?? 0),
    groups,
    blocks: describeBlocks(columns, [...droppedLevels.keys()]),
    omitted: design.omitted.map(({ name, piece, levels }) => ({
      name,
      term: labelOf(terms[piece.term] ?? []),
      levels: piece.factors.map((factor, at) => factor.levels[levels[at]]),
    })),
    hasIntercept: columns[0].piece.term < 0,
    factors,
    dot: scope.dot,
  };
}

function describeBlocks(columns: DesignColumn[], factors: Factor[]): DesignReport['blocks'] {
  return [...columnsByPiece(columns)].map(([piece, members]) => ({
    start: members[0],
    parts: piece.numbers.some(({ partOf }) => partOf)
      ? piece.numbers.flatMap(({ partName }) => partName ?? [])
      : undefined,
    factors: piece.factors.map((factor, at) => ({
      factor: factors.indexOf(factor),
      levels: members.map((member) => columns[member].levels[at]),
    })),
  }));
}

export function designWindow(design: Design, { row, rowCount, column, columnCount }: WindowPlace): DesignWindow {
  const { rowSet } = design;
  const rows = range(Math.max(0, Math.min(rowCount, rowSet.rowCount - row))).map((offset) => row + offset);
  const shown = shownDesignColumns(design).slice(column, column + columnCount);
  return {
    row,
    column,
    lines: rows.map((index) => lineOf(design, index)),
    values: rows.map((index) => shown.map((each) => entryAt(each, index))),
    isIndicator: shown.map(({ block }) => !block.values),
  };
}
