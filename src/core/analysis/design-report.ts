import { type DesignColumn, labelOf } from '../design/columns/columns';
import { choiceName, isSumCoded } from '../design/columns/references';
import { type Design, shownDesignColumns } from '../design/design';
import { type Factor, sourcesOf } from '../design/variable';
import { entryAt } from '../linalg/block-matrix';
import { range } from '../linalg/vector';
import type { Rank } from '../rank/rank';
import { columnsByPiece } from '../rank/structure';
import type { DesignReport, DesignWindow, WindowPlace } from '../report/design';
import { linesOfRows } from '../table/table';
import { listLevels } from './table-report';

export function describeDesign(design: Design, { rank }: Rank): DesignReport {
  const { terms } = design;
  const columns = shownDesignColumns(design);
  const { droppedLevels, scope, filter, coding } = design.model;
  const groups: DesignReport['groups'] = [];
  columns.forEach(({ piece }, start) => {
    if (columns[start - 1]?.piece.term === piece.term) {
      groups[groups.length - 1].count++;
      return;
    }
    const variables = terms[piece.term] ?? [];
    const [factor] = piece.factors;
    const isReduced = variables.length === 1 && factor && piece.full.length === 0;
    const reference = isReduced ? factor.levels[droppedLevels.get(factor) ?? 0] : piece.numbers.at(0)?.reference;
    groups.push({
      term: labelOf(variables),
      sources: sourcesOf(variables),
      start,
      count: 1,
      reference,
      isSumCoded: (isReduced && isSumCoded(factor, coding)) || undefined,
    });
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
  const { rowSet, store } = design;
  const rows = range(Math.max(0, Math.min(rowCount, rowSet.rowCount - row))).map((offset) => row + offset);
  const shown = shownDesignColumns(design).slice(column, column + columnCount);
  const lines = linesOfRows(
    store.table,
    rows.map((index) => rowSet.tableRow(index)),
  );
  return {
    row,
    column,
    lines,
    values: rows.map((index) => shown.map((each) => entryAt(each, index))),
    isIndicator: shown.map(({ block }) => !block.values),
  };
}
