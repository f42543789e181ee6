/** A column of a table for reading. */
export type TableColumn<Row> = [heading: string, isShown: boolean, cell: (row: Row) => string];

/** The headings, then a line of cells for each row. */
export function tabulate<Row>(rows: Row[], columns: TableColumn<Row>[]): string[][] {
  const shown = columns.filter(([, isShown]) => isShown);
  return [shown.map(([heading]) => heading), ...rows.map((row) => shown.map(([, , cell]) => cell(row)))];
}
