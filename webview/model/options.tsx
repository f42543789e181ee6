import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { listOf } from '../../src/core/base/wording';
import { setIntercept } from '../../src/core/edits/terms';
import { codingOf, errorsOf } from '../../src/core/model/options';
import { Button, Checkbox, Dropdown } from '../controls';
import { Field, NamePicker } from '../controls/fields';
import { edit } from '../host';
import type { ControlProps } from '../shown';
import { FamilyOptions } from './family-options';
import { PenaltyOptions } from './penalty-options';

export const codingTitles = { treatment: 'Drop one level', 'one-hot': 'Keep all levels', sum: 'Sum coding' };
const solvers = { auto: 'Automatic', 'normal-equation': 'Normal equation', 'gradient-descent': 'Gradient descent' };
const gapRules = { drop: 'Drop the row', level: 'In a category, a level', fill: 'Fill and mark them all' };

export function Options(props: ControlProps): VNode {
  const { model, table, view, offer } = props;
  const weighting = (label: string, key: 'weights' | 'frequency'): VNode => (
    <Field label={label}>
      <NamePicker
        label={label}
        value={model[key]}
        none="None"
        names={table.columns.filter(({ type }) => type === 'number')}
        onChange={(name) => edit({ [key]: name ?? null })}
      />
    </Field>
  );
  // The first choice is the default, which the model leaves unsaid.
  const picker = (label: string, key: 'coding' | 'solver' | 'missing', titles: Record<string, string>): VNode => {
    const reasons: Record<string, string | undefined> = offer.whyNot;
    const choices = Object.keys(titles).map((value) => ({ value, label: titles[value], whyNot: reasons[value] }));
    const set = (value: string): void => edit({ [key]: value === choices[0].value ? null : value });
    return <Dropdown label={label} value={model[key] ?? choices[0].value} choices={choices} onChange={set} />;
  };
  const auto = `Automatic: ${codingTitles[codingOf({ ...model, coding: 'auto' })].toLowerCase()}`;
  return (
    <>
      <Field label="Coding">
        {picker('Coding', 'coding', { auto, ...codingTitles })}
        <Checkbox
          label="Intercept"
          value={view.terms?.intercept ?? true}
          whyNot={view.whyNot ?? (view.terms?.absorbed && 'The absorbed factors hold the intercept')}
          onChange={(intercept) => edit(setIntercept(view, intercept))}
        />
      </Field>
      {!!model.omit?.length && (
        <Field label="Omitted">
          <span>{listOf(model.omit, 4)}</span>
          <Button onClick={() => edit({ omit: null })}>Restore</Button>
        </Field>
      )}
      <FamilyOptions {...props} />
      <PenaltyOptions {...props} />
      <Field label="Solver">{picker('Solver', 'solver', solvers)}</Field>
      <ErrorOptions {...props} />
      {weighting('Precision weights', 'weights')}
      {weighting('Frequency weights', 'frequency')}
      <Field label="Gaps">{picker('Gaps', 'missing', gapRules)}</Field>
    </>
  );
}

/** Clustered errors wait for the user to name the clusters: no column is a safe guess. */
function ErrorOptions({ model, table, report, view, offer }: ControlProps): VNode {
  const [awaiting, setAwaiting] = useState<string>();
  const { kind, cluster, secondCluster } = errorsOf({ ...model, se: model.se ?? report?.model.se });
  useEffect(() => setAwaiting(undefined), [model.se]);
  const columns = table.columns.filter(({ name }) => !view.terms?.target.sources.includes(name));
  const noErrors = offer.whyNot.errors;
  // Clusters still decide the folds of cross-validation, so they can be changed all the same.
  const whyNot = cluster === undefined ? noErrors : undefined;
  const note = whyNot ?? (noErrors && `${noErrors}, but cross-validation holds out whole clusters`);
  const choices = offer.errors.map(({ name, title, whyNot }) => ({ value: name, label: title, whyNot }));
  const choose = (se: string): void => {
    const isClustered = offer.errors.some((each) => each.name === se && each.isClustered);
    if (!isClustered) edit({ se, secondCluster: null });
    else if (cluster !== undefined) edit({ se: `${se}:${cluster}` });
    setAwaiting(isClustered && cluster === undefined ? se : undefined);
  };
  return (
    <Field label="Standard errors" note={note}>
      <Dropdown label="Standard errors" value={awaiting ?? kind} choices={choices} whyNot={whyNot} onChange={choose} />
      {(awaiting ?? cluster) !== undefined && (
        <NamePicker
          label="Cluster by"
          value={cluster}
          none="Choose a column"
          names={columns}
          lead="by"
          whyNot={whyNot}
          onChange={(name) => name !== undefined && edit({ se: `${awaiting ?? kind}:${name}` })}
        />
      )}
      {cluster !== undefined && (
        <NamePicker
          label="Also cluster by"
          value={secondCluster}
          none="one way"
          names={columns.filter(({ name }) => name !== cluster)}
          lead="and by"
          whyNot={noErrors}
          onChange={(name) => edit({ secondCluster: name ?? null })}
        />
      )}
    </Field>
  );
}
