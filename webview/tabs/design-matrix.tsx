import type { VNode } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { isRefusal } from '../../src/core/base/refusal';
import { formatCount } from '../../src/core/base/wording';
import { columnName } from '../../src/core/report/coefficient-rows';
import { dependencyKey } from '../../src/core/report/dependency';
import { type DesignReport, levelsOfColumn } from '../../src/core/report/design';
import type { Report } from '../../src/core/report/report';
import type { Focus } from '../../src/protocol/panel';
import { useKept } from '../controls/kept';
import { itemsOf, rowAfterKey, useVirtualAxis } from '../controls/virtual';
import { host, useAnswer } from '../host';
import { LeaveOutButton } from '../model/rows';
import { narrowNumber } from './narrow-number';

const rowHeight = 22;
const headerHeight = 46;
const columnWidth = 84;
/** Windows are fetched on this grid, a page beyond what is visible, so that most scrolling needs no fetch. */
const pageRows = 40;
const pageColumns = 10;

export function DesignMatrix({
  report,
  design,
  focus,
}: {
  report: Report;
  design: DesignReport;
  focus?: Focus;
}): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const gutter = Math.max(44, 16 + 8 * formatCount(report.table.rows).length);
  const rows = useVirtualAxis(scroller, 'y', design.rows, rowHeight, headerHeight, 'matrix');
  const columns = useVirtualAxis(scroller, 'x', design.columns, columnWidth, gutter, 'matrix');
  const [picked, setActive] = useKept<number | undefined>('matrix row', undefined);
  const active = Math.min(picked ?? 0, design.rows - 1);
  const page = (first: number, count: number, size: number): [number, number] => [
    Math.max(0, Math.floor(first / size) - 1) * size,
    (Math.ceil(count / size) + 3) * size,
  ];
  const [row, rowCount] = page(rows.first, rows.count, pageRows);
  const [column, columnCount] = page(columns.first, columns.count, pageColumns);
  const { answer, status } = useAnswer(report, 'designWindow', { row, rowCount, column, columnCount });
  // Values fetched for another report would sit under the wrong headers.
  const answeredFor = useRef({ answer, report });
  if (answeredFor.current.answer !== answer) answeredFor.current = { answer, report };
  const data =
    answer && !isRefusal(answer) && (answeredFor.current.report.design === report.design || status === 'answered')
      ? answer
      : undefined;

  const singled = report.dependencies.find((dependency) => dependencyKey(dependency) === focus?.dependency);
  const tints = useMemo(
    () =>
      new Map(
        report.dependencies.flatMap(({ columns: members, severity }) =>
          members.map((member): [number, string] => [member, severity]),
        ),
      ),
    [report],
  );
  const marked = useMemo(() => new Set(singled?.columns), [singled]);
  useEffect(() => {
    if (!singled) return;
    const [first, second = first] = singled.columns ?? [];
    setActive(undefined);
    columns.reveal(second - first > 3 ? second : first, true);
  }, [focus, !singled]);

  useEffect(() => {
    if (focus?.row === undefined) return;
    setActive(focus.row);
    rows.reveal(focus.row, true);
  }, [focus]);
  const classOf = (index: number): string =>
    `${tints.has(index) ? `dependent ${tints.get(index)}` : ''} ${marked.has(index) ? 'singled' : ''}`;
  const left = (index: number): { left: string } => ({ left: `${columns.place(index)}px` });
  const lineOf = (index: number): number | undefined => data?.lines[index - data.row];
  const pickedLine = picked === undefined ? undefined : lineOf(active);
  const reveal = (line: number | undefined): void => void (line && host.reveal(line));
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') return reveal(lineOf(active));
    const next = rowAfterKey(event, active, design.rows, rows.count - 2);
    if (next === undefined) return;
    event.preventDefault();
    setActive(next);
    rows.reveal(next);
  };
  const groups = design.groups.filter(
    ({ start, count }) => start < columns.first + columns.count && start + count > columns.first,
  );
  const names = useMemo(
    () => (report.coefficients ?? []).slice(0, design.columns).map((each) => ({ name: columnName(each) })),
    [report],
  );
  return (
    <>
      <p class="muted matrix-note" role="status">
        {isRefusal(answer) ? (
          answer.error.message
        ) : pickedLine !== undefined ? (
          <>
            line {formatCount(pickedLine)} <LeaveOutButton line={pickedLine} />
          </>
        ) : singled ? (
          `Outlined: ${singled.equation}`
        ) : (
          `${tints.size ? 'Tinted columns are linearly dependent. ' : ''}A row's number is its line in the file, and leads there.`
        )}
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
        <div style={{ width: `${columns.track}px`, height: `${rows.track}px` }}>
          <div
            class="viewport"
            style={{ width: `${Math.min(columns.viewport, columns.track)}px`, height: `${rows.viewport}px` }}
          >
            <div class="matrix-header" role="row">
              {groups.map(({ term, start, count }) => {
                const from = Math.max(gutter, columns.place(start));
                return (
                  <span
                    key={start}
                    class={count > 1 || levelsOfColumn(design, start).length > 0 ? 'group clip' : 'group single'}
                    title={term}
                    style={{
                      left: `${from}px`,
                      width: `${Math.min(columns.viewport, columns.place(start + count)) - from}px`,
                    }}
                  >
                    {term}
                  </span>
                );
              })}
              {itemsOf(columns).map((index) => (
                <span
                  key={index}
                  role="columnheader"
                  class={`cell ${classOf(index)}`}
                  style={left(index)}
                  title={names[index].name}
                  aria-label={names[index].name}
                >
                  <Levels levels={levelsOfColumn(design, index)} />
                </span>
              ))}
              <span class="gutter corner" style={{ width: `${gutter}px` }}>
                line
              </span>
            </div>
            {itemsOf(rows).map((index) => (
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
                  <button class="link" tabIndex={-1} onClick={() => reveal(lineOf(index))}>
                    {lineOf(index) && formatCount(lineOf(index) ?? 0)}
                  </button>
                </span>
                {itemsOf(columns).map((at) => {
                  const value = data?.values[index - data.row]?.[at - data.column];
                  const kind =
                    value === 0 ? 'zero' : value !== undefined && data?.isIndicator[at - data.column] ? 'one' : '';
                  return (
                    <span
                      key={at}
                      role="gridcell"
                      class={`cell ${kind} ${classOf(at)}`}
                      style={left(at)}
                      title={kind ? undefined : String(value)}
                    >
                      {value === undefined ? '' : <span>{narrowNumber(value, 5)}</span>}
                    </span>
                  );
                })}
              </div>
            ))}
          </div>
        </div>
      </div>
    </>
  );
}

/** The levels of an interaction go on two lines. */
function Levels({ levels: [first, ...others] }: { levels: string[] }): VNode {
  return (
    <span class={others.length ? 'crossed' : undefined}>{others.length ? `${first}\n${others.join(':')}` : first}</span>
  );
}
