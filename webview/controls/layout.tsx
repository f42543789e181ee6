import type { ComponentChildren, ComponentProps, VNode } from 'preact';
import type { Asked } from '../host';
import { shown, unfold } from '../shown';
import { Button } from './index';

/** A button that looks like a link. */
export function Link({ class: kind = '', ...attributes }: ComponentProps<'button'> & { class?: string }): VNode {
  return <button class={`link ${kind}`} {...attributes} />;
}

/** A paragraph of lesser weight for each text that is there. */
export function Remarks({ of, isSmall }: { of: (string | false | undefined)[]; isSmall?: boolean }): VNode {
  return <>{of.map((text) => text && <p class={isSmall ? 'muted small' : 'muted'}>{text}</p>)}</>;
}

/** A foldable part of the panel. Its content exists only while it is open. */
export function Section(props: { title: string; hint?: string; children: ComponentChildren }): VNode {
  const { title, hint, children } = props;
  const isOpen = shown.open.includes(title);
  return (
    <section class="section" aria-label={title}>
      <button class="section-title" aria-expanded={isOpen} onClick={() => unfold(title, !isOpen)}>
        <span class="twistie" />
        <strong>{title}</strong>
        <span class="muted clip">{hint}</span>
      </button>
      {isOpen && <div class="section-body">{children}</div>}
    </section>
  );
}

interface GridProps {
  label: string;
  rows: ComponentChildren[][];
  /** Rows count from the first under the headings, which are −1. */
  classOf?: (row: number, column: number) => string | false | undefined;
  rowOf?: (row: number) => ComponentProps<'tr'>;
}

/** A table whose first row and first column are headings, and stay in view. */
export function Grid({ label, rows, classOf, rowOf }: GridProps): VNode {
  const cellAt = (row: number) => (cell: ComponentChildren, column: number) => {
    const kind = classOf?.(row, column) || undefined;
    if (row >= 0 && column > 0) return <td class={kind}>{cell}</td>;
    return (
      <th class={kind} title={typeof cell === 'string' ? cell : undefined}>
        {row >= 0 ? <div>{cell}</div> : cell}
      </th>
    );
  };
  return (
    <div class="scroller overflow">
      <table class="grid" aria-label={label}>
        <tr>{rows[0].map(cellAt(-1))}</tr>
        {rows.slice(1).map((cells, row) => (
          <tr {...rowOf?.(row)}>{cells.map(cellAt(row))}</tr>
        ))}
      </table>
    </div>
  );
}

/** Draws an answer once it is there, dimmed while a newer one is awaited, or says why there is none. */
export function Awaited<Value>(props: { asked: Asked<Value>; children: (answer: Value) => ComponentChildren }): VNode {
  const { answer, whyNot, status, retry } = props.asked;
  if (status === 'cancelled') return <Stopped onRetry={retry} />;
  if (whyNot !== undefined) return <p role="alert">{whyNot}</p>;
  if (answer === undefined) return <p class="muted">Working…</p>;
  return <div class={status === 'waiting' ? 'outdated' : undefined}>{props.children(answer)}</div>;
}

export function Stopped({ onRetry }: { onRetry: () => void }): VNode {
  return (
    <p class="row muted">
      Stopped. <Button onClick={onRetry}>Start again</Button>
    </p>
  );
}
