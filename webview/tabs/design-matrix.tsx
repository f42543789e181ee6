import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { formatCount } from '../../src/core/base/wording';
import { columnName } from '../../src/core/report/coefficient-rows';
import { dependencyKey } from '../../src/core/report/dependency';
import { type DesignReport, levelsOfColumn } from '../../src/core/report/design';
import type { Report } from '../../src/core/report/report';
import type { Focus } from '../../src/protocol/panel';
import { Link } from '../controls/layout';
import { rowAfterKey, Track, useVirtualAxis } from '../controls/virtual';
import { LeaveOutLink } from '../findings/left-out';
import { host, useAnswer } from '../host';
import { useKept } from '../shown';
import { narrowNumber } from './narrow-number';

const rowHeight = 22;
const headerHeight = 46;
const columnWidth = 84;
const pageRows = 40;
const pageColumns = 10;

export function DesignMatrix({ report, design, focus }: { report: Report; design: DesignReport; focus: Focus }): VNode {
  const { dependencies, coefficients = [] } = report;
  const scroller = useRef<HTMLDivElement>(null);
  const gutter = Math.max(44, 16 + 8 * formatCount(report.table.rows).length);
  const rows = useVirtualAxis(scroller, 'y', design.rows, rowHeight, headerHeight, 'matrix');
  const columns = useVirtualAxis(scroller, 'x', design.columns, columnWidth, gutter, 'matrix');
  const [picked, setActive] = useKept<number | undefined>('matrix row', undefined);
  const active = Math.min(picked ?? 0, design.rows - 1);
  const [row, rowCount] = rows.page(pageRows);
  const [column, columnCount] = columns.page(pageColumns);
  const { answer, whyNot, status } = useAnswer(report, 'designWindow', { row, rowCount, column, columnCount });
  // Values fetched for another report would sit under the wrong headers.
  const answeredFor = useMemo(() => design, [answer]);
  const data = answeredFor === design || status === 'answered' ? answer : undefined;

  const singled = dependencies.find((dependency) => dependencyKey(dependency) === focus.dependency);
  const tints = useMemo(
    () => new Map(dependencies.flatMap((each) => each.columns.map((member) => [member, each.severity] as const))),
    [dependencies],
  );
  const marked = useMemo(() => new Set(singled?.columns), [singled]);
  useEffect(() => {
    if (!singled) return;
    const [first, second = first] = singled.columns;
    setActive(undefined);
    columns.reveal(second - first > 3 ? second : first, true);
  }, [focus, !singled]);
  useEffect(() => {
    if (focus.row === undefined) return;
    setActive(focus.row);
    rows.reveal(focus.row, true);
  }, [focus]);
  const lineOf = (index: number): number | undefined => data?.lines[index - data.row];
  const reveal = (line: number | undefined): void => void (line && host.reveal(line));
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') return reveal(lineOf(active));
    const next = rowAfterKey(event.key, active, design.rows, rows.items.length - 2);
    if (next === undefined) return;
    event.preventDefault();
    setActive(next);
    rows.reveal(next);
  };

  const note = (): ComponentChildren => {
    const line = picked !== undefined && lineOf(active);
    if (line) return [`line ${formatCount(line)} `, <LeaveOutLink line={line} />];
    if (singled) return `Outlined: ${singled.equation}`;
    return `${tints.size ? 'Tinted columns are linearly dependent. ' : ''}A row's number is its line in the file, and leads there.`;
  };
  const termHeadings = design.groups.map(({ term, start, count }) => {
    if (start > (columns.items.at(-1) ?? -1) || start + count <= columns.items[0]) return undefined;
    const left = Math.max(gutter, columns.place(start));
    const style = { left: `${left}px`, width: `${Math.min(columns.viewport, columns.place(start + count)) - left}px` };
    const kind = count > 1 || levelsOfColumn(design, start).length > 0 ? 'clip' : 'single';
    return (
      <span key={start} class={`group ${kind}`} title={term} style={style}>
        {term}
      </span>
    );
  });
  const inColumn = (at: number, kind = ''): object => ({
    class: `cell clip ${kind} ${tints.has(at) ? `dependent ${tints.get(at)}` : ''} ${marked.has(at) ? 'singled' : ''}`,
    style: { left: `${columns.place(at)}px` },
  });
  // The levels of an interaction go on two lines.
  const heading = (at: number): VNode => {
    const name = columnName(coefficients[at]);
    const [first, ...others] = levelsOfColumn(design, at);
    return (
      <span key={at} role="columnheader" {...inColumn(at)} title={name} aria-label={name}>
        {others.length ? <span class="crossed">{`${first}\n${others.join(':')}`}</span> : first}
      </span>
    );
  };
  const cell = (index: number, at: number): VNode => {
    const value = data?.values[index - data.row]?.[at - data.column];
    const kind = value === 0 ? 'zero' : value !== undefined && data?.isIndicator[at - data.column] ? 'one' : '';
    return (
      <span key={at} role="gridcell" {...inColumn(at, kind)} title={kind ? undefined : value?.toString()}>
        {value !== undefined && <span>{narrowNumber(value, 5)}</span>}
      </span>
    );
  };
  const rowAt = (index: number): VNode => (
    <div
      key={index}
      id={`matrix-row-${index}`}
      role="row"
      class="matrix-row"
      aria-rowindex={index + 2}
      aria-selected={index === active}
      style={{ top: `${rows.place(index)}px` }}
      onClick={() => setActive(index)}
    >
      <span role="rowheader" class="gutter" style={{ width: `${gutter}px` }}>
        <Link tabIndex={-1} onClick={() => reveal(lineOf(index))}>
          {lineOf(index) && formatCount(lineOf(index) ?? 0)}
        </Link>
      </span>
      {columns.items.map((at) => cell(index, at))}
    </div>
  );
  return (
    <>
      <p class="muted matrix-note" role="status">
        {whyNot ?? note()}
      </p>
      <div
        ref={scroller}
        class="scroller matrix"
        role="grid"
        aria-label="Design matrix"
        aria-rowcount={design.rows + 1}
        aria-colcount={design.columns + 1}
        aria-activedescendant={`matrix-row-${active}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <Track rows={rows} columns={columns}>
          <div class="matrix-header" role="row">
            {termHeadings}
            {columns.items.map(heading)}
            <span class="gutter corner muted" style={{ width: `${gutter}px` }}>
              line
            </span>
          </div>
          {rows.items.map(rowAt)}
        </Track>
      </div>
    </>
  );
}
