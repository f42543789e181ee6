import type { VNode } from 'preact';
import type { Refusal, Span } from '../../src/core/base/refusal';
import { formatCount } from '../../src/core/base/wording';
import type { FormulaView } from '../../src/core/edits/formula-view';
import { setRole } from '../../src/core/edits/terms';
import type { Exclusion, Model } from '../../src/core/model/model';
import { Button } from '../controls';
import { ColumnPicker } from '../controls/column-picker';
import { Field } from '../controls/layout';
import { ErrorBox } from '../findings/box';
import { edit, host, leaveOut } from '../host';
import type { Vocabulary } from './completion';
import { FormulaBox } from './formula-box';

/** The condition that rows must meet, and the lines that are left out. `error` is one in that condition. */
export function Rows({
  model,
  view,
  vocabulary,
  error,
}: {
  model: Model;
  view?: FormulaView;
  vocabulary: Vocabulary;
  error?: Refusal['error'];
}): VNode {
  const { where = '', excluded = [] } = model;
  const restore = (kept: Exclusion[]): void => edit({ excluded: kept.length ? kept : null });
  const faultIn = (field: string): Span | undefined => (error?.field === field ? error.span : undefined);
  const role = (label: string, key: 'foldsBy' | 'time' | 'unit', none: string, columns = vocabulary.columns): VNode => (
    <Field label={label}>
      <ColumnPicker
        label={label}
        value={model[key]}
        none={none}
        columns={columns}
        onChange={(name) => edit(setRole(model, view, key, name))}
      />
    </Field>
  );
  return (
    <>
      <FormulaBox field="where" formula={where} vocabulary={vocabulary} fault={faultIn('where')} />
      {error && <ErrorBox error={error} hasReport={false} onSetting={() => undefined} />}
      {excluded.length === 0 ? (
        <p class="muted small">To leave out one row, click it in a plot or in the design matrix.</p>
      ) : (
        <div class="row small">
          Left out:
          {excluded.map((entry) => (
            <span key={entry.line}>
              <button class="link" onClick={() => void host.reveal(entry.line)}>
                line {formatCount(entry.line)}
              </button>{' '}
              <button
                class="link"
                title="Put it back"
                aria-label={`Put line ${entry.line} back`}
                onClick={() => restore(excluded.filter((other) => other !== entry))}
              >
                ×
              </button>
            </span>
          ))}
          {excluded.length > 1 && <Button onClick={() => restore([])}>Put all back</Button>}
        </div>
      )}
      <Field label="Hold out">
        <FormulaBox
          field="testWhere"
          formula={model.testWhere ?? ''}
          vocabulary={vocabulary}
          fault={faultIn('testWhere')}
        />
      </Field>
      {role('Keep together', 'foldsBy', 'Automatic')}
      {role(
        'Time',
        'time',
        'None',
        vocabulary.columns.filter(({ type }) => type !== 'tags'),
      )}
      {(model.time ?? model.unit) !== undefined && role('Unit', 'unit', 'One series')}
    </>
  );
}

export function LeaveOutButton({ line }: { line: number }): VNode {
  return (
    <button class="link" onClick={() => void leaveOut(line)}>
      Leave this row out
    </button>
  );
}
