import { labelOf } from '../design/columns';
import { choiceName, type Design } from '../design/design';
import { sourcesOf } from '../design/variable';
import { entryAt } from '../linalg/block-matrix';
import { range } from '../linalg/vector';
import type { Rank } from '../rank/rank';
import type { DesignReport } from '../report/report';
import { linesOfRows } from '../table/table';
import { listLevels } from './table-report';

export function describeDesign(design: Design, { rank }: Rank): DesignReport {
  const { columns, terms, droppedLevels } = design;
  const groups: DesignReport['groups'] = [];
  columns.forEach(({ piece }, start) => {
    if (columns[start - 1]?.piece.term === piece.term) {
      groups[groups.length - 1].count++;
      return;
    }
    const variables = terms[piece.term] ?? [];
    const [factor] = piece.factors;
    const isReduced = variables.length === 1 && factor && piece.full.length === 0;
    const reference = isReduced ? factor.levels[droppedLevels.get(factor) ?? 0] : undefined;
    groups.push({
      term: labelOf(variables),
      sources: sourcesOf(variables),
      start,
      count: 1,
      reference,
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
    columns: columns.length,
    rank,
    groups,
    factors,
    dot: design.store.scope(design.model).dot,
  };
}

export interface Window {
  row: number;
  rowCount: number;
  column: number;
  columnCount: number;
}

/** The part of the design matrix that is on screen. */
export interface DesignWindow {
  row: number;
  column: number;
  /** Each row's line in the file, counted from 1. */
  lines: number[];
  values: number[][];
  isIndicator: boolean[];
}

export function designWindow(
  { columns, rowSet, store }: Design,
  { row, rowCount, column, columnCount }: Window,
): DesignWindow {
  const rows = range(Math.max(0, Math.min(rowCount, rowSet.rowCount - row))).map((offset) => row + offset);
  const shown = columns.slice(column, column + columnCount);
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
