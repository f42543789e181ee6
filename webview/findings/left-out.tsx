import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { isRefusal } from '../../src/core/base/refusal';
import { formatCount, plural } from '../../src/core/base/wording';
import type { Report } from '../../src/core/report/report';
import { itemsOf, useVirtualAxis } from '../controls/virtual';
import { host, useAnswer } from '../host';

const rowHeight = 22;
const pageRows = 50;

/** Every row that the model does not use, with its reason and a link to its line. */
export function LeftOut({ report, onClose }: { report: Report; onClose: () => void }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [total, setTotal] = useState(0);
  const axis = useVirtualAxis(scroller, 'y', total, rowHeight, 0, 'left out');
  const { answer } = useAnswer(
    report,
    'leftOutRows',
    pageRows * Math.max(0, Math.floor(axis.first / pageRows) - 1),
    3 * pageRows,
  );
  const page = isRefusal(answer) ? undefined : answer;
  useEffect(() => page && setTotal(page.total), [page]);
  return (
    <section class="card" aria-label="Rows left out">
      <h3>
        {page ? `${plural(page.total, 'row')} left out` : 'Rows left out'}
        <button class="link small" onClick={onClose}>
          Close
        </button>
      </h3>
      <div ref={scroller} class="scroller left-out" role="list" tabIndex={0}>
        <div style={{ height: `${axis.track}px` }}>
          <div class="viewport" style={{ height: `${axis.viewport}px` }}>
            {itemsOf(axis).map((index) => {
              const row = page?.rows[index - page.start];
              return (
                row && (
                  <div
                    key={index}
                    role="listitem"
                    class="clip"
                    title={row.reason}
                    style={{ top: `${axis.place(index)}px` }}
                  >
                    <button class="link" onClick={() => void host.reveal(row.line)}>
                      line {formatCount(row.line)}
                    </button>{' '}
                    {row.reason}
                  </div>
                )
              );
            })}
          </div>
        </div>
      </div>
    </section>
  );
}
