import type { ComponentChildren, VNode } from 'preact';

/** A table whose first row and first column are headings, and stay in view. */
export function Grid({
  label,
  rows,
  classOf,
  rowClassOf,
}: {
  label: string;
  rows: ComponentChildren[][];
  /** Rows count from the first under the headings, which are −1. */
  classOf?: (row: number, column: number) => string | undefined;
  rowClassOf?: (row: number) => string | undefined;
}): VNode {
  return (
    <div class="overflow tall">
      <table class={`grid sticky ${label.toLowerCase().replace(/\W+/g, '-')}`} aria-label={label}>
        {rows.map((cells, row) => (
          <tr key={row} class={row > 0 ? rowClassOf?.(row - 1) : undefined}>
            {cells.map((cell, column) =>
              row > 0 && column > 0 ? (
                <td key={column} class={classOf?.(row - 1, column)}>
                  {cell}
                </td>
              ) : (
                <th key={column} class={classOf?.(row - 1, column)} title={typeof cell === 'string' ? cell : undefined}>
                  {row > 0 ? <div>{cell}</div> : cell}
                </th>
              ),
            )}
          </tr>
        ))}
      </table>
    </div>
  );
}
