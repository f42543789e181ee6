import type { VNode } from 'preact';
import { plural } from '../../src/core/base/wording';
import { formatEffect } from '../../src/core/report/effect-wording';
import type { WhatIf } from '../../src/core/report/effects';
import type { Report } from '../../src/core/report/report';
import { Dropdown, TextField } from '../controls';
import { Field } from '../controls/fields';
import { Stopped } from '../controls/layout';
import { useAnswer } from '../host';
import { useKept } from '../shown';

const mostFields = 100;

/** A made-up row, and its prediction as it is typed. */
export function WhatIfRow({ report }: { report: Report }): VNode | null {
  const [typed, setTyped] = useKept('what if', new Map<string, string>());
  const { answer, whyNot, status, retry } = useAnswer(report, 'whatIf', [...typed]);
  if (!answer?.fields.length) return whyNot === undefined ? null : <p role="alert">{whyNot}</p>;
  const fields = answer.fields.slice(0, mostFields).map(({ name, value, levels, problem }) => {
    const control = { label: `What if ${name}`, value: typed.get(name) ?? value };
    const set = (text: string): void => setTyped(new Map([...typed, [name, text]]));
    const choices = levels?.map((level) => ({ value: level, label: level }));
    return (
      <Field key={name} label={name} note={problem}>
        {choices ? (
          <Dropdown {...control} choices={choices} onChange={set} />
        ) : (
          <TextField {...control} onInput={set} />
        )}
      </Field>
    );
  });
  const more = answer.fields.length - fields.length;
  return (
    <section class="what-if" aria-label="What if">
      <h2>What if</h2>
      <div class={`what-if-results ${status === 'waiting' ? 'refitting' : ''}`} role="status">
        {status === 'cancelled' ? <Stopped onRetry={retry} /> : predictions(answer)}
      </div>
      {fields}
      {more > 0 && <p class="muted">{plural(more, 'more column')} stay as in the typical row.</p>}
    </section>
  );
}

function predictions({ results, remarks, isProbability }: WhatIf): VNode[] {
  const spell = (value: number | null): string =>
    formatEffect(value, { isProbability }, isProbability ? 3 : 4) + (isProbability && value !== null ? '%' : '');
  const figures = results.map(({ label, estimate, low, high }) => (
    <div>
      {label}: <strong>{spell(estimate)}</strong>
      {low !== null && <span class="muted">{` 95% interval ${spell(low)} to ${spell(high)}`}</span>}
    </div>
  ));
  const notes = results.length + remarks.length > 0 ? remarks : ['No prediction.'];
  return [...figures, ...notes.map((note) => <div class="muted">{note}</div>)];
}
