import type { VNode } from 'preact';
import type { Refusal } from '../../src/core/base/refusal';
import type { FormulaView } from '../../src/core/edits/formula-view';
import { type Role, setRole } from '../../src/core/edits/terms';
import type { Exclusion, Model } from '../../src/core/model/model';
import { Button } from '../controls';
import { Field, NamePicker } from '../controls/fields';
import { Link } from '../controls/layout';
import { ErrorBox } from '../findings/box';
import { LineLink } from '../findings/left-out';
import { edit } from '../host';
import type { Vocabulary } from './completion';
import { FormulaBox } from './formula-box';

interface Props {
  model: Model;
  view?: FormulaView;
  vocabulary: Vocabulary;
  /** One in a condition on rows. */
  error?: Refusal['error'];
}

/** The condition that rows must meet, and the lines that are left out. */
export function Rows({ model, view, vocabulary, error }: Props): VNode {
  const { excluded = [] } = model;
  const restore = (kept: Exclusion[]): void => edit({ excluded: kept.length ? kept : null });
  const condition = (field: 'where' | 'testWhere'): VNode => {
    const fault = error?.field === field ? error.span : undefined;
    return <FormulaBox field={field} model={model} vocabulary={vocabulary} fault={fault} />;
  };
  const role = (label: string, key: Role, none: string): VNode => (
    <Field label={label}>
      <NamePicker
        label={label}
        value={model[key]}
        none={none}
        names={vocabulary.columns.filter(({ type }) => key !== 'time' || type !== 'tags')}
        onChange={(name) => edit(setRole(model, view, key, name))}
      />
    </Field>
  );
  const entries = excluded.map(({ line }, at) => (
    <span key={line}>
      <LineLink line={line} />{' '}
      <Link title="Put it back" aria-label={`Put line ${line} back`} onClick={() => restore(excluded.toSpliced(at, 1))}>
        ×
      </Link>
    </span>
  ));
  return (
    <>
      {condition('where')}
      {error && <ErrorBox error={error} />}
      {excluded.length === 0 ? (
        <p class="muted small">To leave out one row, click it in a plot or in the design matrix.</p>
      ) : (
        <div class="row small">
          Left out: {entries}
          {excluded.length > 1 && <Button onClick={() => restore([])}>Put all back</Button>}
        </div>
      )}
      <Field label="Hold out">{condition('testWhere')}</Field>
      {role('Keep together', 'foldsBy', 'Automatic')}
      {role('Time', 'time', 'None')}
      {(model.time ?? model.unit) !== undefined && role('Unit', 'unit', 'One series')}
    </>
  );
}
