import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/base/wording';
import type { Report } from '../../src/core/report/report';
import { Link } from '../controls/layout';
import { Track, useVirtualAxis } from '../controls/virtual';
import { host, leaveOut, useAnswer } from '../host';
import { toggleLeftOut } from '../shown';

const rowHeight = 22;
const pageRows = 50;

/** Every row that the model does not use, with its reason and a link to its line. */
export function LeftOut({ report }: { report: Report }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [total, setTotal] = useState(0);
  const axis = useVirtualAxis(scroller, 'y', total, rowHeight, 0, 'left out');
  const { answer: page } = useAnswer(report, 'leftOutRows', ...axis.page(pageRows));
  useEffect(() => page && setTotal(page.total), [page]);
  const item = (index: number): VNode | undefined => {
    const row = page?.rows[index - page.start];
    if (!row) return undefined;
    return (
      <div key={index} role="listitem" class="clip" title={row.reason} style={{ top: `${axis.place(index)}px` }}>
        <LineLink line={row.line} /> {row.reason}
      </div>
    );
  };
  return (
    <section class="card" aria-label="Rows left out">
      <h3>
        {page ? `${plural(page.total, 'row')} left out` : 'Rows left out'}
        <Link class="small" onClick={toggleLeftOut}>
          Close
        </Link>
      </h3>
      <div ref={scroller} class="scroller left-out" role="list" tabIndex={0}>
        <Track rows={axis}>{axis.items.map(item)}</Track>
      </div>
    </section>
  );
}

export function LineLink({ line }: { line: number }): VNode {
  return <Link onClick={() => void host.reveal(line)}>line {formatCount(line)}</Link>;
}

export function LeaveOutLink({ line }: { line: number }): VNode {
  return <Link onClick={() => void leaveOut(line)}>Leave this row out</Link>;
}
