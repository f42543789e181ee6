import type { ComponentChildren, VNode } from 'preact';
import { isRefusal, type Refusal } from '../../src/core/base/refusal';
import type { Answer, QuestionName } from '../../src/protocol/engine';
import type { Asked } from '../host';
import { Button } from './index';

/** Draws an answer once it is there, dimmed while a newer one is awaited, or says why there is none. */
export function Awaited<Name extends QuestionName>({
  asked,
  children,
}: {
  asked: Asked<Name>;
  children: (answer: Exclude<Answer<Name>, Refusal | undefined>) => ComponentChildren;
}): VNode {
  const { answer, status, retry } = asked;
  if (status === 'cancelled') return <Stopped onRetry={retry} />;
  if (answer === undefined) return <p class="muted">Working…</p>;
  if (isRefusal(answer)) return <p role="alert">{answer.error.message}</p>;
  return (
    <div class={status === 'waiting' ? 'outdated' : undefined}>
      {children(answer as Exclude<Answer<Name>, Refusal | undefined>)}
    </div>
  );
}

export function Stopped({ onRetry }: { onRetry: () => void }): VNode {
  return (
    <p class="row muted">
      Stopped. <Button onClick={onRetry}>Start again</Button>
    </p>
  );
}
