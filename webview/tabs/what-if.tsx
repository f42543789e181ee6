import type { VNode } from 'preact';
import { isRefusal } from '../../src/core/base/refusal';
import { plural } from '../../src/core/base/wording';
import { formatEffect } from '../../src/core/report/effect-wording';
import type { Report } from '../../src/core/report/report';
import { Dropdown, TextField } from '../controls';
import { Stopped } from '../controls/awaited';
import { useKept } from '../controls/kept';
import { Field } from '../controls/layout';
import { useAnswer } from '../host';

const mostFields = 100;

/** A made-up row, and its prediction as it is typed. */
export function WhatIfRow({ report }: { report: Report }): VNode | null {
  const [typed, setTyped] = useKept('what if', new Map<string, string>());
  const { answer, status, retry } = useAnswer(report, 'whatIf', [...typed]);
  if (!answer || isRefusal(answer)) return answer ? <p role="alert">{answer.error.message}</p> : null;
  const { fields, isProbability } = answer;
  const { results, remarks } = status === 'cancelled' ? { results: [], remarks: [] } : answer;
  if (fields.length === 0) return null;
  const set = (name: string) => (text: string) => setTyped(new Map([...typed, [name, text]]));
  const spell = (value: number | null): string =>
    formatEffect(value, answer, isProbability ? 3 : 4) + (isProbability && value !== null ? '%' : '');
  return (
    <section class="what-if" aria-label="What if">
      <h2>What if</h2>
      <div class={`what-if-results ${status === 'waiting' ? 'refitting' : ''}`} role="status">
        {results.map(({ label, estimate, low, high }) => (
          <div key={label}>
            {label}: <strong>{spell(estimate)}</strong>
            {low !== null && (
              <span class="muted">
                {' '}
                95% interval {spell(low)} to {spell(high)}
              </span>
            )}
          </div>
        ))}
        {status === 'cancelled' ? (
          <Stopped onRetry={retry} />
        ) : (
          results.length + remarks.length === 0 && <div class="muted">No prediction.</div>
        )}
        {remarks.map((remark) => (
          <div key={remark} class="muted">
            {remark}
          </div>
        ))}
      </div>
      {fields.slice(0, mostFields).map(({ name, value, levels, problem }) => (
        <Field key={name} label={name} note={problem}>
          {levels ? (
            <Dropdown
              label={`What if ${name}`}
              value={typed.get(name) ?? value}
              choices={levels.map((level) => ({ value: level, label: level }))}
              onChange={set(name)}
            />
          ) : (
            <TextField label={`What if ${name}`} value={typed.get(name) ?? value} onInput={set(name)} />
          )}
        </Field>
      ))}
      {fields.length > mostFields && (
        <p class="muted">{plural(fields.length - mostFields, 'more column')} stay as in the typical row.</p>
      )}
    </section>
  );
}
