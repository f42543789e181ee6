import type { VNode } from 'preact';
import { listOf } from '../../src/core/base/wording';
import { setIntercept } from '../../src/core/edits/terms';
import type { Model } from '../../src/core/model/model';
import { codingOf } from '../../src/core/model/options';
import type { Patch } from '../../src/core/model/patch';
import { Button, Checkbox, type Choice, choicesOf, Dropdown } from '../controls';
import { ColumnPicker } from '../controls/column-picker';
import { Field } from '../controls/layout';
import { edit } from '../host';
import type { ControlProps } from './control-props';
import { ErrorOptions } from './error-options';
import { FamilyOptions } from './family-options';
import { PenaltyOptions } from './penalty-options';

export const codingTitles = { treatment: 'Drop one level', 'one-hot': 'Keep all levels', sum: 'Sum coding' };

export function Options(props: ControlProps): VNode {
  const { model, table, report, view, offer } = props;

  const { columns } = table;
  const weighting = (label: string, key: 'weights' | 'frequency'): VNode => (
    <Field label={label}>
      <ColumnPicker
        label={label}
        value={model[key]}
        columns={columns.filter(({ type }) => type === 'number')}
        onChange={(name) => edit({ [key]: name ?? null })}
      />
    </Field>
  );
  // The first choice is the default, which the model leaves unsaid.
  const picker = <Key extends 'coding' | 'solver' | 'missing'>(
    label: string,
    key: Key,
    choices: Choice<NonNullable<Model[Key]>>[],
  ): VNode => (
    <Dropdown
      label={label}
      value={model[key] ?? choices[0].value}
      choices={choices}
      onChange={(value) => edit({ [key]: value === choices[0].value ? null : value } satisfies Patch)}
    />
  );
  const solvers = choicesOf({
    auto: 'Automatic',
    'normal-equation': 'Normal equation',
    'gradient-descent': 'Gradient descent',
  });
  return (
    <>
      <Field label="Coding">
        {picker(
          'Coding',
          'coding',
          choicesOf({
            auto: `Automatic: ${codingTitles[codingOf({ ...model, coding: 'auto' })].toLowerCase()}`,
            ...codingTitles,
          }),
        )}
        <Checkbox
          checked={view.terms?.intercept ?? true}
          whyNot={view.whyNot ?? (view.terms?.absorbed && 'The absorbed factors hold the intercept')}
          onChange={(intercept) => edit(setIntercept(view, intercept))}
        >
          Intercept
        </Checkbox>
      </Field>
      {!!model.omit?.length && (
        <Field label="Omitted">
          <span>{listOf(model.omit, 4)}</span>
          <Button onClick={() => edit({ omit: null })}>Restore</Button>
        </Field>
      )}
      <FamilyOptions {...props} />
      <PenaltyOptions model={model} report={report} offer={offer} hasIntercept={view.terms?.intercept ?? true} />
      <Field label="Solver">
        {picker(
          'Solver',
          'solver',
          solvers.map((solver) => ({
            ...solver,
            whyNot: offer.whyNot[solver.value],
          })),
        )}
      </Field>
      <ErrorOptions
        model={model}
        report={report}
        offer={offer}
        columns={columns.filter(({ name }) => !view.terms?.target.sources.includes(name))}
      />
      {weighting('Precision weights', 'weights')}
      {weighting('Frequency weights', 'frequency')}
      <Field label="Gaps">
        {picker(
          'Gaps',
          'missing',
          choicesOf({ drop: 'Drop the row', level: 'In a category, a level', fill: 'Fill and mark them all' }),
        )}
      </Field>
    </>
  );
}
